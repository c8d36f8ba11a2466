"""The settings page's routes, on a Cortex that starts with no provider."""

from cortex_testing.graphs import graph

KEY = "gsk_the_right_key"


async def test_the_first_account_tests_changes_and_forgets_the_provider(launch, sign_up, model):
    server = launch(CORTEX_LLM_BASE_URL=None, CORTEX_LOCAL_MODEL="nobody/never-downloaded")
    admin = await sign_up(server)
    canvas = await admin.create_canvas(graph("start agent out"))
    model.key = KEY

    def choose(**choice):
        return admin.http.put("/api/provider", json=choice)

    assert (await admin.get("/api/provider"))["needs_choice"]

    wrong = await choose(kind="groq", api_key="gsk_wrong")
    assert wrong.status_code == 422
    assert wrong.json() == {
        "code": "key_rejected",
        "message": "Groq rejected the API key; enter a valid one in Settings.",
    }
    assert (await admin.get("/api/provider"))["needs_choice"]

    check = await admin.post("/api/provider/test", kind="groq", api_key=f" {KEY}\n")
    assert check["models"] == ["openai/gpt-oss-120b", "openai/gpt-oss-20b", "qwen/qwen3.8-27b"]
    chosen = await choose(kind="groq", api_key=KEY)
    assert (chosen.json()["has_key"], chosen.json()["needs_choice"]) == (True, False)
    assert (await admin.run(canvas, "Hi")).of("AGENT_COMPLETE")[0]["model"] == "openai/gpt-oss-120b"

    assert (await admin.get("/api/provider/models"))["items"] == check["models"]

    # The stored key serves another of Groq's models, and is never sent to another address.
    assert (await choose(kind="groq", model="qwen/qwen3.8-27b")).is_success
    elsewhere = await choose(kind="compatible", base_url=model.base_url)
    assert "needs an API key" in elsewhere.json()["message"]
    assert (await choose(kind="groq", model="retired")).json()["code"] == "model_not_found"
    assert (await choose(kind="compatible", base_url="localhost:11434")).status_code == 422

    server.stop()
    log = server.log
    server.start()
    assert (await admin.run(canvas, "Hi")).of("AGENT_COMPLETE")[0]["model"] == "qwen/qwen3.8-27b"
    stored = server.sql("SELECT * FROM cortex.provider")
    assert KEY not in f"{chosen.text} {stored} {log} {server.log}"

    await choose(kind="compatible", base_url=f"{model.base_url}/", api_key=KEY)
    assert (await admin.run(canvas, "Hi")).of("AGENT_COMPLETE")[0]["model"] == "scripted-large"

    assert (await admin.http.delete("/api/provider")).json()["needs_choice"]
