"""Keys derived from CORTEX_SECRET, one for each purpose."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF


class Keys:
    def __init__(self, secret: str) -> None:
        self.signing = _derive(secret, "signing")
        self._cipher = Fernet(urlsafe_b64encode(_derive(secret, "encryption")))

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
