"""OpenTelemetry spans. Without an endpoint nothing is imported, built or sent."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TYPE_CHECKING

from cortex_core.errors import CortexError
from cortex_core.settings import Settings

if TYPE_CHECKING:
    from opentelemetry.context import Context
    from opentelemetry.trace import Tracer

EXPORT_SECONDS = 3.0  # Also how long an absent collector can delay a stop.

Attributes = Mapping[str, str | int]

_tracer: "Tracer | None" = None
_UNTRACED = nullcontext()


@contextmanager
def tracing(settings: Settings, service: str) -> Iterator[None]:
    global _tracer
    endpoint = settings.otlp_traces_endpoint or (
        settings.otlp_endpoint and f"{settings.otlp_endpoint}/v1/traces"
    )
    if not endpoint:
        yield
        return
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    ours = Resource.create({"service.name": f"cortex-{service}"})
    # Not made the global provider: libraries would then add spans that hold addresses and text.
    provider = TracerProvider(resource=ours.merge(OTELResourceDetector().detect()))
    exporter = OTLPSpanExporter(endpoint, timeout=EXPORT_SECONDS)
    provider.add_span_processor(BatchSpanProcessor(exporter))
    _tracer = provider.get_tracer("cortex")
    try:
        yield
    finally:
        _tracer = None
        provider.shutdown()


def span(
    name: str, attributes: Attributes | None = None, caller: Mapping[str, str] | None = None
) -> AbstractContextManager[None]:
    """`caller` holds the headers of a request from another service, whose trace this joins."""
    return _UNTRACED if _tracer is None else _span(_tracer, name, attributes, caller)


def annotate(attributes: Attributes) -> None:
    if _tracer is not None:
        from opentelemetry.trace import get_current_span

        get_current_span().set_attributes(attributes)


def trace_headers() -> dict[str, str]:
    headers: dict[str, str] = {}
    if _tracer is not None:
        from opentelemetry.propagate import inject

        inject(headers)
    return headers


@contextmanager
def _span(
    tracer: "Tracer", name: str, attributes: Attributes | None, caller: Mapping[str, str] | None
) -> Iterator[None]:
    from opentelemetry.propagate import extract
    from opentelemetry.trace import StatusCode

    parent: Context | None = None if caller is None else extract(caller)
    # An error's message may quote what a user wrote, so only its kind is recorded.
    with tracer.start_as_current_span(
        name, parent, attributes=attributes, record_exception=False, set_status_on_exception=False
    ) as current:
        try:
            yield
        except Exception as error:
            kind = error.code if isinstance(error, CortexError) else type(error).__name__
            current.set_attribute("error.type", kind)
            current.set_status(StatusCode.ERROR)
            raise
