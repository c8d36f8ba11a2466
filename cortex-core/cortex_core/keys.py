"""Keys derived from CORTEX_SECRET, one for each purpose."""

from base64 import urlsafe_b64encode
from hmac import compare_digest

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from cortex_core.errors import CortexError


class WrongServiceToken(CortexError):
    status = 401
    code = "wrong_service_token"

    def __init__(self) -> None:
        super().__init__("Give every service of one Cortex the same CORTEX_SECRET.")


class Keys:
    def __init__(self, secret: str) -> None:
        self.signing = _derive(secret, "signing")
        self.service = _derive(secret, "service").hex()  # What services show each other.
        self.setup = _derive(secret, "setup")  # For the link that makes the first account.
        self.visitors = _derive(secret, "visitors")  # Signs the tokens of a chat's visitors.
        self._cipher = Fernet(urlsafe_b64encode(_derive(secret, "encryption")))

    def admit_service(self, authorization: str | None) -> None:
        if not compare_digest((authorization or "").encode(), f"Bearer {self.service}".encode()):
            raise WrongServiceToken

    def seal(self, text: str) -> str:
        return self._cipher.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str | None:
        """Return None for text that another secret sealed."""
        try:
            return self._cipher.decrypt(sealed).decode()
        except InvalidToken:
            return None


def _derive(secret: str, purpose: str) -> bytes:
    return HKDF(SHA256(), 32, salt=None, info=f"cortex {purpose}".encode()).derive(secret.encode())
