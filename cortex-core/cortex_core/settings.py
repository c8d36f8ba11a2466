"""Settings from the environment or `.env`. docs/configuration.md describes each one."""

import os
import re
import sys
from contextlib import suppress
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    IPvAnyNetwork,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from cortex_core.db.address import standard_url
from cortex_core.errors import SetupError


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write it like https://example.com")
    return url.rstrip("/")


def origin_of(url: str) -> str:
    """As a browser writes it in the Origin header."""
    parts = urlsplit(url.lower())
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.removesuffix(usual_port)}"


def _origin(url: str) -> str:
    parts = urlsplit(_web_address(url).lower())
    if parts.path or parts.query or not re.fullmatch(r"[a-z0-9._:\[\]-]+", parts.netloc):
        raise ValueError("list whole origins like https://example.com, with no path and no *")
    return origin_of(url)


def _postgres(url: SecretStr) -> SecretStr:
    return SecretStr(standard_url(url.get_secret_value()))


def _exact_address(url: str) -> str:
    _web_address(url)
    return url


def _search_chain(text: str) -> str:
    names = dict.fromkeys(text.lower().replace(",", " ").split())
    if not names or names.keys() - {"duckduckgo", "mojeek", "startpage", "brave", "searxng"}:
        raise ValueError("list duckduckgo, mojeek, startpage, brave or searxng, in order")
    return ",".join(names)


def _each(text: object) -> object:
    return text.replace(",", " ").split() if isinstance(text, str) else text


def _groq_or_address(provider: str) -> str:
    with suppress(ValueError):
        return "groq" if provider.lower() == "groq" else _web_address(provider)
    raise ValueError("write groq, or an address like http://localhost:11434/v1")


def _mail_server(url: SecretStr) -> SecretStr:
    with suppress(ValueError):  # Its text could quote the password.
        parts = urlsplit(url.get_secret_value())
        if parts.scheme in ("smtp", "smtps") and parts.hostname and parts.port != 0:
            return url
    raise ValueError("write it like smtp://user:password@host:587, percent-encoding the password")


Address = Annotated[str, AfterValidator(_web_address)]
RoleProvider = Annotated[str, AfterValidator(_groq_or_address)] | None
Origin = Annotated[str, AfterValidator(_origin)]
Folder = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def default_home() -> Path:
    # Postgres drops root, and could not then read below root's own home.
    if os.geteuid() == 0:
        return Path("/var/lib/cortex")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Cortex"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "cortex"


def default_cache() -> Path:
    if os.geteuid() == 0:
        return Path("/var/cache/cortex")
    if sys.platform == "darwin":
        return Path.home() / "Library/Caches/Cortex"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cortex"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="CORTEX_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        validate_by_name=True,
    )

    home: Folder = Field(default_factory=default_home)
    cache: Folder = Field(default_factory=default_cache)
    database_url: Annotated[SecretStr, AfterValidator(_postgres)] | None = Field(
        default=None, validation_alias="DATABASE_URL"
    )
    secret: SecretStr | None = None
    signup: Literal["open", "invite"] = "invite"
    session_hours: float = Field(default=7 * 24, gt=0, le=365 * 24)
    public_url: Address | None = None
    public_api_url: Address | None = None
    cors_origins: Annotated[tuple[Origin, ...], NoDecode, BeforeValidator(_each)] = ()
    trusted_proxies: Annotated[tuple[IPvAnyNetwork, ...], NoDecode, BeforeValidator(_each)] = (
        ip_network("127.0.0.1"),
        ip_network("::1"),
    )
    smtp_url: Annotated[SecretStr, AfterValidator(_mail_server)] | None = None
    mail_from: str | None = None

    oidc_issuer: Address | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    oidc_name: str = "Single sign-on"
    oidc_domains: str = ""
    supabase_url: Address | None = Field(default=None, validation_alias="SUPABASE_URL")
    supabase_key: SecretStr | None = Field(default=None, validation_alias="SUPABASE_ANON_KEY")

    groq_api_key: SecretStr | None = Field(default=None, validation_alias="GROQ_API_KEY")
    groq_base_url: str = Field(default="https://api.groq.com", validation_alias="GROQ_BASE_URL")
    llm_kind: str | None = None
    llm_base_url: str | None = None
    model_host: str | None = None  # In a container: what a model server's `localhost` stands for.
    llm_api_key: SecretStr | None = None
    model: str | None = None
    vision_model: str | None = None
    memory_model: str | None = None
    fallback_model: str | None = None
    context_tokens: int | None = Field(default=None, ge=1_000)
    ollama_url: str = "http://localhost:11434"  # Where to look for one to offer, or "off".
    local_model: str = "HuggingFaceTB/SmolLM3-3B"

    embedding_model: str = "Xenova/all-MiniLM-L6-v2"
    conflict_gate: float = Field(default=0.25, ge=0, le=1)
    run_timeout: float | None = Field(default=None, gt=0, allow_inf_nan=False)

    memory_url: Annotated[tuple[Address, ...], NoDecode, BeforeValidator(_each)] = ()
    local_model_url: Address | None = None
    worker_runs: int = Field(default=256, ge=1, le=10_000)
    user_runs: int = Field(default=64, ge=1, le=10_000)
    user_queue: int = Field(default=10_000, ge=1, le=10**9)
    rate_limit: int = Field(default=12_000, ge=1, le=10**9)
    worker_timeout: float = Field(default=15, ge=3, le=3_600)
    outage_timeout: float = Field(default=300, ge=0, le=86_400)
    token_retention_hours: float = Field(default=24, ge=1, le=10**6)
    run_retention_days: float | None = Field(default=None, gt=0, le=36_500)
    upload_retention_days: float = Field(default=7, gt=0, le=36_500)

    log_format: Literal["text", "json"] | None = None
    log_level: Literal["info", "warning", "error"] | None = None
    metrics_token: SecretStr | None = None
    otlp_endpoint: Address | None = Field(
        default=None, validation_alias="OTEL_EXPORTER_OTLP_ENDPOINT"
    )
    otlp_traces_endpoint: Address | None = Field(
        default=None, validation_alias="OTEL_EXPORTER_OTLP_TRACES_ENDPOINT"
    )

    url: str | None = None  # With the key, the server that `cortex run` and its like use.
    api_key: SecretStr | None = None

    allowed_addresses: str = ""
    mcp_file: Path | None = None
    tools: bool = True
    tools_folder: Folder | None = None
    planner_mode: Literal["hybrid", "llm_first", "llm_only"] = "hybrid"
    planner_max_steps: int = Field(default=4, ge=1, le=20)
    planner_confidence: float = Field(default=0.55, ge=0, le=1)
    confirmation_confidence: float = Field(default=0.72, ge=0, le=1)
    router_provider: RoleProvider = None
    router_model: str | None = None
    router_api_key: SecretStr | None = None
    planner_provider: RoleProvider = None
    planner_model: str | None = None
    planner_api_key: SecretStr | None = None
    confirmation_provider: RoleProvider = None
    confirmation_model: str | None = None
    confirmation_api_key: SecretStr | None = None

    google_client_id: str | None = Field(default=None, validation_alias="GOOGLE_CLIENT_ID")
    google_client_secret: SecretStr | None = Field(
        default=None, validation_alias="GOOGLE_CLIENT_SECRET"
    )
    google_redirect_uri: Annotated[str, AfterValidator(_exact_address)] | None = Field(
        default=None, validation_alias="GOOGLE_REDIRECT_URI"
    )
    google_base_url: Address | None = None
    google_timeout: float = Field(default=20, gt=0, le=300)
    recipient_domains: str = Field(default="", validation_alias="GMAIL_ALLOWED_RECIPIENT_DOMAINS")

    web_search: bool = True
    web_search_provider: Annotated[str, AfterValidator(_search_chain)] = Field(
        default="duckduckgo,mojeek,startpage", validation_alias="WEB_SEARCH_PROVIDER"
    )
    web_search_timeout: float = Field(default=8, gt=0, le=120)
    web_search_retries: int = Field(default=1, ge=0, le=5)
    web_search_results: int = Field(default=5, ge=1, le=20)
    brave_api_key: SecretStr | None = Field(default=None, validation_alias="BRAVE_SEARCH_API_KEY")
    brave_base_url: Address = "https://api.search.brave.com"
    searxng_url: Address | None = Field(default=None, validation_alias="SEARXNG_URL")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        variable = name if name.isupper() else f"CORTEX_{name.upper()}"
        cause = problem["msg"].lower().removeprefix("value error, ")
        raise SetupError(f"Correct or unset {variable}: {cause}.") from None
    except UnicodeDecodeError:
        raise SetupError("The .env file is not UTF-8 text; save it again as UTF-8.") from None
