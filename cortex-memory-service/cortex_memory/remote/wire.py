"""Calls, results and errors as JSON. The interface's own signatures are the protocol."""

import inspect
import json
from collections.abc import Callable
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter

from cortex_core.errors import CortexError
from cortex_memory.proxy import METHODS

PATH = "/memory/v1"
RUN_HEADER = "cortex-run"
# A slow answer begins with a space this often, so that silence means a frozen or lost service.
PULSE_SECONDS = 1.0


class NotUnderstood(CortexError):
    status = 400
    code = "call_not_understood"

    def __init__(self) -> None:
        super().__init__(
            "The memory service did not understand a call. Check CORTEX_MEMORY_URL, and run one "
            "version of Cortex throughout."
        )


class Method:
    def __init__(self, function: Callable[..., Any]) -> None:
        hints = get_type_hints(function)
        self._signature = inspect.signature(function)
        self._result = TypeAdapter[Any](hints.pop("return"))
        self._arguments = {name: TypeAdapter[Any](hint) for name, hint in hints.items()}

    def write_call(self, *args: Any, **options: Any) -> bytes:
        _, *given = self._signature.bind(None, *args, **options).arguments.items()
        plain = {name: self._arguments[name].dump_python(value) for name, value in given}
        for name, value in plain.items():
            if isinstance(value, dict):  # `default` is not asked about keys, which may be ids.
                plain[name] = {str(key): inner for key, inner in value.items()}
        # This encoder carries broken characters along, for the service to refuse in its own words.
        return json.dumps(plain, default=_plain).encode()

    def read_call(self, body: bytes) -> dict[str, Any]:
        try:
            _, *given = self._signature.bind(None, **json.loads(body)).arguments.items()
            return {name: self._arguments[name].validate_python(value) for name, value in given}
        except (ValueError, TypeError):
            raise NotUnderstood from None

    def write_result(self, result: Any) -> bytes:
        return b'{"result":%b}' % self._result.dump_json(result)

    def read_result(self, result: Any) -> Any:
        return self._result.validate_python(result)


@cache
def method(name: str) -> Method:
    return Method(METHODS[name])


def write_error(error: CortexError) -> bytes:
    described = {
        "code": error.code,
        "message": str(error),
        "status": error.status,
        "classes": [_name(kind) for kind in type(error).__mro__ if issubclass(kind, CortexError)],
        "fields": vars(error),
    }
    return json.dumps(described, default=str).encode()


def read_error(described: dict[str, Any]) -> CortexError:
    kind = _class_of(tuple(described["classes"]), described["status"], described["code"])
    error = kind.__new__(kind, described["message"])  # Constructors differ; the message is whole.
    vars(error).update(described["fields"])
    return error


def _plain(value: object) -> object:
    return list(value) if isinstance(value, set | frozenset) else str(value)


def _name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _family(kind: type[CortexError]) -> dict[str, type[CortexError]]:
    found = {_name(kind): kind}
    for child in kind.__subclasses__():
        found |= _family(child)
    return found


@cache
def _class_of(lineage: tuple[str, ...], status: int, code: str) -> type[CortexError]:
    """The same class, or for one that only the service has loaded, a child of its nearest kin."""
    known = _family(CortexError)
    kind = next(known[name] for name in lineage if name in known)
    if (kind.status, kind.code) == (status, code):
        return kind
    return type(kind.__name__, (kind,), {"status": status, "code": code})
