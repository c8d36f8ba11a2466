"""Checks of the settings and the folders."""

import os
import shutil
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import urlsplit

from pydantic_settings import DotEnvSettingsSource
from rich.filesize import decimal

from cortex_api.http.frontend import BUILT
from cortex_cli.doctor.findings import Finding
from cortex_core.settings import Settings
from cortex_core.text import is_loopback

LITTLE_DISK = 10**9
SHORTEST_SECRET = 32


def check_machine(settings: Settings) -> Iterator[Finding]:
    yield Finding("ok", "Settings", "Every value is valid.")
    yield from _misspellings()
    yield _folder("Home", settings.home, "CORTEX_HOME")
    yield _folder("Cache", settings.cache, "CORTEX_CACHE")
    yield from _secret(settings)
    yield from _exposure(settings)
    if (BUILT / "index.html").is_file():
        yield Finding("ok", "Front end", "It is built.")
    else:
        yield Finding("warn", "Front end", "It is not built; start Cortex with scripts/start.")


def _misspellings() -> Iterator[Finding]:
    known = [
        str(field.validation_alias or f"CORTEX_{name.upper()}")
        for name, field in Settings.model_fields.items()
    ]
    given = {name.upper() for name in (*os.environ, *DotEnvSettingsSource(Settings).env_vars)}
    bare = {name.removeprefix("CORTEX_"): name for name in known}
    by_field = {f"CORTEX_{name.upper()}" for name in Settings.model_fields}
    for name in sorted(given - {*known, *by_field}):
        meant = get_close_matches(name.removeprefix("CORTEX_"), bare, n=1, cutoff=0.8)
        if meant and name.startswith("CORTEX_"):
            yield Finding("warn", "Settings", f"{name} is ignored; did you mean {bare[meant[0]]}?")


def _folder(topic: str, folder: Path, variable: str) -> Finding:
    nearest = next(it for it in (folder, *folder.parents) if os.access(it, os.F_OK))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        return Finding("FAIL", topic, f"Cannot write to {folder}; set {variable} to your own.")
    free = shutil.disk_usage(nearest).free
    if free < LITTLE_DISK:
        return Finding("warn", topic, f"Only {decimal(free)} is free for {folder}; make room.")
    return Finding("ok", topic, f"{folder} has {decimal(free)} free.")


def _secret(settings: Settings) -> Iterator[Finding]:
    file = settings.home / "secret"
    if settings.secret and len(settings.secret.get_secret_value()) < SHORTEST_SECRET:
        text = "CORTEX_SECRET is short enough to guess; take one from `openssl rand -hex 32`."
        yield Finding("warn", "Secret", text)
    if os.access(file, os.F_OK) and file.stat().st_mode & 0o077:
        yield Finding("warn", "Secret", f"Others may read {file}; run chmod 600 on it.")


def _exposure(settings: Settings) -> Iterator[Finding]:
    public = urlsplit(settings.public_url or "http://localhost")
    if is_loopback(public.hostname or ""):
        return
    if public.scheme == "http":
        text = f"Passwords reach {public.netloc} unencrypted; put a TLS proxy in front of Cortex."
        yield Finding("warn", "Address", text)
    if settings.signup == "open":
        text = f"Anyone who reaches {public.netloc} can sign up; unset CORTEX_SIGNUP to end that."
        yield Finding("warn", "Sign-up", text)
