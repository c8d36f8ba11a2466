import csv
import io
import json

from cortex_testing.graphs import graph


async def new_pool(person, name="Pool"):
    return (await person.post("/api/pools", name=name))["id"]


def upload(person, pool, name, content, **options):
    params = {"pool_id": pool, "name": name, **options}
    return person.http.post("/api/memory/import/file", params=params, content=content)


def export(person, pool, kind="jsonl"):
    return person.http.get("/api/memory/export", params={"pool_id": pool, "format": kind})


async def test_imported_items_are_searchable_on_return(maya):
    pool = await new_pool(maya)
    items = [
        {"text": "Ravi owns a canoe.", "subject": "ravi", "created_at": "2025-05-01T00:00:00Z"},
        {"text": "Anouk keeps bees."},
        {"text": "Anouk keeps bees."},
        {"text": "x" * 5000},
    ]

    report = await maya.post("/api/memory/import", pool_id=pool, items=items)

    assert (report["added"], report["repeated"], report["rejected"][0]["row"]) == (2, 1, 4)
    best = (await maya.get("/api/memory", pool_id=pool, q="who has a boat?"))["items"][0]
    assert (best["text"], best["created_at"]) == ("Ravi owns a canoe.", "2025-05-01T00:00:00Z")


async def test_a_file_reports_progress_and_its_rejected_rows(maya):
    pool = await new_pool(maya)
    rows = [f"Shelf {number} holds part P{number}.;" for number in range(250)]
    content = "\r\n".join(["Text;Date", "Zoë;someday", *rows, "Has a NUL\0 in it;"])

    response = await upload(maya, pool, "stock.csv", content.encode("utf-8-sig"), progress=True)

    *before, last = map(json.loads, response.text.splitlines())
    assert [report["done"] for report in before] == [1, 201]
    assert (last["finished"], last["done"], last["total"], last["added"]) == (True, 252, 252, 250)
    assert [row["row"] for row in last["rejected"]] == [2, 253]
    (memory,) = (await maya.get("/api/memory", pool_id=pool, q="P217", limit=1))["items"]
    assert (memory["text"], memory["source"]["name"]) == ("Shelf 217 holds part P217.", "stock.csv")
    await maya.http.delete(f"/api/pools/{pool}")  # And with it the checks it queued.


async def test_an_ambiguous_file_stores_nothing_until_its_question_is_answered(maya):
    pool, content = await new_pool(maya), "text,date\nAnouk keeps bees.,03/04/2026\n"

    question = (await upload(maya, pool, "a.csv", content)).json()
    assert await maya.memories(pool) == []
    answer = {question["option"]: question["choices"][0]["value"]}

    assert question["choices"][0]["preview"] == "03/04/2026 is 03 April 2026"
    assert (await upload(maya, pool, "a.csv", content, **answer)).json()["added"] == 1


async def test_json_lines_come_back_whole_in_another_persons_pool(maya, noor, model):
    private = {"clerk": {"private_memory": True}}
    first = await maya.create_canvas(graph("start clerk out", memory={"clerk": {}}, config=private))
    model.script(clerk="Noted.")
    await maya.run(first, "Ravi lives in Tartu.", subject="ravi")
    await maya.post("/api/memory", pool_id=first, text="Kenji wants paper invoices.")
    clash = await maya.post(
        "/api/memory", pool_id=first, text="Kenji does not want paper invoices."
    )
    await maya.post(f"/api/conflicts/{clash['conflicts'][0]['id']}/resolve", action="keep_b")
    odd = await maya.post("/api/memory", pool_id=first, text="Draft", category="=odd")
    text = 'Zoe\u0308\xa0said "=1+1"\r\nand left\u2028🙂'
    await maya.http.patch(f"/api/memory/{odd['memory']['id']}", json={"text": text})
    exported = (await export(maya, first)).content
    second = await new_pool(noor)

    report = (await upload(noor, second, "pool.jsonl", exported)).json()

    def without_ids(value):
        if isinstance(value, dict):
            named = (key for key in value if key == "agent_id" or key.split("_")[-1] != "id")
            return {key: without_ids(value[key]) for key in named}
        if isinstance(value, list):  # A list of strings is one of ids.
            return [isinstance(item, str) or without_ids(item) for item in value]
        return value

    def records(content):
        return sorted((without_ids(json.loads(line)) for line in content.splitlines()), key=str)

    assert (report["added"], report["rejected"]) == (9, [])  # Five facts and four messages.
    assert records((await export(noor, second)).content) == records(exported)
    assert text in await noor.memories(second)
    assert (await upload(maya, first, "pool.jsonl", exported)).json()["added"] == 0
    assert (await export(maya, first)).content == exported


async def test_csv_opens_safely_in_a_spreadsheet_and_imports_again(maya):
    first, second = await new_pool(maya, 'Büro "A"/\r\nB'), await new_pool(maya)
    facts = ['=HYPERLINK("x")', "-5 °C is too cold", "'=kept as typed", 'Says "hi",\nthen leaves']
    await maya.post("/api/memory/import", pool_id=first, items=[{"text": text} for text in facts])

    response = await export(maya, first, "csv")
    await upload(maya, second, "pool.csv", response.content)

    cells = [row[0] for row in csv.reader(io.StringIO(response.content.decode("utf-8-sig")))]
    assert not any(cell.startswith(("=", "-")) for cell in cells)
    assert response.headers["content-disposition"].endswith("B%C3%BCro%20%22A%22%2F%0D%0AB.csv")
    assert sorted(await maya.memories(second)) == sorted(facts)


async def test_a_preview_shows_what_each_column_becomes_and_stores_nothing(maya):
    pool = await new_pool(maya)
    params = {"pool_id": pool, "name": "a.csv", "subject_column": "customer"}
    content = "Customer;Fact;Shop\nЗоя;Живёт в Казани и любит чай;7\n;Refunds take five days;7\n"

    response = await maya.http.post(
        "/api/memory/import/preview", params=params, content=content.encode("cp1251")
    )

    preview = response.json()
    assert [(it["name"], it["becomes"]) for it in preview["columns"]] == [
        ("Customer", "subject"),
        ("Fact", "text"),
        ("Shop", None),
    ]
    assert (preview["sample"][0]["text"], preview["general"]) == ("Живёт в Казани и любит чай", 1)
    assert await maya.memories(pool) == []


async def test_importing_a_file_again_undoes_no_correction(maya):
    pool, content = await new_pool(maya), "text\nRefunds take 5 days.\nThe account is 4471.\n"
    await upload(maya, pool, "a.csv", content)
    edits = {"Refunds": {"text": "Refunds take 7 days."}, "The": {"subject": "ravi"}}
    for memory in (await maya.get("/api/memory", pool_id=pool))["items"]:
        await maya.http.patch(f"/api/memory/{memory['id']}", json=edits[memory["text"].split()[0]])

    again = (await upload(maya, pool, "a.csv", content)).json()

    assert (again["added"], again["repeated"]) == (0, 2)
    assert await maya.recall(pool, "account refunds", subject="noor") == ["Refunds take 7 days."]
    assert "The account is 4471." in await maya.recall(pool, "account", subject="ravi")


async def test_a_date_without_a_time_is_that_day_in_every_zone(maya):
    pool = await new_pool(maya)
    await upload(maya, pool, "a.csv", "text,date\nThe shop opens.,2026-12-01\n")

    for offset in ("-05:00", "+00:00", "+13:00"):
        days = [f"{day}T00:00:00{offset}" for day in ("2026-11-30", "2026-12-01", "2026-12-02")]
        assert await maya.memories(pool, since=days[0], until=days[1]) == []
        assert await maya.memories(pool, since=days[1], until=days[2]) == ["The shop opens."]


async def test_the_copy_of_a_pool_with_private_memory_recalls_what_the_original_does(maya, model):
    model.script(clerk="Noted")
    drawing = graph(
        "start clerk out", memory={"clerk": {}}, config={"clerk": {"private_memory": True}}
    )
    original, copy = await maya.create_canvas(drawing), await maya.create_canvas(drawing)
    for said in ("I live in Oslo.", "I live in Bergen.", "I have 2 cats.", "I have 3 cats."):
        await maya.run(original, said, subject="noor")
    await maya.learned(original)
    conflicts = (await maya.get("/api/conflicts", pool_id=original))["items"]
    (homes,) = (it for it in conflicts if "Oslo" in it["a"]["text"])
    await maya.post(f"/api/conflicts/{homes['id']}/resolve", action="keep_b")

    await upload(maya, copy, "pool.jsonl", (await export(maya, original)).content)
    await maya.learned(copy)

    (still_open,) = (await maya.get("/api/conflicts", pool_id=copy))["items"]
    assert "cats" in still_open["a"]["text"]
    before, after = [
        await maya.run(pool, "Where do I live, Oslo or Bergen?", subject="noor")
        for pool in (original, copy)
    ]
    assert sorted(after.recalled("clerk")) == sorted(before.recalled("clerk"))
    assert "Oslo" not in str(after.recalled("clerk") + after.heard("clerk"))
