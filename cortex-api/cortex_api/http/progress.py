"""A long job's answer as JSON Lines: its report, again each time that it has grown."""

from collections.abc import AsyncIterator

from fastapi.responses import StreamingResponse

from cortex_api.http.errors import ErrorBody
from cortex_core.errors import CortexError
from cortex_core.schema import Schema

JSON_LINES = "application/x-ndjson"


class Report(Schema):
    error: ErrorBody | None = None  # What stopped a streamed job.


def stream_of(reports: AsyncIterator[Report], empty: Report) -> StreamingResponse:
    async def lines() -> AsyncIterator[str]:
        report = empty
        try:
            async for report in reports:
                yield report.model_dump_json() + "\n"
        except CortexError as error:  # Too late for a status code.
            failure = ErrorBody(code=error.code, message=str(error))
            yield report.model_copy(update={"error": failure}).model_dump_json() + "\n"

    return StreamingResponse(lines(), media_type=JSON_LINES, headers={"X-Accel-Buffering": "no"})
