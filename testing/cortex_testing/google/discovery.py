"""Checking requests against the discovery documents that Google ships with its Python client."""

import json
import re
from base64 import b64decode
from datetime import date, datetime
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import unquote

APIS = ("gmail.v1", "calendar.v3", "drive.v3")
TYPES = {"string": str, "integer": int, "number": float | int, "boolean": bool}
TYPES |= {"object": dict, "array": list, "any": object}


class Violation(Exception):
    """Cortex sent what Google does not document."""


class Refusal(Exception):
    """An error that Google would answer a well-formed request with."""

    def __init__(self, status, reason="notFound", message="Requested entity was not found."):
        self.status = status
        self.body = {"error": {"code": status, "message": message, "errors": [{"reason": reason}]}}


def require(condition, fault):
    if not condition:
        raise Violation(fault)


def check(verb, path, query, body):
    """Returns the method's description, and the values in the path."""
    for pattern, method, api in _methods():
        if method["httpMethod"] == verb and (found := pattern.fullmatch(path)):
            _check_query(query, api["parameters"] | method.get("parameters", {}))
            require((body is not None) == ("request" in method), "a body is missing or unwanted")
            if body is not None:
                given = without_nulls(body) if verb == "PATCH" else body
                _check_value(given, method["request"], api["schemas"], "body")
            if "fields" in query:
                _check_fields(query["fields"], method["response"], api["schemas"])
            return method, {name: unquote(value) for name, value in found.groupdict().items()}
    raise Violation("there is no such method")


def without_nulls(value):
    """In a patch, null removes a field."""
    if not isinstance(value, dict):
        return value
    return {name: without_nulls(item) for name, item in value.items() if item is not None}


@cache
def _methods():
    folder = Path(find_spec("googleapiclient").origin).parent / "discovery_cache/documents"
    found = []
    for name in APIS:
        api = json.loads((folder / f"{name}.json").read_bytes())
        resources = [api]
        while resources:
            resource = resources.pop()
            resources += resource.get("resources", {}).values()
            for method in resource.get("methods", {}).values():
                path = re.sub(r"\{\+?(\w+)\}", r"(?P<\1>[^/]+)", method["path"])
                found.append((re.compile(f"/{api['servicePath']}{path}"), method, api))
    return sorted(found, key=lambda entry: entry[0].groups)


def _check_query(query, known):
    for name, spec in known.items():
        is_needed = spec.get("required") and spec["location"] == "query"
        require(name in query or not is_needed, f"{name} is missing")
    for name, text in query.items():
        spec = known.get(name, {})
        require(spec.get("location") == "query", f"{name} is no query parameter")
        require(spec.get("repeated") or len(query.getall(name)) == 1, f"{name} is repeated")
        value = text
        if spec["type"] in ("boolean", "integer"):
            require(re.fullmatch(r"true|false|\d+", text), f"{name} is no {spec['type']}")
            value = json.loads(text)
        _check_value(value, spec, {}, name)


def _check_value(value, spec, schemas, where):
    spec = schemas.get(spec.get("$ref"), spec)
    require(isinstance(value, TYPES[spec["type"]]), f"{where} is no {spec['type']}")
    require(not spec.get("readOnly"), f"{where} is read-only")
    require(value in spec.get("enum", [value]), f"{where} cannot be {value}")
    if spec["type"] == "integer":
        least, most = int(spec.get("minimum", value)), int(spec.get("maximum", value))
        require(least <= value <= most, f"{where} is out of range")
    elif spec["type"] == "array":
        for item in value:
            _check_value(item, spec["items"], schemas, f"{where}[]")
    elif spec["type"] == "object":
        for name, item in value.items():
            inner = spec.get("properties", {}).get(name) or spec.get("additionalProperties")
            require(inner, f"{where}.{name} is unknown")
            _check_value(item, inner, schemas, f"{where}.{name}")
    elif spec["type"] == "string":
        require(_has_format(value, spec.get("format")), f"{where} is no {spec.get('format')}")


def _has_format(text, name):
    try:
        if name == "date-time":
            return "T" in text and datetime.fromisoformat(text).tzinfo is not None
        if name == "date":
            return date.fromisoformat(text).isoformat() == text
        if name == "byte":
            b64decode(text, b"-_", validate=True)
    except ValueError:
        return False
    return True


def _check_fields(fields, response, schemas):
    for name, inner in re.findall(r"(\w+)(?:\(([^)]*)\))?", fields):
        spec = schemas[response["$ref"]]["properties"].get(name)
        require(spec, f"the answer has no {name}")
        if inner:
            _check_fields(inner, spec.get("items", spec), schemas)


def page_of(items, key, query, size_name, most):
    """Pages are at most `most` long, and an empty list has no key."""
    start = int(query.get("pageToken", 0))
    end = start + min(int(query.get(size_name, most)), most)
    page = {key: items[start:end]} if items[start:end] else {}
    return page | ({"nextPageToken": str(end)} if end < len(items) else {})
