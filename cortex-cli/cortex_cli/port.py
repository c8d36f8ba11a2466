"""Taking the port first, so that a busy one is reported before anything slow begins."""

import errno
import socket

from cortex_core.errors import SetupError

BACKLOG = 2048
USUAL_ADDRESS = "http://127.0.0.1:8001"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except (OSError, TypeError) as error:  # TypeError: a name that cannot be encoded.
        raise SetupError(_explain(getattr(error, "errno", None), host, port)) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _explain(code: int | None, host: str, port: int) -> str:
    if code == errno.EADDRINUSE:
        other = port + 1 if port < 65535 else 8001
        return f"Port {port} is in use; stop what is using it, or start with --port {other}."
    if code == errno.EACCES:
        return f"This user may not listen on port {port}; choose one above 1023 with --port."
    return f"{host} is not an address of this machine; start with --host 127.0.0.1 or 0.0.0.0."
