"""The pytest plugin that offers every shared fixture."""

pytest_plugins = [
    "cortex_testing.model",
    "cortex_testing.people",
    "cortex_testing.postgres",
    "cortex_testing.server",
]
