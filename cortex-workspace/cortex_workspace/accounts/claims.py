"""What an ID token proves about an address. Providers differ in how they say it."""

from collections.abc import Mapping
from typing import Any

from cortex_core.text import storable
from cortex_workspace.accounts.admission import Identity

GOOGLE = ("https://accounts.google.com", "accounts.google.com")
GMAIL = ("@gmail.com", "@googlemail.com")
TRUE = (True, "true", "1")


def identity_in(claims: Mapping[str, Any]) -> Identity:
    email, company_domain = str(claims.get("email") or ""), None
    # Entra never sends `email_verified`. Its `xms_edov` says that the domain's owner is verified.
    verified = claims.get("email_verified", claims.get("xms_edov")) in TRUE
    if claims["iss"] in GOOGLE:
        # Anyone can open a Google account with a work address, and keep it after they leave.
        company_domain = str(claims.get("hd") or "").lower() or None
        verified = verified and (company_domain is not None or email.lower().endswith(GMAIL))
    return Identity(
        issuer=claims["iss"],
        subject=claims["sub"],
        email=email,
        email_verified=verified,
        name=storable(str(claims.get("name") or ""))[:200],
        company_domain=company_domain,
    )
