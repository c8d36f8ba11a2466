"""Who is admitted by the claims that Google and Entra document."""

from uuid import uuid4

import pytest

from cortex_core.db.connection import open_database
from cortex_core.errors import CortexError
from cortex_core.keys import Keys
from cortex_workspace.accounts.admission import Admission
from cortex_workspace.accounts.claims import identity_in

GOOGLE = {"iss": "https://accounts.google.com", "email_verified": True}
ENTRA = {"iss": "https://login.microsoftonline.com/a-tenant/v2.0"}
KEYS = Keys("a secret")


async def outcome_of(database_url, claims, domain="staff.example"):
    identity = identity_in({"sub": uuid4().hex, "email": f"{uuid4().hex}@{domain}", **claims})
    async with open_database(database_url) as db:
        try:
            await Admission(db, KEYS, False, frozenset({"staff.example"})).account_for(identity)
        except CortexError as error:
            return error.code
    return "admitted"


@pytest.mark.parametrize(
    ("claims", "domain", "outcome"),
    [
        (GOOGLE | {"hd": "staff.example"}, "staff.example", "admitted"),
        (GOOGLE, "staff.example", "address_not_verified"),
        (GOOGLE | {"hd": "other.example"}, "staff.example", "signup_closed"),
        (GOOGLE, "gmail.com", "signup_closed"),
        (ENTRA | {"xms_edov": True}, "staff.example", "admitted"),
        (ENTRA | {"xms_edov": True}, "other.example", "signup_closed"),
        (ENTRA | {"xms_edov": False}, "staff.example", "address_not_verified"),
        (ENTRA, "staff.example", "address_not_verified"),
    ],
)
async def test_a_trusted_domain_admits_whom_the_provider_vouches_for(
    server, maya, claims, domain, outcome
):
    assert await outcome_of(server.settings["DATABASE_URL"], claims, domain) == outcome


async def test_single_sign_on_cannot_take_the_first_account(database_url):
    claims = GOOGLE | {"hd": "staff.example"}

    assert await outcome_of(database_url, claims) == "setup_link_needed"
