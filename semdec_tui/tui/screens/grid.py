"""A run as a grid of models by levels, a hunt as a leaderboard, or a ladder as curves."""

from textual.app import ComposeResult
from textual.binding import Binding

from semdec_tui.experiment.stimulus import LEVELS, Condition
from semdec_tui.state.live import LiveSession
from semdec_tui.state.panes import Pane, Rounds, Source
from semdec_tui.state.recording import Recording
from semdec_tui.stats.series import series_names
from semdec_tui.stats.standings import Standings
from semdec_tui.stats.tally import Tally
from semdec_tui.terminal.lines import Line, Piece, left
from semdec_tui.terminal.look import verdict_bar, verdict_legend
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import ClosesOnce
from semdec_tui.tui.dialogs.help import SEARCHES
from semdec_tui.tui.widgets.bars import KeyBar, TopBar
from semdec_tui.tui.widgets.curves import curves
from semdec_tui.tui.widgets.drawn import Drawn, centred, clip, clip_name, joined
from semdec_tui.tui.widgets.leaderboard import leaderboard

GridRow = dict[str, tuple[int, Tally]]  # by level: the trials planned, and those that have ended


def level_grid(rounds: Rounds) -> tuple[list[str], dict[tuple[str, Condition], GridRow]]:
    """The levels that are planned and, for each series and condition, a cell at each."""
    panes = list(rounds.panes.values())
    names = series_names(pane.slot for pane in panes)
    groups: dict[tuple[str, Condition], dict[str, list[Pane]]] = {}
    for pane in panes:
        prompt = pane.slot.prompt
        row = names[pane.slot.series], prompt.stimulus.condition
        groups.setdefault(row, {}).setdefault(prompt.stimulus.level, []).append(pane)
    rows = {
        row: {
            level: (len(cell), Tally.of(pane.trial for pane in cell if pane.trial and pane.settled))
            for level, cell in cells.items()
        }
        for row, cells in groups.items()
    }
    return [level for level in LEVELS if any(level in row for row in rows.values())], rows


_REFRESH_SECONDS = 0.5


class GridView(Drawn, can_focus=True):
    BINDINGS = [Binding("up", "move(-1)", show=False), Binding("down", "move(1)", show=False)]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source

    def draw(self, width: int, height: int) -> list[Line]:
        source = self._source
        session, trials = source.file.session, source.rounds.trials
        if hunt := session.hunt:
            sent = Piece(f"{len(trials):,} of up to {count(hunt.requests, 'request')}", "dim")
            self.label([Piece(f"A hunt on {clip_name(hunt.model.name, 50)}", "bold text")], [sent])
            return leaderboard(Standings.of(hunt, trials), width)
        if ladder := session.ladder:
            most = count(ladder.requests * len(ladder.models), "request")
            sent = Piece(f"{len(trials):,} of up to {most}", "dim")
            self.label([Piece("Right answers against length", "bold text")], [sent])
            going = isinstance(source, LiveSession) and source.running
            ended = not going and len(trials) >= len(session.attempts)
            return curves(ladder, trials, width, height, ended)
        levels, rows = level_grid(self._source.rounds)
        self.label([Piece("Models by levels", "bold text")], [])
        if not rows:
            return centred(
                [[Piece("Nothing has run yet: enter runs the preset.", "dim")]], width, height
            )
        size = width // len(levels)
        lines = [[Piece(left(f"level {level}", size), "bold") for level in levels]]
        for (name, condition), cells in rows.items():
            control = "" if condition is Condition.SENTENCE else condition.value
            title = [Piece(clip_name(name, width // 2), "bold accent"), Piece(control, "warning")]
            drawn = [_cell(*cells.get(level, (0, Tally())), size) for level in levels]
            lines += [[], joined(title, width)]
            lines += [[span for cell in drawn for span in cell[row]] for row in range(3)]
        lines += [[], verdict_legend(0), [Piece("✓ Right  ✗ Fooled  ! no verdict", "dim")]]
        if isinstance(self._source, LiveSession):
            progress = self._source.progress
            for model in progress.models.values():
                said = f"{clip_name(model.name, 24)}: {progress.summary(model)} {model.stopped}"
                lines.append([Piece(clip(said, width), "error" if model.stopped else "dim")])
        # Short of room, the blank lines go first.
        return lines if len(lines) <= height else [line for line in lines if line]


def _cell(planned: int, tally: Tally, size: int) -> list[Line]:
    """A bar that grows as trials end, over their counts."""
    if not planned:
        return [[Piece(" " * size)]] * 3
    length, ended = size - 2, tally.n + tally.no_verdict
    occurred = sum(map(bool, tally.by_verdict.values()))
    filled = max(occurred, length * tally.n // planned)
    bar = verdict_bar(tally, filled) if tally.n else []
    counts = clip(f"✓ {tally.crtc}  ✗ {tally.rts}" if tally.n else "", size - 1)
    done = clip(f"{ended}/{planned}" + f"  ! {tally.no_verdict}" * bool(tally.no_verdict), size - 1)
    return [
        [*bar, Piece(left("┄" * (length - filled), size - filled), "rule")],
        [Piece(left(counts, size))],
        [Piece(left(done, size), "error" if tally.no_verdict else "dim")],
    ]


class GridScreen(ClosesOnce[None]):
    BINDINGS = [
        Binding("escape", "dismiss", "Back"),
        Binding("enter", "app.run_many(True)", "Run the preset", tooltip="Run the whole preset"),
        *(Binding(k[0], f"app.search('{k}')", k.title(), tooltip=v) for k, v in SEARCHES.items()),
        Binding("s", "app.stop", "Stop", tooltip="Stop the run, and close its requests"),
    ]

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._top_bar, self._grid = TopBar(), GridView(source)

    def compose(self) -> ComposeResult:
        yield from (self._top_bar, self._grid, KeyBar("escape", "enter", "h", "l", "s", "f2", "f4"))

    def on_mount(self) -> None:
        self._show()
        self.set_interval(_REFRESH_SECONDS, self._show)

    def _show(self) -> None:
        source, session = self._source, self._source.file.session
        if isinstance(source, Recording) and (session.hunt or session.ladder):
            source.tick()
        self._top_bar.show(source)
        self._grid.redraw_for(source.rounds.revision, getattr(source, "running", False))
