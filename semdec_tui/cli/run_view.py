"""What a command shows while its job runs."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from semdec_tui.cli.output import message_console
from semdec_tui.experiment.events import (
    Event,
    ModelStopped,
    Note,
    Progressed,
    TextArrived,
    TrialEnded,
)
from semdec_tui.runs.progress import Progress
from semdec_tui.text import one_line

_LOG_SECONDS = 15  # between progress lines, where stderr is no terminal


class RunView:
    """Bars on a terminal; a line now and then in a log."""

    def __init__(self, below: Callable[[], Sequence[str]]) -> None:
        self._below = below  # the job's own lines
        self._lines: Sequence[str] = ()
        self._progress = Progress()
        self._console = message_console()
        self._logged = time.monotonic()

    @contextmanager
    def showing(self) -> Iterator[None]:
        with Live(
            console=self._console,
            get_renderable=self._bars,
            auto_refresh=self._console.is_terminal,
            redirect_stdout=False,
            redirect_stderr=False,
        ):
            yield
        if not self._console.is_terminal:  # where Live leaves its last line open
            self._console.line()

    def apply(self, event: Event) -> None:
        if isinstance(event, TextArrived):  # nearly every event is, and a command shows none
            return
        self._progress.apply(event)
        match event:
            case Note(text):
                self.say(text)
            case ModelStopped(name, reason):
                self.say(f"{name} is stopped: {reason}")
            case Progressed(done, total, verb):
                self._lines = [f"{done:,} of {total:,} {verb}"]
                self._log(self._lines)
            case TrialEnded():
                self._lines, progress = self._below(), self._progress
                self._log(f"{m.name}: {progress.summary(m)}" for m in progress.models.values())

    def _log(self, lines: Iterable[str]) -> None:
        if not self._console.is_terminal and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            for line in lines:
                self.say(line)

    def say(self, message: str) -> None:
        self._console.print(one_line(message), soft_wrap=True)

    def _bars(self) -> RenderableType:
        table = Table.grid(padding=(0, 1))
        for model in list(self._progress.models.values()):
            bar = ProgressBar(model.planned, model.ended, width=min(30, self._console.width // 8))
            table.add_row(Text(one_line(model.name, 40)), bar, Text(self._progress.summary(model)))
        return Group(table, *(Text(line, no_wrap=True) for line in self._lines))
