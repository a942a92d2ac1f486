"""The running counts of each model."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len
from textual.binding import Binding

from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.stimulus import Condition
from semdec_tui.experiment.trial import MAX_PANES
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.state.panes import Source
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.scope import Scope, TallyRow, tally_rows
from semdec_tui.terminal.lines import Line, Piece, left, right, width_of
from semdec_tui.terminal.look import LOOKS, SIGNS, verdict_bar
from semdec_tui.tui.widgets.drawn import Drawn, clip, clip_name, joined

_SHORTEST_BAR, _SHORTEST_NAME = 6, 16
# A heading for each verdict, the fullest first, with what it leaves for the lower edge to say.
_HEADINGS = (
    ([f"{LOOKS[each].glyph} {each.named}" for each in Verdict], ""),
    ([each.plain for each in Verdict], "Right=CRtC Confused=NA Fooled=RtS"),
    ([SIGNS[each] for each in Verdict], " ".join(f"{SIGNS[v]} {v.plain}" for v in Verdict)),
)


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
        rows, tall = self.rows, self.app.size.height
        controls = any(row.condition is not Condition.SENTENCE for row in rows)
        if len(rows) > tall // 6 and width >= 76 and not controls:
            half, side = (len(rows) + 1) // 2, (width - 2) // 2
            (start, key), (end, _) = (_table(p, rows, side) for p in (rows[:half], rows[half:]))
            lines = [
                [*first, Piece(" " * (side + 2 - width_of(first))), *second]
                for first, second in zip_longest(start, end, fillvalue=[Piece("")])
            ]
        else:
            lines, key = _table(rows, rows, width)
        room = max(MAX_PANES, tall // 5) + 1
        self.fit_height(min(len(lines), room))
        scopes = [Piece(f" {s} ", "bold tint-accent" if s is self.scope else "dim") for s in Scope]
        below = [
            Piece("↓ more rows" * (len(lines) > room), "dim"),
            *self.caveats,
            Piece(key, "dim"),
        ]
        self.label([Piece("Tally ", "bold text"), *scopes], joined(below, width - 2))
        return lines

    @property
    def caveats(self) -> list[Piece]:
        """What a reader of the counts has to know."""
        kinds = {
            "with no verdict": ("error", sum(row.tally.no_verdict for row in self.rows)),
            "cut off": ("warning", sum(row.tally.cut_off for row in self.rows)),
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


def _table(
    rows: Sequence[TallyRow], every: Sequence[TallyRow], width: int
) -> tuple[list[Line], str]:
    digits = len(str(max((row.tally.n for row in every), default=0)))
    longest = max([12, *(cell_len(row_name(row, every, width)) for row in every)])
    for (headings, key), spare in zip(_HEADINGS, (longest + 12, _SHORTEST_NAME, 0), strict=True):
        sizes = [max(len(title), digits, 2) + 1 + (not key) for title in (*headings, "of")]
        if (rest := width - sum(sizes)) >= spare:
            break
    names = min(longest, max(rest - _SHORTEST_BAR - 2, min(rest, 25)))
    length, roles = rest - names - 2, (*Verdict, "dim")
    header = [Piece(left(clip_name(sole_series(every), names), names), "dim")]
    lines = [header + list(map(Piece, map(right, (*headings, "of"), sizes), roles))]
    for row in rows:
        tally, name = row.tally, clip(row_name(row, every, names), names)
        line = [Piece(left(name, names), "recording" * row.recorded)]
        for number, size in zip((*tally.by_verdict.values(), tally.n), sizes, strict=True):
            line.append(
                Piece(right(str(number) if tally.n else "·", size), "bold" if number else "dim")
            )
        if length >= len(Verdict):
            empty = [Piece("┄" * length, "rule")]
            line += [Piece("  "), *(verdict_bar(tally, length) if tally.n else empty)]
        lines.append(line)
    return lines, key
