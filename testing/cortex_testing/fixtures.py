"""The pytest plugin that offers every shared fixture."""

pytest_plugins = [
    "cortex_testing.model",
    "cortex_testing.google",
    "cortex_testing.google.emulator",
    "cortex_testing.web",
    "cortex_testing.postgres",
    "cortex_testing.server",
    "cortex_testing.people",  # After those that it imports, or pytest cannot rewrite their asserts.
]
