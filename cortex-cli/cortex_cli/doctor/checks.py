"""Runs every check that can run, whatever the earlier ones found."""

import os
from collections.abc import Callable

from cortex_cli.admin import existing_database
from cortex_cli.doctor.database import check_database
from cortex_cli.doctor.findings import Finding
from cortex_cli.doctor.machine import check_machine
from cortex_cli.doctor.services import check_services
from cortex_cli.home import kept_secret
from cortex_core.db.connection import connected, plain_errors
from cortex_core.db.migrate import applied
from cortex_core.errors import CortexError
from cortex_core.keys import Keys
from cortex_core.providers import repository
from cortex_core.providers.models import ProviderChoice
from cortex_core.settings import Settings, load_settings


async def examine(say: Callable[[str], None]) -> bool:
    """Returns whether nothing failed. A warning is no failure."""
    findings: list[Finding] = []

    def report(finding: Finding) -> None:
        findings.append(finding)
        say(str(finding))

    try:
        settings = load_settings()
    except CortexError as error:
        report(Finding("FAIL", "Settings", str(error)))
        return False
    for finding in check_machine(settings):
        report(finding)
    try:
        saved = await _examine_database(settings, report)
    except CortexError as error:
        report(Finding("FAIL", "Database", str(error)))
        saved = None
    async for finding in check_services(settings, saved):
        report(finding)
    return all(finding.level != "FAIL" for finding in findings)


async def _examine_database(
    settings: Settings, report: Callable[[Finding], None]
) -> ProviderChoice | None:
    """Returns the provider that was chosen on the settings page."""
    if not (settings.database_url or os.access(settings.home / "postgres", os.F_OK)):
        report(Finding("ok", "Database", "The first start will create the embedded one."))
        return None
    secret = settings.secret.get_secret_value() if settings.secret else kept_secret(settings.home)
    keys = Keys(secret or "")  # Without a secret it unlocks nothing.
    async with existing_database(settings) as url, connected(url) as conn:
        with plain_errors("The checks stopped"):
            async for finding in check_database(conn, url, keys):
                report(finding)
            return await repository.load_default(conn, keys) if await applied(conn) else None
