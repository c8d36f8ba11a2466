"""CORTEX_HOME: one installation's data folder, used by one Cortex at a time."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from cortex_core.errors import SetupError
from cortex_core.settings import Settings

COMMAND_LINE = "command-line"  # Another home inside it, for commands that are given no server.


@dataclass(frozen=True)
class Home:
    secret: str = field(repr=False)
    # The same at every start, which is how DBOS knows whose unfinished runs to resume.
    executor_id: str


@contextmanager
def open_home(settings: Settings) -> Iterator[Home]:
    folder = settings.home
    with locked(folder):
        given = settings.secret.get_secret_value() if settings.secret else None
        yield Home(
            secret=given or _kept(folder / "secret", secrets.token_urlsafe(48)),
            executor_id=_kept(folder / "id", secrets.token_hex(16)),
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        lock = os.open(folder / "lock", os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise SetupError(
            f"Cannot write to {folder} ({error.strerror}); set CORTEX_HOME to a folder you own."
        ) from error
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise SetupError(
                f"Another Cortex is using {folder}; stop it, or give this one its own CORTEX_HOME."
            ) from None
        yield
    finally:
        os.close(lock)


def kept_secret(folder: Path) -> str | None:
    """The one that Cortex generated, if it has."""
    file = folder / "secret"
    try:
        return file.read_text().strip() or None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise SetupError(
            f"Cannot read {file} ({error.strerror}); run this as the user who runs Cortex."
        ) from error


def adopt_secret(folder: Path, secret: str) -> Path | None:
    """Returns where a different one has been put aside: other data may still need it."""
    file, former = folder / "secret", None
    if kept_secret(folder) not in (None, secret):
        former = file.rename(folder / f"secret.former-{secrets.token_hex(4)}")
    file.unlink(missing_ok=True)
    _kept(file, secret)
    return former


def _kept(file: Path, first_value: str) -> str:
    """Read the file, writing it durably and privately the first time."""
    if not file.exists():
        draft = file.with_suffix(".new")
        with os.fdopen(os.open(draft, os.O_CREAT | os.O_WRONLY | os.O_TRUNC, 0o600), "w") as out:
            out.write(first_value)
            out.flush()
            os.fsync(out.fileno())
        draft.replace(file)
    if value := file.read_text().strip():
        return value
    raise SetupError(f"{file} is empty; restore it from a backup, or delete it to get a new one.")
