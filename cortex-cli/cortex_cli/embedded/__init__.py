"""The programs that Cortex fetches and runs itself: Postgres and a chat model."""
