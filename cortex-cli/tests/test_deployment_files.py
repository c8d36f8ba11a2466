"""The deployment files name commands, settings, ports and paths that exist."""

import json
import os
import re
import tomllib
from fnmatch import fnmatch
from pathlib import Path

import httpx
import pytest
import typer
import yaml
from starlette.responses import PlainTextResponse

from cortex_api.http.edge import at_the_edge
from cortex_api.http.frontend import PAGE_HEADERS
from cortex_cli.main import app
from cortex_core.providers.choices import choice_in, provider_for
from cortex_core.settings import Settings

ROOT = Path(__file__).parents[2]
FROM_THE_HOST = {
    "DATABASE_URL": "postgresql://me:pw@/cortex?host=/cloudsql/project:region:cortex",
    "CORTEX_SECRET": "generated",
    "CORTEX_PUBLIC_URL": "https://cortex.example",
}


def read(name):
    text = (ROOT / name).read_text().replace("${PUBLIC_URL}", FROM_THE_HOST["CORTEX_PUBLIC_URL"])
    return yaml.safe_load(re.sub(r"(?<!\$)\$\{\w+:-([^}]*)\}", r"\1", text))


def port_of(command):
    """Parses it as `cortex` would."""
    program, name, *arguments = command
    given = typer.main.get_command(app).commands[name].make_context(name, arguments).params
    assert (program, given["host"]) == ("cortex", "0.0.0.0")
    return given["port"]


@pytest.fixture
def settings_from(monkeypatch):
    def load(environment):
        fields = Settings.model_fields.items()
        known = {field.validation_alias or f"CORTEX_{name.upper()}" for name, field in fields}
        assert environment.keys() <= known
        monkeypatch.setattr(os, "environ", environment)
        return Settings(_env_file=None)

    return load


def test_the_image_holds_every_package_and_does_not_run_as_root():
    lines = dict(re.findall(r"(?m)^([A-Z]+) (.*)", (ROOT / "Dockerfile").read_text()))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    let_in = re.findall(r"(?m)^!(.*)", (ROOT / ".dockerignore").read_text())

    assert int(lines["USER"]) > 0
    assert port_of(json.loads(lines["CMD"])) == int(lines["EXPOSE"])
    for needed in (*packages, project["project"]["readme"], "requirements.txt", "NOTICES.md"):
        assert any(fnmatch(needed, pattern) for pattern in let_in), needed


async def test_the_composed_services_find_each_other(settings_from, visitor):
    services = read("docker-compose.yml")["services"]
    ports = {it: port_of(services[it]["command"]) for it in ("api", "worker", "memory", "model")}

    for name, port in ports.items():
        settings = settings_from(services[name]["environment"])
        assert services[name]["command"][1] == name
        assert settings.memory_url == (f"http://memory:{ports['memory']}",)
        assert settings.local_model_url == f"http://model:{ports['model']}"
        (path,) = re.findall(rf':{port}(/[^"]*)', services[name]["healthcheck"]["test"][-1])
        assert (await visitor.get(path)).json() == {"status": "ok"}
    assert services["api"]["ports"][0].endswith(f":{ports['api']}")


async def test_cloud_run_and_render_give_cortex_what_it_needs(settings_from, visitor):
    (run,) = read("deploy/cloud-run.yaml")["spec"]["template"]["spec"]["containers"]
    (render,) = read("deploy/render.yaml")["services"]
    probes = [run[probe]["httpGet"]["path"] for probe in ("startupProbe", "livenessProbe")]

    assert port_of(run["command"] + run["args"]) == run["ports"][0]["containerPort"]
    assert port_of(render["dockerCommand"].split()) == 10_000
    for variables, key in ((run["env"], "name"), (render["envVars"], "key")):
        given = {it[key]: it.get("value") or FROM_THE_HOST[it[key]] for it in variables}
        settings = settings_from(given)
        assert None not in (settings.database_url, settings.secret, settings.public_url)
    for path in (*probes, render["healthCheckPath"]):
        assert (await visitor.get(path)).json() == {"status": "ok"}


async def test_on_render_a_caller_is_known_by_their_own_address(settings_from):
    (render,) = read("deploy/render.yaml")["services"]
    settings = settings_from({it["key"]: it["value"] for it in render["envVars"] if "value" in it})

    async def caller(scope, receive, send):
        await PlainTextResponse(scope["client"][0])(scope, receive, send)

    # What the caller claimed, their address, Cloudflare's, and Render's.
    chain = {"X-Forwarded-For": "192.0.2.2,198.51.100.7, 172.71.95.118, 10.19.64.237"}
    transport = httpx.ASGITransport(at_the_edge(caller, settings), client=("10.1.1.1", 1))
    async with httpx.AsyncClient(transport=transport) as http:
        assert (await http.get("http://cortex/", headers=chain)).text == "198.51.100.7"


@pytest.mark.parametrize(
    ("given", "reached"),
    [
        ("localhost", "host.docker.internal"),
        ("[::1]", "host.docker.internal"),
        ("ollama", "ollama"),
    ],
)
def test_under_compose_a_model_server_at_localhost_is_the_hosts(settings_from, given, reached):
    services = read("docker-compose.yml")["services"]

    for service in (services[name] for name in ("api", "worker", "memory")):
        address = {"CORTEX_LLM_BASE_URL": f"http://{given}:11434/v1"}
        settings = settings_from(service["environment"] | address)
        provider = provider_for(choice_in(settings), "environment", settings)
        assert provider.base_url == f"http://{reached}:11434/v1"
        assert f"{settings.model_host}:host-gateway" in service["extra_hosts"]


def test_vercel_guards_the_pages_as_cortex_does():
    headers = {it["key"]: it["value"] for it in read("deploy/vercel.json")["headers"][0]["headers"]}

    assert headers["Content-Security-Policy"] == PAGE_HEADERS["Content-Security-Policy"]


def test_a_backup_made_as_the_docs_say_stays_out_of_git_and_of_cloud_builds():
    """It holds the secret, and `gcloud builds submit` uploads all that .gitignore lets through."""
    names = re.findall(r"^cortex backup (\S+)", (ROOT / "docs/backup.md").read_text(), re.M)
    ignored = (ROOT / ".gitignore").read_text().split()

    assert names
    assert all(any(fnmatch(name, pattern) for pattern in ignored) for name in names)
