"""The backup file: a zip with a manifest, and each table in COPY's text format."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Literal, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel

from cortex_cli.backup.atomic_file import drafting
from cortex_core.db.migrate import migrations
from cortex_core.errors import InvalidRequest, SetupError

FORMAT = 1
MANIFEST = "cortex-backup.json"
# What reading raises depends on which byte is wrong.
DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


class Table(BaseModel):
    columns: list[str]
    rows: int


class Heading(BaseModel):
    """What every format, present or future, begins with."""

    kind: Literal["cortex-backup"]
    format: int
    migrations: list[str]


class Manifest(Heading):
    made_at: datetime
    tables: dict[str, Table]
    sequences: dict[str, int]
    secret: str | None
    sealed_sample: str | None  # Shows whether a secret is the one that the data was sealed with.


def open_table(archive: ZipFile, name: str, mode: Literal["r", "w"] = "r") -> BinaryIO:
    return cast(BinaryIO, archive.open(_member(name), mode, force_zip64=True))


@contextmanager
def writing(file: Path, overwrite: bool) -> Iterator[ZipFile]:
    """The file appears whole or not at all, and only its owner can ever read it."""
    try:
        if file.exists() and not file.is_file():
            raise InvalidRequest(f"{file} is not a file; give the backup a file's name.")
        if file.exists() and file.stat().st_size and not overwrite:
            raise InvalidRequest(f"{file} exists; choose another name, or add --overwrite.")
        with drafting(file) as out, ZipFile(out, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            yield archive
    except OSError as error:
        raise SetupError(
            f"Cannot write {file} ({error.strerror}); choose a folder of yours that has room."
        ) from error


@contextmanager
def reading(file: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Yields only once every byte has matched its checksum."""
    try:
        source = file.open("rb")
    except OSError as error:
        raise InvalidRequest(f"Cannot read {file} ({error.strerror}); check its name.") from error
    with source:
        try:
            archive = ZipFile(source)
            manifest = _verified(archive)
        except DAMAGE as error:
            raise InvalidRequest(
                f"{file} is not a whole backup from `cortex backup`, so nothing was changed; "
                "copy it again, or use another."
            ) from error
        yield archive, manifest


def _verified(archive: ZipFile) -> Manifest:
    text = archive.read(MANIFEST)
    heading = Heading.model_validate_json(text)
    if heading.format > FORMAT or set(heading.migrations) - {it.name for it in migrations()}:
        raise InvalidRequest("This backup is from a newer Cortex; upgrade Cortex to restore it.")
    manifest = Manifest.model_validate_json(text)
    for name, table in manifest.tables.items():
        with open_table(archive, name) as rows:
            if sum(1 for _ in rows) != table.rows:
                raise BadZipFile(name)
    return manifest


def _member(table: str) -> str:
    return f"tables/{table}.tsv"
