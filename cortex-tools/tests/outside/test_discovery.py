import httpx

from cortex_testing.people import NO_TLS

THREADS = "/gmail/v1/users/me/threads"
EVENTS = "/calendar/v3/calendars/primary/events"


async def test_the_fake_objects_to_what_google_does_not_document(google):
    async with httpx.AsyncClient(base_url=google.origin, trust_env=False, verify=NO_TLS) as http:
        for path, body, fault in [
            ("/gmail/v1/users/me/letters", None, "no such method"),
            (f"{THREADS}?limit=5", None, "limit is no query parameter"),
            (f"{THREADS}/abc?format=raw", None, "format cannot be raw"),
            (f"{EVENTS}?timeMin=2027-03-12T09:30:00", None, "timeMin is no date-time"),
            (EVENTS, {"start": {"time": "09:30"}}, "body.start.time is unknown"),
            ("/drive/v3/files?fields=files(link)", None, "has no link"),
        ]:
            await http.request("POST" if body else "GET", path, json=body)
            assert fault in google.violations.pop()
