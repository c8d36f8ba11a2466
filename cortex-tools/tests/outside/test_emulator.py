from uuid import UUID

from cortex_testing.google.emulator import EMAIL, RAHUL


async def test_everything_works_against_a_google_that_others_wrote(tools, emulator, maya):
    tools = tools.configured(
        google_base_url=emulator.origin, GOOGLE_REDIRECT_URI="http://127.0.0.1/settings/google"
    )
    google, user_id = tools.kit.google, UUID(maya.id)
    status = await google.connect(
        user_id, **await emulator.consent(await google.authorize(user_id))
    )
    assert (status.status, status.email, len(status.granted)) == ("connected", EMAIL, 4)
    maya.server.sql(
        "UPDATE cortex.google_connections SET expires_at = now() WHERE user_id = %s", user_id
    )

    (thread,) = (await tools("gmail_search", query="from:rahul")).data["threads"]
    assert (thread["from"], thread["subject"]) == (RAHUL, "Pilot pricing")
    assert thread in (await tools("gmail_list")).data["threads"]
    assert "price by Friday?" in (await tools("gmail_read", thread_id=thread["id"])).details

    draft = await tools("gmail_draft", thread_id=thread["id"], body="It is €900.\nÇok teşekkürler")
    proposal = await tools.propose("gmail_send", **draft.data)
    assert proposal.arguments.draft_id == draft.data["draft_id"]
    await tools("gmail_send", **proposal.arguments.model_dump())
    (sent,) = await emulator.sent()
    assert (sent["To"], sent["Subject"]) == (RAHUL, "Re: Pilot pricing")
    assert (sent["threadId"], sent["snippet"]) == (thread["id"], "It is €900. Çok teşekkürler")

    await tools.live_in("Asia/Kolkata")
    assert "Design offsite" in (await tools("calendar_list")).details
    created = await tools("calendar_create", title="Pottery", start="2127-03-12T09:30")
    (event,) = (await tools("calendar_list", start="2127-03-12")).data["events"]
    assert (event["start"], event["url"]) == ("2127-03-12T09:30:00+05:30", created.links[0].url)
    assert "Pilot proposal" in [link.title for link in (await tools("drive_recent")).links]
