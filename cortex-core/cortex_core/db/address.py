"""Turning what a host's dashboard shows into one URL that all three drivers read alike."""

import re
import shlex
import ssl
from pathlib import Path
from urllib.parse import quote, unquote, urlencode

MALFORMED = "write it like postgresql://user:password@host:5432/database"
HOST = r"(?:\[[0-9a-fA-F:.]+\]|[\w.%-]*)(?::\d{1,5})?"
AFTER_USER = (
    rf"(?P<hosts>{HOST}(?:,{HOST})*)(?:/(?P<dbname>[^?@/]*))?(?:\?(?P<query>(?:[\w.-]+=.*)?))?"
)
# Dashboards do not encode a password, so when the proper reading fails it ends at the last @.
READINGS = (rf"(?:(?P<who>[^@/?]*)@)?{AFTER_USER}", rf"(?P<who>.*)@{AFTER_USER}")
SCHEME = r"(?:jdbc:)?postgres(?:ql)?(?:\+\w+)?://"

BOTH_DRIVERS = {
    *("host", "port", "user", "password", "dbname", "passfile", "service", "options"),
    *("application_name", "client_encoding", "target_session_attrs", "krbsrvname", "gsslib"),
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "sslcrl", "sslpassword", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version"),
}
LIBPQ_ONLY = {
    *("channel_binding", "connect_timeout", "gssencmode", "require_auth", "sslsni"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "fallback_application_name", "load_balance_hosts"),
}
# Addressed to Prisma, SQLAlchemy or the host's own pooler.
FOR_OTHER_TOOLS = {
    *("pgbouncer", "supa", "schema", "connection_limit", "pool_timeout", "pool_mode"),
    *("statement_cache_size", "prepared_statement_cache_size", "uselibpqcompat"),
}
SPELLINGS = {"ssl": "sslmode", "database": "dbname", "channelBinding": "channel_binding"}
KNOWN = {*BOTH_DRIVERS, *LIBPQ_ONLY, *FOR_OTHER_TOOLS, *SPELLINGS, "unix_sock"}
SSL_MODES = {"true": "require", "1": "require", "no-verify": "require", "false": "disable"}

Parameters = dict[str, str]


def standard_url(pasted: str) -> str:
    """Raises a ValueError that quotes nothing from the text, which holds a password."""
    found = _parameters(re.sub(r"^(psql\s+)?(['\"]?)(.*)\2$", r"\3", pasted.strip()))
    if re.fullmatch(r"\[YOUR.PASSWORD\]|\*{4,}", found.get("password", "")):
        raise ValueError("put the database's password in place of the dashboard's placeholder")
    found = {SPELLINGS.get(name, name): value for name, value in found.items() if value}
    found = {name: value for name, value in found.items() if name not in FOR_OTHER_TOOLS}
    if socket := found.pop("unix_sock", None):
        found["host"], _, port = socket.partition("/.s.PGSQL.")
        found["port"] = port or "5432"
    if not found.keys() <= KNOWN:
        raise ValueError("it has an option that postgres does not know; keep only the ssl ones")
    if not all(it.isdecimal() and int(it) < 2**16 for it in found.get("port", "5432").split(",")):
        raise ValueError(MALFORMED)
    found.setdefault("dbname", found.get("user", "postgres"))
    _leave_transaction_pooler(found)
    _settle_tls(found)
    return _written(found)


def for_asyncpg(url: str) -> str:
    """asyncpg would pass libpq's own options on as server settings."""
    address, _, query = url.partition("?")
    kept = [pair for pair in query.split("&") if pair.partition("=")[0] not in LIBPQ_ONLY]
    return f"{address}?{'&'.join(kept)}".rstrip("?")


def place_of(url: str) -> str:
    """Where the server is, without who signs in to it."""
    found = _parameters(url)
    return ":".join(filter(None, [found.get("host"), found.get("port")])) or "its socket"


def _parameters(text: str) -> Parameters:
    if re.match(r"\w+=", text):
        try:
            return dict(pair.split("=", 1) for pair in shlex.split(text))
        except ValueError:
            raise ValueError(MALFORMED) from None
    matches = filter(None, (re.fullmatch(SCHEME + reading, text) for reading in READINGS))
    if not (readings := [_read(parts) for parts in matches]):
        raise ValueError(MALFORMED)
    return min(readings, key=lambda found: len(found.keys() - KNOWN))


def _read(parts: re.Match[str]) -> Parameters:
    user, _, password = (parts["who"] or "").partition(":")
    places = [re.split(r":(?=\d+$)", place) for place in parts["hosts"].split(",")]
    has_ports = any(len(place) > 1 for place in places)
    found = {
        "user": user,
        "password": password,
        "host": ",".join(place[0].strip("[]") for place in places),
        "port": ",".join([*place, "5432"][1] for place in places) if has_ports else "",
        "dbname": parts["dbname"] or "",
    }
    for pair in filter(None, (parts["query"] or "").split("&")):
        name, _, value = pair.partition("=")
        found[name] = value
    return {name: _decoded(value) for name, value in found.items()}


def _decoded(value: str) -> str:
    """A % that begins no escape shows that the value was never encoded."""
    if re.search(r"%(?![0-9a-fA-F]{2})", value):
        return value
    try:
        return unquote(value, errors="strict")
    except UnicodeDecodeError:
        return value


def _leave_transaction_pooler(found: Parameters) -> None:
    """These hosts document where the same database takes whole sessions."""
    host = found.get("host", "")
    if host.endswith(".neon.tech"):
        found["host"] = host.replace("-pooler.", ".", 1)
        if options := found.get("options"):
            found["options"] = re.sub(r"(endpoint=\S+)-pooler", r"\1", options)
    if host.endswith((".pooler.supabase.com", ".supabase.co")) and found.get("port") == "6543":
        found["port"] = "5432"


def _settle_tls(found: Parameters) -> None:
    if mode := found.get("sslmode"):
        found["sslmode"] = SSL_MODES.get(mode, mode)
    roots = found.get("sslrootcert")
    if roots == "system":
        found["sslmode"] = "verify-full"
    elif roots or mode != "verify-full" or Path("~/.postgresql/root.crt").expanduser().exists():
        return
    # asyncpg does not know "system", and psycopg's own OpenSSL looks for it in the wrong place.
    if not (bundle := ssl.get_default_verify_paths().cafile):
        raise ValueError("this machine has no root certificates; name a file with sslrootcert")
    found["sslrootcert"] = bundle


def _written(found: Parameters) -> str:
    def take(name: str, before: str = "") -> str:
        return before + quote(found.pop(name), safe="") if name in found else ""

    who = f"{take('user')}{take('password', ':')}@" if "user" in found else ""
    # The drivers agree on a socket's folder, an IPv6 address or a list only when it is an option.
    is_name = re.fullmatch(r"[\w.-]+", found.get("host", ""))
    where = take("host") + take("port", ":") if is_name else ""
    database = take("dbname", "/")
    return f"postgresql://{who}{where}{database}?{urlencode(found, quote_via=quote)}".rstrip("?")
