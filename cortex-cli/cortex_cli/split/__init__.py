"""One service to a process. Each module imports only what its service needs."""
