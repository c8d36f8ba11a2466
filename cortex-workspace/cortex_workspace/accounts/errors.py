from cortex_core.errors import CortexError, Forbidden, InvalidRequest


class SignedOut(CortexError):
    status = 401
    code = "signed_out"

    def __init__(self) -> None:
        super().__init__("Your token is missing, invalid or expired. Sign in again.")


class WrongCredentials(CortexError):
    status = 401
    code = "wrong_credentials"

    def __init__(self) -> None:
        super().__init__("That email and password do not match an account.")


class EmailTaken(CortexError):
    status = 409
    code = "email_taken"

    def __init__(self) -> None:
        super().__init__("An account with this email already exists. Sign in instead.")


class ShortPassword(InvalidRequest):
    code = "short_password"

    def __init__(self, least: int) -> None:
        super().__init__(f"Choose a password of at least {least} characters.")


class SignupClosed(Forbidden):
    code = "signup_closed"

    def __init__(self) -> None:
        super().__init__("Sign-up is closed. Whoever runs this Cortex can set CORTEX_SIGNUP=open.")
