"""Reading a benchmark's data, and saying how much of it came out right."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cortex_core.errors import SetupError

Line = TypeVar("Line", bound=BaseModel)

DATA = Path(__file__).parents[1] / "data"


def read_lines(file: Path, kind: type[Line]) -> list[Line]:
    found = []
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                found.append(kind.model_validate_json(line))
        except ValidationError as error:
            problem = error.errors()[0]
            where = " ".join([f"{file}, line {number}", *map(str, problem["loc"])])
            raise SetupError(f"{where}: {problem['msg']}.") from None
    return found


def read_text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise SetupError(f"Cannot read {file} as UTF-8 text: {error}.") from None


def share(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "undefined (0/0)"
