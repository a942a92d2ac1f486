"""A run as a grid of models by levels, or what another kind of study has found."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.reports.lines.table import bare_table_lines
from semdec_tui.reports.report import ReportTable
from semdec_tui.state.live import LiveSession
from semdec_tui.state.panes import Pane, Rounds, Source
from semdec_tui.stats.series import series_names
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.terminal.look import verdict_legend
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import ClosesOnce
from semdec_tui.tui.dialogs.jobs import STUDY_FORMS
from semdec_tui.tui.widgets.bars import KeyBar, TopBar
from semdec_tui.tui.widgets.drawn import Drawn, centred, clip, clip_name
from semdec_tui.tui.widgets.study_views import study_view
from semdec_tui.tui.widgets.tally_tables import counted_bar, level_table

_REFRESH_SECONDS = 0.5
_KEY = "RtC counts Right and Wrong together, with the Right ones in brackets."


class GridView(Drawn, can_focus=True):
    BINDINGS = [Binding("up", "move(-1)", show=False), Binding("down", "move(1)", show=False)]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source

    def draw(self, width: int, height: int) -> list[Line]:
        source = self._source
        session, trials = source.session, source.rounds.trials
        ended = not source.running and len(trials) >= len(session.trials)
        if view := study_view(session.study, trials, width, height, ended):
            sent = Piece(f"{len(trials):,} of up to {count(view.requests, 'request')}", "dim")
            self.label([Piece(view.title, "bold text")], [sent])
            return view.lines
        self.label([Piece("Models by levels", "bold text")], [])
        if not source.rounds:
            return centred(
                [[Piece("Nothing has run yet: enter runs the preset.", "dim")]], width, height
            )
        lines = bare_table_lines(_grid(source.rounds, width), width)
        lines += [[], verdict_legend(0), [Piece(_KEY, "dim")]]
        if isinstance(source, LiveSession):
            progress = source.progress
            for model in progress.models.values():
                said = f"{clip_name(model.name, 24)}: {progress.summary(model)} {model.stopped}"
                lines.append([Piece(clip(said, width), "error" if model.stopped else "dim")])
        # Short of room, the blank lines go first.
        return lines if len(lines) <= height else [line for line in lines if line]


def _grid(rounds: Rounds, width: int) -> ReportTable:
    """For each model and condition, a bar at each level, which grows as its trials end."""
    panes = [pane for round_ in rounds for pane in round_]
    names = series_names(pane.slot for pane in panes)
    rows: dict[str, list[Pane]] = {}
    for pane in panes:
        name, condition = names[pane.slot.series], pane.slot.prompt.stimulus.condition
        if condition is not Condition.SENTENCE:
            name += f", {condition}"
        rows.setdefault(name, []).append(pane)
    levels = {level: f"level {level}" for level in LEVELS if _at(level, panes)}
    models = []
    for name, own in rows.items():
        cells = {level: _at(level, own) for level in levels}
        bars = {lv: counted_bar(_tally(cell), len(cell)) for lv, cell in cells.items() if cell}
        models.append((f"{clip_name(name, width // 2)} · {_progress(own)}", bars))
    return level_table(levels, models)


def _at(level: str, panes: Sequence[Pane]) -> list[Pane]:
    return [pane for pane in panes if pane.slot.prompt.stimulus.level == level]


def _tally(panes: Sequence[Pane]) -> Tally:
    return Tally.of(pane.trial for pane in panes if pane.trial and pane.settled)


def _progress(panes: Sequence[Pane]) -> str:
    tally = _tally(panes)
    ended = f"{tally.n + tally.no_verdict:,}/{len(panes):,}"
    return f"{ended}, {tally.no_verdict:,} with no verdict" if tally.no_verdict else ended


class GridScreen(ClosesOnce[None]):
    BINDINGS = [
        Binding("escape", "dismiss", "Back"),
        Binding("enter", "app.run_many(True)", "Run the preset", tooltip="Run the whole preset"),
        *(
            Binding(kind[0], f"app.study('{kind}')", kind.title(), tooltip=form.summary)
            for kind, form in STUDY_FORMS.items()
        ),
        Binding("s", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
    ]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._top_bar, self._grid = TopBar(), GridView(source)

    def compose(self) -> ComposeResult:
        keys = KeyBar("escape", "enter", *(kind[0] for kind in STUDY_FORMS), "s", "f2", "f4")
        yield from (self._top_bar, self._grid, keys)

    def on_mount(self) -> None:
        self._show()
        self.set_interval(_REFRESH_SECONDS, self._show)

    def _show(self) -> None:
        source, session = self._source, self._source.session
        if not source.is_live and session.study.chooses_trials:
            source.tick()
        self._top_bar.show(source)
        self._grid.redraw_for(source.rounds.revision, source.running)
