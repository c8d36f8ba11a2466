import io
from concurrent.futures import ThreadPoolExecutor

from rich.console import Console

from cortex_cli.terminal import TerminalProgress
from cortex_core.progress import Progress

SHOW_CURSOR = "\x1b[?25h"


def download(done, **more):
    return Progress(label="Downloading [b]Postgres", done=done, total=42_000_000, **more)


def test_a_pipe_gets_a_few_plain_lines_on_stderr(capsys, monkeypatch):
    for forcing in ("FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(forcing, raising=False)
    show = TerminalProgress()

    show(download(0))
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(show, map(download, range(1000))))
    monkeypatch.setattr("cortex_cli.terminal.PLAIN_LINE_SECONDS", 0)
    show(download(21_000_000))
    show(download(42_000_000, finished=True))

    captured = capsys.readouterr()
    assert captured.out == ""
    assert captured.err.splitlines() == [
        "Downloading [b]Postgres: 42.0 MB",
        "Downloading [b]Postgres: 21.0 MB of 42.0 MB",
        "Downloading [b]Postgres: done",
    ]


async def test_a_terminal_gets_a_bar_and_its_cursor_back_after_a_failure(eventually):
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, width=100, _environ={"TERM": "xterm"})

    with TerminalProgress(console) as show:
        show(download(21_000_000))
        await eventually(lambda: "21.0 MB of 42.0 MB" in screen.getvalue())
        assert SHOW_CURSOR not in screen.getvalue()

    assert "Downloading [b]Postgres" in screen.getvalue()
    assert SHOW_CURSOR in screen.getvalue()
