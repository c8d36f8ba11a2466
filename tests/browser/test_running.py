import asyncio

from playwright.async_api import expect

from cortex_testing.graphs import graph
from cortex_testing.model import Gate, Refuse, Say


async def test_a_run_survives_a_reload_and_can_be_stopped(screen, maya, model):
    model.script(slow=Say("Half an answer", Gate()))
    canvas = await maya.create_canvas(graph("start slow out"))
    await screen.open(maya, canvas)
    await screen.run()
    await expect(screen.node("slow")).to_contain_text("Half an answer")

    await screen.page.reload()
    await expect(screen.node("slow, Agent, Running")).to_contain_text("Half an answer")
    await screen.button("Stop").click()

    await expect(screen.run_status).to_have_text("Stopped")
    await expect(screen.node("slow, Agent, Stopped")).to_be_visible()
    (run,) = (await maya.get("/api/execution", canvas_id=canvas))["items"]
    assert run["status"] == "cancelled"


async def test_a_dropped_socket_resumes_without_doubling_text(screen, maya, model):
    sockets, back_online = [], asyncio.Event()

    async def relay(socket):
        if sockets and not back_online.is_set():
            await socket.close(code=1013)
        else:
            sockets.append(socket)
            socket.connect_to_server()

    await screen.page.route_web_socket("**/ws/execution/*", relay)
    first, second = Gate(), Gate()
    model.script(slow=Say("One two", first, " three"), later=Say("Four", second))
    await screen.open(maya, await maya.create_canvas(graph("start slow later out")))
    await screen.run()
    await expect(screen.node("slow")).to_contain_text("One two")

    await sockets[0].close(code=1013)
    await expect(screen.run_status).to_have_text("Reconnecting")
    back_online.set()
    await expect(screen.run_status).to_have_text("Running")
    first.open()

    await expect(screen.node("later").get_by_text("Four", exact=True)).to_be_visible()
    await screen.page.get_by_role("button", name="Events").click()
    await screen.page.get_by_role("log").evaluate("log => log.scrollTo(0, 0)")
    await expect(screen.page.get_by_text("EXECUTION_STARTED")).to_have_count(1)
    await expect(screen.node("slow").get_by_text("One two three", exact=True)).to_be_visible()
    second.open()
    await expect(screen.run_status).to_have_text("Completed")


async def test_a_failed_agent_says_why_and_the_run_goes_on(screen, maya, model):
    model.script(broken=Refuse(400, message="The prompt is not allowed."), sound="All is well.")
    canvas = await maya.create_canvas(graph("start broken out", "start sound out"))
    await screen.open(maya, canvas)
    await screen.run()

    await expect(screen.node("broken, Agent, Failed")).to_be_visible()
    await expect(screen.summary.get_by_role("alert")).to_contain_text("not allowed")
    await expect(screen.summary.get_by_role("article")).to_contain_text("All is well.")


async def test_a_graph_that_cannot_run_marks_the_nodes_at_fault(screen, maya):
    await screen.open(maya, await maya.create_canvas(graph("start ping pong ping", "pong out")))
    await screen.run()

    await expect(screen.page.get_by_role("alert")).to_contain_text("cycle")
    await expect(screen.node("ping, Agent, Needs fixing")).to_be_visible()
    await expect(screen.node("pong, Agent, Needs fixing")).to_be_visible()
    await expect(screen.run_status).to_have_text("Ready")
