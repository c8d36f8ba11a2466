"""The pytest plugin that offers every shared fixture."""

pytest_plugins = ["cortex_testing.postgres"]
