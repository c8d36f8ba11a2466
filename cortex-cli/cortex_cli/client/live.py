"""A run's progress on standard error: a line for each node on a terminal, and little in a pipe."""

from dataclasses import dataclass

from rich.console import Console, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from cortex_cli.client.output import harmless, note
from cortex_core.text import counted
from cortex_sdk import Event

MOST_LINES = 15
MARKS = {
    "done": ("✓", "green"),
    "failed": ("✗", "red"),
    "skipped": ("–", "dim"),
    "asking": ("?", "yellow"),
}
# Each event's state, and its field that is worth showing.
STATES = {
    "AGENT_ACTIVATED": ("working", None),
    "AGENT_WAITING": ("working", "message"),
    "AGENT_COMPLETE": ("done", "output"),
    "NODE_COMPLETE": ("done", "output"),
    "AGENT_ERROR": ("failed", "message"),
    "AGENT_SKIPPED": ("skipped", "reason"),
    "BRANCH_TAKEN": ("done", "case"),
    "TOOL_CALL": ("working", "tool"),
    "TOOL_RESULT": ("done", "summary"),
    "APPROVAL_REQUESTED": ("asking", None),
    "APPROVAL_DECIDED": ("done", None),
    "PIPELINE_STARTED": ("working", None),
    "PIPELINE_COMPLETE": ("done", "message"),
}
WORTH_A_LOG_LINE = ("AGENT_ERROR", "NODE_NOTICE", "MEMORY_WRITE_FAILED")


@dataclass
class Line:
    state: str = "working"
    text: str = ""
    streaming: bool = False
    read: int = 0
    written: int = 0


class RunDisplay:
    def __init__(self, names: dict[str, str]) -> None:
        self._names = names
        self._lines: dict[str, Line] = {}
        self._spinner = Spinner("dots", style="magenta")
        self._console = Console(stderr=True)
        self._live: Live | None = None

    def take(self, event: Event) -> None:
        if event.path is None or event.type == "OUTPUT_REACHED":
            return
        if event.type in WORTH_A_LOG_LINE and not (
            event.type in STATES and self._console.is_interactive
        ):
            self.pause()
            note(f"{self._name(event.path)}: {event['message']}")
        line = self._lines.setdefault(event.path, Line())
        if event.type == "AGENT_THINKING":
            line.text = (line.text * line.streaming + event["text"])[-300:]
            line.state, line.streaming = "working", True
        elif event.type == "MEMORY_READ":
            line.read = len(event["memories"])
        elif event.type == "MEMORY_WRITE":
            line.written += 1
        elif event.type in STATES:
            line.state, field = STATES[event.type]
            line.text, line.streaming = event[field][:300] if field else "", False
        if self._live is None and self._console.is_interactive:
            self._live = Live(
                console=self._console, get_renderable=self._drawn, redirect_stdout=False
            )
            self._live.start()

    def pause(self) -> None:
        """Leave what is shown standing. The next event draws below it."""
        if self._live:
            self._live.stop()
            self._live = None
            self._lines = {path: it for path, it in self._lines.items() if it.state == "working"}

    def _name(self, path: str) -> str:
        return self._names.get(path, path)

    def _drawn(self) -> RenderableType:
        table = Table.grid(padding=(0, 1), expand=True)
        for ratio in (None, None, 1, None):
            table.add_column(no_wrap=True, ratio=ratio)
        for path, line in list(self._lines.items())[-MOST_LINES:]:
            text = " ".join(harmless(line.text).split())
            if line.streaming:  # Its end is what moves.
                text = text[-max(self._console.width - 45, 20) :]
            memory = [f"read {line.read}"] * bool(line.read) + [f"wrote {line.written}"] * bool(
                line.written
            )
            table.add_row(
                Text(*MARKS[line.state]) if line.state in MARKS else self._spinner,
                Text(harmless(self._name(path))[:24], "bold"),
                Text(text, "red" if line.state == "failed" else "dim", overflow="ellipsis"),
                Text(", ".join(memory), "cyan"),
            )
        return table


def summary_line(summary: dict[str, int]) -> str:
    parts = [
        counted(summary["agents_run"], "agent"),
        f"{counted(summary['memories_read'], 'memory', 'memories')} read",
        f"{summary['memories_written']} written",
        *[counted(summary["conflicts"], "conflict")] * bool(summary["conflicts"]),
        counted(summary["tokens"], "token"),
        f"{summary['duration_ms'] / 1000:.1f} s",
    ]
    return " · ".join(parts)
