"""Google on loopback: OAuth, Gmail, Calendar and Drive.

    account = await google.connect(maya)
    thread_id = account.mail.receive("Rahul Mehta <rahul@example.com>", "Plan", "Shall we?")
    account.calendar.add("Dentist", "2027-03-10T09:00:00Z", "2027-03-10T10:00:00Z")
    account.drive.add("Budget 2027")
    account.fail("drafts.send", Fault(503, done=True))
    assert [mail["To"] for mail in account.mail.sent] == [...]

A request that Google's discovery documents do not allow fails the test.
"""

import pytest

from cortex_testing.google.server import FakeGoogle, Fault
from cortex_testing.loopback import serving

__all__ = ["Fault"]


@pytest.fixture(scope="session")
def google_server():
    google = FakeGoogle()
    with serving(google.app()) as google.origin:
        yield google


@pytest.fixture
def google(google_server):
    yield google_server
    violations, google_server.violations = google_server.violations, []
    assert not violations
