"""Requests for any route in the OpenAPI document: Schemathesis's own, and awkward variants."""

import re
from copy import deepcopy
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from hypothesis.internal.conjecture import providers
from schemathesis import GenerationMode

NAMES_AN_ADDRESS = re.compile(r"(^|[_-])(urls?|uris?|hosts?|endpoint|issuer|webhook)$", re.I)
AWKWARD_TEXTS = ["a\0b", "\ud800", "", "9" * 4_400, "İß😀" * 1_000]
AWKWARD_NUMBERS = [2**31, 2**63, -(2**63), 10**400, 1e308, -1]
AWKWARD_DATES = ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59"]


def generate(operation, mode, count, random_seed):
    cases = []

    @seed(random_seed)
    @settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    try:
        # Hypothesis would also draw on the literals in whichever modules happen to be loaded.
        with patch.object(providers, "_get_local_constants", providers.Constants):
            collect()
    except Unsatisfiable:
        assert mode == GenerationMode.NEGATIVE, operation.label
    return cases


def rewrite(value, change, key=""):
    """Applies `change(key, leaf)` throughout. An item of a list has the list's key."""
    if isinstance(value, dict):
        return {name: rewrite(item, change, str(name)) for name, item in value.items()}
    if isinstance(value, list):
        return [rewrite(item, change, key) for item in value]
    return change(key, value)


def pinned(value, address):
    """Whatever could make Cortex call a server names this one."""

    def pin(key, leaf):
        is_address = isinstance(leaf, str) and (NAMES_AN_ADDRESS.search(key) or "//" in leaf)
        return address if is_address else leaf

    return rewrite(value, pin)


def with_real_ids(value, ids):
    def replace(key, leaf):
        return ids.get(key, ids.get(key.removesuffix("s"), leaf)) if leaf is not None else None

    return rewrite(value, replace)


def awkward_variants(parts, done, choose):
    """Each has one value replaced. `done` holds the places that have had their turn."""
    for path, leaf in _leaves(parts):
        place = tuple(step for step in path if isinstance(step, str))
        if place in done:
            continue
        done.add(place)
        if isinstance(leaf, str):
            values = AWKWARD_DATES if re.match(r"\d{4}-\d\d-\d\d", leaf) else AWKWARD_TEXTS
        else:
            values = AWKWARD_NUMBERS if type(leaf) in (int, float) else []
        for value in choose(values) if values else ():
            holder = variant = deepcopy(parts)
            for step in path[:-1]:
                holder = holder[step]
            holder[path[-1]] = value
            yield variant


def _leaves(value, path=()):
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, step))
    else:
        yield path, value
