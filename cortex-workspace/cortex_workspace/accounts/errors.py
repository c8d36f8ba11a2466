from cortex_core.errors import CortexError, Forbidden, InvalidRequest


class SignedOut(CortexError):
    status = 401
    code = "signed_out"

    def __init__(self) -> None:
        super().__init__(
            "Your API key or token is missing, wrong, revoked or expired. Sign in again, or make "
            "a key under Settings → Account."
        )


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
        super().__init__(
            "Sign-up is by invitation. Ask for one, or have whoever runs this Cortex set "
            "CORTEX_SIGNUP=open."
        )


class SetupLinkNeeded(Forbidden):
    code = "setup_link_needed"

    def __init__(self) -> None:
        super().__init__(
            "The first account needs the link that Cortex prints when it starts. Open that."
        )


class NotVouchedFor(Forbidden):
    code = "address_not_verified"

    def __init__(self, email: str) -> None:
        super().__init__(
            f"The provider does not vouch that {email} is yours. Google does so for Gmail and "
            "Workspace accounts, and Entra once its admin adds the optional claim xms_edov."
        )


class WrongPassword(Forbidden):
    code = "wrong_password"

    def __init__(self) -> None:
        super().__init__("That is not your current password.")


class LastAdmin(CortexError):
    status = 409
    code = "last_admin"

    def __init__(self) -> None:
        super().__init__(
            "Only this account can change the model provider. First give that to another, "
            "with `cortex make-admin`."
        )


class SignOnFailed(Forbidden):
    code = "sign_on_failed"


class NotLinked(CortexError):
    status = 409
    code = "not_linked"

    def __init__(self) -> None:
        super().__init__(
            "An account with this email already exists. Sign in to it with its password, "
            "and connect single sign-on in Settings."
        )


class ProviderUnreachable(CortexError):
    status = 503
    code = "sign_on_unavailable"

    def __init__(self, name: str, setting: str) -> None:
        super().__init__(f"{name} gave no usable answer. Try again, or check {setting}.")


class KeyTooNarrow(CortexError):
    status = 403
    code = "key_too_narrow"

    def __init__(self, for_canvas: bool) -> None:
        can = "run one canvas and read those runs" if for_canvas else "use one pool"
        super().__init__(f"This key can only {can}. Use a key for the whole account.")
