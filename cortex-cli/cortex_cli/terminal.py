"""Progress on stderr: bars on a terminal, and an occasional line in a pipe or a log."""

import atexit
import threading
import time

from rich import filesize
from rich import progress as bars
from rich.console import Console
from rich.text import Text

from cortex_core.progress import Progress

PLAIN_LINE_SECONDS = 10.0


class TerminalProgress:
    """An `OnProgress` for any thread.

    A step that fails never reports itself finished, so `close` (or leaving a `with` block, or
    the end of the process) takes down whatever is still shown.
    """

    def __init__(self, console: Console | None = None) -> None:
        console = console or Console(stderr=True)
        self._lock = threading.Lock()
        self._display = _Bars(console) if console.is_interactive else _Lines(console)
        atexit.register(self.close)

    def __call__(self, progress: Progress) -> None:
        with self._lock:
            self._display.show(progress)

    def close(self) -> None:
        with self._lock:
            self._display.clear()

    def __enter__(self) -> "TerminalProgress":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Lines:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._printed_at: dict[str, float] = {}

    def show(self, progress: Progress) -> None:
        last = self._printed_at.get(progress.label)
        if progress.finished:
            self._printed_at.pop(progress.label, None)
            if progress.total and last is not None:
                self._console.out(f"{progress.label}: done", highlight=False)
        elif last is None or time.monotonic() - last >= PLAIN_LINE_SECONDS:
            self._printed_at[progress.label] = time.monotonic()
            amount = _amount(progress)
            self._console.out(progress.label + (amount and f": {amount}"), highlight=False)

    def clear(self) -> None:
        self._printed_at.clear()


class _Bars:
    def __init__(self, console: Console) -> None:
        self._tasks: dict[str, bars.TaskID] = {}
        self._bars = bars.Progress(
            bars.SpinnerColumn(),
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(bar_width=24),
            bars.TextColumn("{task.fields[amount]}", style="progress.download"),
            _TimeLeft(compact=True),
            console=console,
            transient=True,
            redirect_stdout=False,  # What a command prints there is its result.
        )

    def show(self, progress: Progress) -> None:
        task = self._tasks.get(progress.label)
        if progress.finished:
            if task is not None:
                self._remove(progress.label)
            return
        if task is None:
            task = self._bars.add_task(progress.label, total=progress.total, amount="")
            self._tasks[progress.label] = task
            self._bars.start()
        self._bars.update(
            task, completed=progress.done, total=progress.total, amount=_amount(progress)
        )

    def clear(self) -> None:
        for label in list(self._tasks):
            self._remove(label)

    def _remove(self, label: str) -> None:
        self._bars.remove_task(self._tasks.pop(label))
        if not self._tasks:
            self._bars.stop()  # Gives the cursor back, and ends the drawing thread.


class _TimeLeft(bars.TimeRemainingColumn):
    def render(self, task: bars.Task) -> Text:
        return Text() if task.time_remaining is None else super().render(task)


def _amount(progress: Progress) -> str:
    done = filesize.decimal(progress.done)
    if not progress.total:
        return done if progress.done else ""
    total = filesize.decimal(progress.total)
    return f"{done} of {total}" if progress.done else total
