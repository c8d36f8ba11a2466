"""A real PgBouncer in front of the tests' Postgres. It also plays a host's TLS and socket."""

import os
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from psycopg.conninfo import conninfo_to_dict

from cortex_cli.embedded.account import postgres_account
from cortex_testing.daemons import listening, reserved_port, write_certificate

PASSWORD = "p@ss/w:rd?#100%"


@dataclass
class Bouncer:
    port: int
    sockets: Path
    certificate: Path


@contextmanager
def pgbouncer(database_url):
    """The database is offered to the user `app` under the names `session` and `transaction`."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("Install PgBouncer; scripts/test does that only as root with apt.")
    target = " ".join(f"{name}='{value}'" for name, value in conninfo_to_dict(database_url).items())
    account = postgres_account()  # It refuses root, and must reach the embedded server's socket.
    with TemporaryDirectory(dir="/tmp") as name, reserved_port() as port:
        folder = Path(name)
        sockets = folder / "cloudsql/project:region:instance"
        sockets.mkdir(parents=True)
        certificate, key = write_certificate(folder, "localhost")
        (folder / "users").write_text(f'"app" "{PASSWORD}"\n')
        (folder / "ini").write_text(
            "\n".join(
                [
                    "[databases]",
                    *(f"{mode} = {target} pool_mode={mode}" for mode in ("session", "transaction")),
                    "[pgbouncer]",
                    "listen_addr = 127.0.0.1",
                    f"listen_port = {port}",
                    f"unix_socket_dir = {sockets}",
                    "default_pool_size = 30",
                    "auth_type = scram-sha-256",
                    f"auth_file = {folder / 'users'}",
                    "client_tls_sslmode = require",
                    f"client_tls_cert_file = {certificate}",
                    f"client_tls_key_file = {key}",
                ]
            )
        )
        for path in (folder, *folder.rglob("*")):
            shutil.chown(path, account.uid)
        with listening([program, folder / "ini"], port, user=account.uid):
            yield Bouncer(port, sockets, certificate)
