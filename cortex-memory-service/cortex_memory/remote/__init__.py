"""The memory service over HTTP: `app` serves any `MemoryService`, and `client` is one."""
