import asyncio

import pytest

from cortex_engine.tools.tool import NeedsSetup, ToolError
from cortex_testing.google import Fault
from cortex_testing.google.server import ROUTE
from cortex_testing.model import Gate
from cortex_testing.people import PASSWORD


def expire(person, table="google_connections"):
    person.server.sql(f"UPDATE cortex.{table} SET expires_at = now() WHERE user_id = %s", person.id)


def stored(person):
    query = "SELECT c::text FROM cortex.google_connections c WHERE user_id = %s"
    return person.server.sql(query, person.id)


async def consent(google, person):
    url = (await person.get(f"{ROUTE}/authorize"))["url"]
    return google.consent(url, google.account(person.email))


async def test_connecting_shows_the_account_and_never_its_tokens(google, maya, noor, server):
    account = await google.connect(maya)

    assert await maya.get(ROUTE) == {
        "configured": True,
        "redirect_uri": f"{server.url}/settings/google",
        "status": "connected",
        "email": maya.email,
        "granted": ["mail_read", "mail_compose", "calendar", "drive"],
    }
    assert (await noor.get(ROUTE))["status"] == "disconnected"
    for token in (*account.access_tokens, *account.refresh_tokens):
        assert token not in stored(maya)[0][0] + server.log


async def test_a_state_is_good_once_for_a_while_and_for_one_person(google, maya, noor):
    async def connecting(person, answer):
        return await person.status_of("POST", f"{ROUTE}/connect", **answer)

    mine, theirs = await consent(google, maya), await consent(google, noor)
    assert await connecting(noor, mine) == 400
    assert await connecting(noor, {**mine, "state": "unknown"}) == 400
    assert await connecting(noor, {**mine, "state": ""}) == 422
    assert sorted(await asyncio.gather(*(connecting(maya, mine) for _ in "ab"))) == [200, 400]

    another = await consent(google, maya)
    assert await connecting(noor, {**theirs, "code": another["code"]}) == 400  # PKCE.
    late = await consent(google, noor)
    expire(noor, "google_flows")
    assert await connecting(noor, late) == 400
    assert stored(noor) == []


async def test_each_tool_says_what_to_connect(tools, google, maya):
    assert "GOOGLE_CLIENT_ID" in await tools.configured(GOOGLE_CLIENT_ID=None).missing("gmail_list")
    with pytest.raises(NeedsSetup, match=r"Connect Google in Settings.*read your mail"):
        await tools("gmail_list")

    await google.connect(maya, without=["calendar.events", "gmail.compose"])

    assert (await maya.get(ROUTE))["granted"] == ["mail_read", "drive"]
    assert await tools.missing("gmail_list") is None
    assert "allow Cortex to draft and send mail" in await tools.missing("gmail_send")
    with pytest.raises(NeedsSetup, match="allow Cortex to use your calendar"):
        await tools.propose("calendar_create", title="Vet", start="2027-03-12")
    assert "Reconnect" in await tools.configured(secret="another secret").missing("gmail_list")


async def test_calls_side_by_side_share_one_refresh(tools, account, maya):
    for refreshes, lapse in enumerate((lambda: expire(maya), account.access_tokens.clear), 1):
        lapse()
        await asyncio.gather(*(tools("drive_recent") for _ in range(6)))
        assert account.count("token") == 1 + refreshes


async def test_only_a_refused_grant_asks_for_reconnecting(tools, account, google, maya):
    expire(maya)
    account.fail("token", Fault(503))
    with pytest.raises(ToolError, match="Try again"):
        await tools("gmail_list")
    with pytest.raises(NeedsSetup, match="GOOGLE_CLIENT_SECRET"):
        await tools.configured(GOOGLE_CLIENT_SECRET="wrong")("gmail_list")
    assert (await maya.get(ROUTE))["status"] == "connected"

    for refuse in (account.revoke, lambda: account.fail("threads.list", Fault(401), Fault(401))):
        refuse()
        with pytest.raises(NeedsSetup, match="Reconnect Google"):
            await tools("gmail_list")
        assert (await maya.get(ROUTE))["status"] == "reconnect"
        await google.connect(maya)
        assert (await tools("gmail_list")).summary == "No threads in your inbox."


async def test_a_refresh_token_is_kept_only_for_the_same_account(tools, account, google, maya):
    other = google.account(f"other-{maya.email}")
    account.gives_refresh_token = other.gives_refresh_token = False

    for email, status in ((account.email, "connected"), (other.email, "reconnect")):
        await google.connect(maya, email=email)
        expire(maya)
        assert (await maya.get(ROUTE))["status"] == status


async def test_a_late_refresh_does_not_undo_a_change_of_account(tools, account, google, maya):
    expire(maya)
    account.fail("token", Fault(gate=(gate := Gate())))
    listing = asyncio.create_task(tools("drive_recent"))
    await gate.reached()
    (await google.connect(maya, email=f"work-{maya.email}")).drive.add("At work")
    gate.open()
    await listing

    assert "At work" in (await tools("drive_recent")).details


async def test_disconnecting_forgets_the_tokens_even_if_google_is_down(account, google, maya):
    for faults, left in (([], 0), ([Fault("cut")], 1)):
        await google.connect(maya)
        account.fail("revoke", *faults)
        assert await maya.status_of("DELETE", ROUTE) == 204
        assert (stored(maya), len(account.refresh_tokens)) == ([], left)


async def test_deleting_an_account_disconnects_google(google, maya, noor):
    account = await google.connect(noor)

    await noor.post("/api/auth/delete-account", email=noor.email, password=PASSWORD)

    assert (stored(noor), account.refresh_tokens) == ([], set())
