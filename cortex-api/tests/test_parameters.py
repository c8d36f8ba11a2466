import pytest

from cortex_api.app import create_app


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("user_id=ravi", "no parameter “user_id”"),
        ("subject=ravi&subject=noor", "takes one value"),
        ("subject=", "blank"),
    ],
)
async def test_a_filter_that_would_be_ignored_is_refused(maya, query, cause):
    pool = (await maya.post("/api/pools", name="Pool"))["id"]

    response = await maya.http.get(f"/api/memory/export?pool_id={pool}&{query}")

    assert (response.status_code, cause in response.json()["message"]) == (422, True)


def test_every_list_takes_a_limit_and_a_cursor():
    document = create_app().openapi()
    lists = {}
    for path, methods in document["paths"].items():
        answer = methods.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        name = answer.get("application/json", {}).get("schema", {}).get("$ref", "").split("/")[-1]
        if "items" in document["components"]["schemas"].get(name, {}).get("properties", {}):
            lists[path] = {it["name"] for it in methods["get"].get("parameters", [])}

    assert len(lists) > 20
    assert [path for path, names in lists.items() if not {"limit", "cursor"} <= names] == []


async def test_a_short_list_comes_whole_or_in_pages(maya):
    whole = await maya.get("/api/examples")
    first = await maya.get("/api/examples", limit=3)
    rest = await maya.get("/api/examples", limit=3, cursor=first["next_cursor"])

    assert (len(first["items"]), rest["next_cursor"]) == (3, None)
    assert first["items"] + rest["items"] == whole["items"]


async def test_a_field_that_may_be_meant_as_the_subject_is_refused(maya):
    pool = (await maya.post("/api/pools", name="Pool"))["id"]
    said = {"text": "The account is 4411.", "user_id": "ravi"}

    assert await maya.status_of("POST", "/api/memory", pool_id=pool, **said) == 422
    assert await maya.status_of("POST", "/api/memory/import", pool_id=pool, items=[said]) == 422
    assert await maya.memories(pool) == []
