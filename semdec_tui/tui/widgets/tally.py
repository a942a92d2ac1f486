"""The running counts of each model."""

from textual.binding import Binding

from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.trial import MAX_PANES, Trial
from semdec_tui.state.panes import Source
from semdec_tui.state.workspace import Workspace
from semdec_tui.stats.scope import Scope, TallyRow, tally_rows
from semdec_tui.terminal.lines import Line, Piece
from semdec_tui.tui.widgets.drawn import Drawn, joined


class TallyView(Drawn, can_focus=True):
    BINDINGS = [Binding("up", "move(-1)", show=False), Binding("down", "move(1)", show=False)]

    def __init__(self) -> None:
        super().__init__()
        self.scope = Scope.SENTENCE
        self.rows: list[TallyRow] = []
        self.selection = False
        self._has_run = False
        self._follow_ups: list[Trial] = []
        self._counted: object = None

    def show(self, workspace: Workspace, source: Source) -> None:
        slots, stimulus = [pane.slot for pane in source.panes], source.stimulus
        shown = [slot.id for slot in slots], len(workspace.live.fallbacks)
        state = source, source.rounds.revision, stimulus, self.scope, shown
        if state == self._counted:
            return
        self._counted, self._has_run = state, bool(slots and source.rounds)
        self.selection = source.session.kind is Kind.SELECTION
        self.rows = tally_rows(source.rounds.trials, slots, stimulus, self.scope)
        follow_ups = source.rounds.follow_ups
        self._follow_ups = [t for t in follow_ups if self.scope.covers(stimulus, t.stimulus)]
        if source.is_live:
            recorded = tally_rows(workspace.recorded_trials, [], stimulus, self.scope)
            self.rows += [row._replace(recorded=True) for row in recorded]
            playing = workspace.recording and workspace.recording.session
            self.selection = bool(recorded and playing and playing.kind is Kind.SELECTION)
        self.redraw()

    def on_click(self) -> None:
        self.scope = self.scope.next

    def draw(self, width: int, height: int) -> list[Line]:
        tall = self.app.size.height
        if self._has_counts:
            # Imported with the first answer, because a launch needs no report.
            from semdec_tui.tui.widgets.tally_tables import follow_up_lines, tally_lines

            lines, key = tally_lines(self.rows, width, most_rows=tall // 6)
            lines += follow_up_lines(self._follow_ups, width, most_rows=tall // 5 - len(lines))
        else:
            lines, key = _meanings(), ""
        room = max(MAX_PANES, tall // 5) + (2 if self._follow_ups else 1)
        self.fit_height(min(len(lines), room))
        scopes = [Piece(f" {s} ", "bold tint-accent" if s is self.scope else "dim") for s in Scope]
        more = Piece("↓ more rows" if len(lines) > room else "", "dim")
        below = joined([more, *self.caveats, Piece(key, "dim")], width - 2)
        self.label([Piece("Tally ", "bold text"), *scopes], below)
        return lines

    @property
    def _has_counts(self) -> bool:
        return self._has_run or any(row.recorded for row in self.rows)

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
            Piece("the table counts first replies" if self._follow_ups else "", "dim"),
            *(Piece(f"{n:,} {words}", role) for words, (role, n) in kinds.items() if n),
        ]


def _meanings() -> list[Line]:
    """What will be counted."""
    return [
        [Piece("RtC  ", "bold"), Piece("did the calculation: Right + Wrong", "dim")],
        [Piece("RtS  ", "bold RtS"), Piece("answered the sentence: Fooled", "dim")],
    ]
