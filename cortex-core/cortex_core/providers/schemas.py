"""JSON Schemas as providers want them."""

import re
from typing import Any

import orjson

JsonSchema = dict[str, Any]


def closed(schema: Any) -> Any:
    """Strict mode wants every object closed and all of its properties required."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    parts = {key: closed(value) for key, value in schema.items()}
    if schema.get("type") == "object" and isinstance(schema.get("properties"), dict):
        parts |= {"additionalProperties": False, "required": list(schema["properties"])}
    return parts


def in_required_order(schema: Any) -> Any:
    """Postgres keeps no order of keys, but a model should give its reason before its score."""
    if isinstance(schema, list):
        return [in_required_order(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    parts = {key: in_required_order(value) for key, value in schema.items()}
    properties, required = parts.get("properties"), parts.get("required")
    if isinstance(properties, dict) and isinstance(required, list):
        first = [name for name in required if isinstance(name, str) and name in properties]
        parts["properties"] = dict.fromkeys(first) | properties
    return parts


def asking_for(schema: JsonSchema) -> str:
    return f"Answer with JSON of this schema: {orjson.dumps(schema).decode()}"


def response_format(schema: JsonSchema) -> dict[str, Any]:
    """Strict where that only narrows the schema; it would make optional fields compulsory."""
    strict = schema.get("type") == "object" and _all_required(schema)
    name = re.sub(r"[^A-Za-z0-9_-]", "", str(schema.get("title", "")))[:64] or "Answer"
    described = {"name": name, "strict": strict, "schema": closed(schema) if strict else schema}
    return {"type": "json_schema", "json_schema": described}


def _all_required(schema: Any) -> bool:
    if isinstance(schema, list):
        return all(map(_all_required, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        properties = schema.get("properties")
        if not properties or set(properties) != set(schema.get("required", ())):
            return False
        if schema.get("additionalProperties", False) is not False:
            return False
    return all(map(_all_required, schema.values()))
