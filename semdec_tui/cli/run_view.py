"""What `run` prints about its plan and its progress."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from semdec_tui.cli.output import message_console
from semdec_tui.experiment.events import Event, ModelStopped, TrialEnded
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.settings import flat
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.providers.routes import Route
from semdec_tui.runs.forecast import likely_cost, smallest_effects
from semdec_tui.runs.lineup import download_size, whereabouts
from semdec_tui.runs.progress import Progress
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally
from semdec_tui.text import count, one_line

_LOG_SECONDS = 15  # between progress lines, where stderr is no terminal
_CAUSES_SHOWN = 5


def describe_plan(slots: Sequence[Slot], routes: Sequence[Route], folder: Path) -> str:
    stimuli = [slot.prompt.stimulus for slot in slots]
    levels = Counter(stimulus.level for stimulus in stimuli)
    lines = [
        f"{count(len(slots), 'request')}: {count(len({s.origin for s in stimuli}), 'sentence')}, "
        f"{count(len(routes), 'model')}, {count(len({slot.repeat for slot in slots}), 'repeat')}",
        "  by level: " + ", ".join(f"{level}: {n:,}" for level, n in sorted(levels.items())),
        "  conditions: " + ", ".join(dict.fromkeys(s.condition for s in stimuli)),
        "  wordings: " + one_line(", ".join(dict.fromkeys(slot.prompt.wording for slot in slots))),
    ]
    requests = Counter(slot.model.id for slot in slots)
    for route in routes:
        notes = [f"{name}={value}" for name, value in flat(route.model.params).items()]
        if route.local and not route.local.ready:
            notes.append(f"to download: {download_size(route.local)}")
        notes = [f"{count(requests[route.model.id], 'request')} {whereabouts(route)}", *notes]
        lines.append("  " + one_line(f"{route.model.name}: {'; '.join([*notes, route.problem])}"))
    effects = "; ".join(smallest_effects(slots)) or "none, with so few sentences"
    lines += [
        f"  likely cost: {likely_cost(slots, routes, folder)}",
        f"  smallest effect that it can detect: {effects}",
    ]
    return "\n".join(line.removesuffix(";") for line in lines)


def describe_outcome(session: Session) -> str:
    places = list(session.models)
    trials = sorted(session.trials, key=lambda trial: places.index(trial.model.id))
    lines = []
    for key, name in series_names(trial.slot for trial in trials).items():
        own = [trial for trial in trials if trial.slot.series == key]
        conditions = [c for c in Condition if any(t.stimulus.condition is c for t in own)]
        for condition in conditions:
            tally = Tally.of(trial for trial in own if trial.stimulus.condition is condition)
            lines.append(
                f"{name}{f', {condition}' if len(conditions) > 1 else ''}: n {tally.n}, "
                f"{tally.summary}; {tally.unsure} unsure, {tally.no_verdict} with no verdict"
            )
    return "\n".join(lines + describe_causes(trials))


def describe_causes(trials: Sequence[Trial]) -> list[str]:
    causes = Counter(f"{trial.model.name}: {trial.error}" for trial in trials if trial.error)
    return [f"{n} × {one_line(cause)}" for cause, n in causes.most_common(_CAUSES_SHOWN)]


class RunView:
    """Bars on a terminal; a line now and then in a log."""

    def __init__(self, below: Callable[[], Sequence[str]] = tuple) -> None:
        self._below = below  # more lines, such as a hunt's leaders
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
        self._progress.apply(event)
        if isinstance(event, TrialEnded):
            self._lines = self._below()
        if isinstance(event, ModelStopped):
            self.say(f"{event.model_name} is stopped: {event.reason}")
        elif isinstance(event, TrialEnded) and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            for model in () if self._console.is_terminal else self._progress.models.values():
                self.say(f"{model.name}: {self._progress.summary(model)}")

    def step(self, words: str) -> None:
        """Progress that is no trial."""
        self._lines = [one_line(words)]
        if not self._console.is_terminal and time.monotonic() - self._logged > _LOG_SECONDS:
            self._logged = time.monotonic()
            self.say(words)

    def say(self, message: str) -> None:
        self._console.print(one_line(message), soft_wrap=True)

    def _bars(self) -> RenderableType:
        table = Table.grid(padding=(0, 1))
        for model in list(self._progress.models.values()):
            bar = ProgressBar(model.planned, model.ended, width=min(30, self._console.width // 8))
            table.add_row(Text(one_line(model.name, 40)), bar, Text(self._progress.summary(model)))
        return Group(table, *(Text(line, no_wrap=True) for line in self._lines))
