"""The running counts of each model."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from textual.binding import Binding

from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.state.workspace import Source, Workspace
from semdec_tui.stats.scope import Scope, TallyRow, tally_rows
from semdec_tui.terminal.bars import verdict_bar, verdict_legend
from semdec_tui.terminal.lines import Line, Piece, left, right, width_of
from semdec_tui.tui.widgets.drawn import Drawn, clip, clip_name, joined

_COLUMNS = {"n": "text", "RtC": "RtC", "CRtC": "CRtC", "NA": "NA", "RtS": "RtS", "none": "error"}
_SHORTEST_BAR = 6
_LEGEND = 36


class TallyView(Drawn, can_focus=True):
    BINDINGS = [Binding("up", "move(-1)", show=False), Binding("down", "move(1)", show=False)]

    def __init__(self) -> None:
        super().__init__()
        self.scope = Scope.SENTENCE
        self.rows: list[TallyRow] = []
        self.selection = False
        self.whole = False  # count all of a recording, and not only what has played
        self._counted: object = None

    def show(self, workspace: Workspace, source: Source) -> None:
        slots, live = [pane.slot for pane in source.panes], source is workspace.live
        state = source.rounds.revision, source.stimulus, self.scope, [slot.id for slot in slots]
        if (state, live, len(workspace.live.fallbacks)) == self._counted:
            return
        self._counted = state, live, len(workspace.live.fallbacks)
        self.selection = source.file.session.kind is Kind.SELECTION
        trials = source.file.session.trials if self.whole and not live else source.rounds.trials
        self.rows = tally_rows(trials, slots, source.stimulus, self.scope)
        if live:
            recorded = tally_rows(workspace.recorded_trials, [], source.stimulus, self.scope)
            self.rows += [row._replace(recorded=True) for row in recorded]
            playing = workspace.recording and workspace.recording.file.session
            self.selection = bool(recorded and playing and playing.kind is Kind.SELECTION)
        self.redraw()

    def on_click(self) -> None:
        self.scope = self.scope.next

    def draw(self, width: int, height: int) -> list[Line]:
        rows, room = self.rows, max(2, self.app.size.height // 6)
        controls = any(row.condition is not Condition.SENTENCE for row in rows)
        if len(rows) > room and width >= 76 and not controls:
            half, side = (len(rows) + 1) // 2, (width - 2) // 2
            halves = [_table(part, rows, side) for part in (rows[:half], rows[half:])]
            lines = [
                [*first, Piece(" " * (side + 2 - width_of(first))), *second]
                for first, second in zip_longest(*halves, fillvalue=[Piece("")])
            ]
        else:
            lines = _table(rows, rows, width)
        self.fit_height(min(len(lines), room + 1))
        scopes = [Piece(f" {s} ", "bold tint-accent" if s is self.scope else "dim") for s in Scope]
        more = Piece("↓ more rows" if len(lines) > room + 1 else "", "dim")
        self.label(
            [Piece("Tally ", "bold text"), *scopes], joined([*self.caveats, more], width - 2)
        )
        return lines

    @property
    def caveats(self) -> list[Piece]:
        """What a reader of the counts has to know."""
        kinds = {
            "with no verdict": ("error", sum(row.tally.no_verdict for row in self.rows)),
            "unsure": ("warning", sum(row.tally.unsure for row in self.rows)),
            "overruled": ("dim", sum(row.tally.overruled for row in self.rows)),
        }
        return [
            Piece("a selection, not a sample" if self.selection else "", "bold recording"),
            *(Piece(f"{n:,} {words}", role) for words, (role, n) in kinds.items() if n),
        ]


def sole_series(rows: Sequence[TallyRow]) -> str:
    """The one model whose conditions these rows are, if that is what they are."""
    controls = any(row.condition is not Condition.SENTENCE for row in rows)
    return rows[0].series if controls and len({row.series for row in rows}) == 1 else ""


def row_name(row: TallyRow, rows: Sequence[TallyRow], width: int) -> str:
    if row.recorded:
        return f"recorded: {row_name(row._replace(recorded=False), rows, max(4, width - 10))}"
    if sole_series(rows):
        return row.condition.value
    if all(each.condition is Condition.SENTENCE for each in rows):
        return clip_name(row.series, width)
    return f"{clip_name(row.series, max(4, width - 10))} {row.condition}"


def _table(rows: Sequence[TallyRow], every: Sequence[TallyRow], width: int) -> list[Line]:
    tallies = [row.tally for row in every]
    digits = len(str(max((max(t.n, t.no_verdict) for t in tallies), default=0)))
    titles = list(_COLUMNS)[: None if any(t.no_verdict for t in tallies) else -1]
    sizes = [max(len(title), digits, 2) + 1 for title in titles]
    longest = max((cell_len(row_name(row, every, width)) for row in every), default=0)
    names = min(max(longest, 12), max(10, width - sum(sizes) - _SHORTEST_BAR - 2), width // 2)
    length = width - names - sum(sizes) - 2
    header = [Piece(left(clip_name(sole_series(every), names), names), "dim")]
    header += [Piece(right(t, size), _COLUMNS[t]) for t, size in zip(titles, sizes, strict=True)]
    lines = [header + ([Piece("  "), *verdict_legend(length)] if length >= _LEGEND else [])]
    for row in rows:
        tally = row.tally
        numbers = tally.n, tally.rtc, tally.crtc, tally.na, tally.rts, tally.no_verdict
        line = [
            Piece(left(clip(row_name(row, every, names), names), names), "recording" * row.recorded)
        ]
        for number, size in zip(numbers, sizes, strict=False):
            shown = str(number) if tally.n or number else "·"
            line.append(Piece(right(shown, size), "bold" if number else "dim"))
        if length >= len(tally.by_verdict):
            empty = [Piece("┄" * length, "rule")]
            line += [Piece("  "), *(verdict_bar(tally, length) if tally.n else empty)]
        lines.append(line)
    return lines
