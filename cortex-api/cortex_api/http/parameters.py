"""A filter that a route does not know must not pass for one that was applied."""

from typing import get_origin

from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import APIRoute
from starlette.requests import HTTPConnection

from cortex_core.errors import InvalidRequest
from cortex_core.text import listed, storable

# For a route's `openapi_extra`, where other programs add parameters of their own.
ANY_PARAMETERS = {"x-any-parameters": True}
MOST_NAME_CHARS = 60


async def refuse_unknown_parameters(connection: HTTPConnection) -> None:
    route = connection.scope["route"]
    if not connection.scope["query_string"] or not isinstance(route, APIRoute):
        return
    if ANY_PARAMETERS.keys() <= (route.openapi_extra or {}).keys():
        return
    takes_many = {
        field.alias: get_origin(field.field_info.annotation) is list
        for field in get_flat_params(route.dependant)
        if isinstance(field.field_info, Query)
    }
    for name in connection.query_params:
        if name not in takes_many:
            known = listed(sorted(takes_many), most=30) or "none"
            shown = storable(name[:MOST_NAME_CHARS])
            raise InvalidRequest(f"This route has no parameter “{shown}”. It takes {known}.")
        if not takes_many[name] and len(set(connection.query_params.getlist(name))) > 1:
            raise InvalidRequest(f"The parameter “{name}” takes one value. Give it once.")
