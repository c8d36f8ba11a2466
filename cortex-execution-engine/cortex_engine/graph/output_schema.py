"""An agent's output schema: whether it can be used, and whether an answer fits it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import orjson

from cortex_core.providers.schemas import JsonSchema
from cortex_core.text import storable

MAX_SCHEMA_BYTES = 20_000


def schema_fault(schema: JsonSchema) -> str | None:
    written = orjson.dumps(schema)
    if len(written) > MAX_SCHEMA_BYTES:
        return f"it is longer than {MAX_SCHEMA_BYTES:,} characters"
    return _fault(written)


def answer_fault(schema: JsonSchema, answer: Any) -> str | None:
    """Run this in isolation: a schema's patterns and references can take for ever."""
    from jsonschema import Draft202012Validator, exceptions, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # An empty registry, so that no reference is ever fetched.
    kind = validators.validator_for(schema, Draft202012Validator)
    try:
        error = exceptions.best_match(kind(schema, registry=Registry()).iter_errors(answer))
    except (Unresolvable, RecursionError):
        return "the schema has a $ref that leads nowhere"
    return None if error is None else storable(f"{error.json_path}: {error.message[:300]}")


@lru_cache(maxsize=256)
def _fault(written: bytes) -> str | None:
    from jsonschema import Draft202012Validator, SchemaError, validators

    schema = orjson.loads(written)
    if not isinstance(schema.get("$schema", ""), str):
        return "$schema must be text"
    try:
        validators.validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        return f"{error.json_path}: {error.message[:300]}"
    if outside := next((ref for ref in _references(schema) if not ref.startswith("#")), None):
        return f"it refers to {outside[:100]}, and Cortex fetches no schemas"
    return None


def _references(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        if isinstance(reference := schema.get("$ref"), str):
            yield reference
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from _references(part)
