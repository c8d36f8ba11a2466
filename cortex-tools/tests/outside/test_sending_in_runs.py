import asyncio

from cortex_testing.google import Fault
from cortex_testing.graphs import graph
from cortex_testing.model import Gate

LETTER = {"to": ["noor@example.com"], "subject": "Plan", "body": "Shall we?"}


async def asking(person, tool="gmail_send", arguments=LETTER):
    drawn = graph("start act out")
    drawn["nodes"][1] |= {"kind": "tool", "config": {"tool": tool, "arguments": arguments}}
    run_id = await person.start(await person.create_canvas(drawn), "Go")
    return run_id, await person.asked(run_id)


async def approving(person, approval):
    return await person.status_of("POST", f"/api/approvals/{approval['id']}", decision="approve")


async def result_of(person, run_id):
    (result,) = (await person.watch(run_id)).of("TOOL_RESULT")
    return result["status"], result["summary"]


async def test_reading_an_approval_or_confirming_a_replaced_one_sends_nothing(maya, account):
    run_id, old = await asking(maya)
    await maya.get(f"/api/approvals/{old['id']}")
    await maya.decide(old, "revise", arguments=old["arguments"] | {"to": ["dana@example.com"]})

    assert await approving(maya, old) == 409
    asked = await maya.watch(
        run_id, until=lambda it: it["type"] == "APPROVAL_REQUESTED" and it["approval"] != old
    )
    assert account.mail.messages == []
    await maya.decide(asked.last["approval"])
    assert await result_of(maya, run_id) == ("done", "Sent “Plan” to dana@example.com.")
    assert [mail["To"] for mail in account.mail.sent] == ["dana@example.com"]


async def test_one_mail_goes_out_through_a_kill_two_tabs_or_a_timeout(launch, sign_up, google):
    server = launch(CORTEX_GOOGLE_TIMEOUT=120)
    # One kill finds four calls, each at another point between its approval and its receipt.
    event = ("calendar_create", {"title": "Vet", "start": "2027-03-12T16:00"})
    calls = []
    for method, done, call in [
        ("drafts.create", False, ()),
        ("drafts.send", False, ()),
        ("drafts.send", True, ()),
        ("events.insert", True, event),
    ]:
        person = await sign_up(server, quickly=True)
        account = await google.connect(person)
        account.fail(method, Fault(done=done, gate=(gate := Gate())))
        run_id, approval = await asking(person, *call)
        await person.decide(approval)
        await gate.reached()
        calls.append((person, account, run_id))
    server.kill()
    server.settings["CORTEX_GOOGLE_TIMEOUT"] = 5
    server.start()

    maya = await sign_up(server, quickly=True)
    hers = await google.connect(maya)
    hers.fail("drafts.send", Fault(done=True, gate=Gate()))
    run_id, approval = await asking(maya)
    assert 200 in await asyncio.gather(approving(maya, approval), approving(maya, approval))
    assert await result_of(maya, run_id) == ("done", "Sent “Plan” to noor@example.com.")
    assert hers.count("drafts.send") == len(hers.mail.sent) == 1

    for person, account, run_id in calls:
        assert (await result_of(person, run_id))[0] == "done"
        assert len(account.mail.sent) + len(account.calendar.created) == 1
