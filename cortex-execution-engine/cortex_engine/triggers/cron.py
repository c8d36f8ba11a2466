"""When a schedule fires. Across a change of the clocks it keeps to Debian cron's rules."""

from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from cortex_core.errors import InvalidRequest
from cortex_engine.triggers.models import Schedule

NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
EXAMPLE = "Give minute, hour, day, month and weekday, such as “30 7 * * 1-5”."


def next_times(schedule: Schedule, after: datetime, count: int) -> list[datetime]:
    if times := list(islice(_times(schedule, after), count)):
        return times
    raise InvalidRequest(f"“{schedule.cron}” never comes. {EXAMPLE}")


def in_words(schedule: Schedule, now: datetime) -> str:
    return _times(schedule, now).explain()


def _times(schedule: Schedule, after: datetime) -> CronSim:
    cron = NICKNAMES.get(schedule.cron.strip().lower(), schedule.cron)
    if len(cron.split()) != 5:
        raise InvalidRequest(f"A schedule has five fields. {EXAMPLE}")
    try:
        return CronSim(cron, after.astimezone(ZoneInfo(schedule.time_zone or "UTC")))
    except (CronSimError, ValueError) as error:
        raise InvalidRequest(f"“{cron}” is no schedule ({error}). {EXAMPLE}") from None
