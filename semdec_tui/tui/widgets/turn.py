"""One reply in a pane: its reasoning and its answer, wrapped and marked, a row at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence, Sized
from typing import NamedTuple

from semdec_tui.reports.trial_view import TrialView
from semdec_tui.state.panes import Pane
from semdec_tui.terminal.lines import Line
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.tui.widgets import pane_words
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.wrapping import Wrapped

_TYPESETTING_SECONDS = 0.008  # in one frame

Tint = tuple[int, int, str]  # from where to where in a text, and its role


class Passage(Wrapped):
    """The reasoning or the answer. `number` is its line to Textual's selection."""

    def __init__(self, number: int, is_reasoning: bool) -> None:
        super().__init__()
        self.number, self.is_reasoning = number, is_reasoning
        self.typeset: Typeset | None = None
        self.highlights: list[Tint] = []

    def row_at(self, offset: int) -> int:
        return max(0, bisect_right(self.starts, offset) - 1)

    def tints(self, start: int, end: int) -> tuple[Tint, ...]:
        styles = self.typeset.styles(start, end) if self.typeset else ()
        return (*styles, *(each for each in self.highlights if each[0] < end and each[1] > start))


class Rows(NamedTuple):
    """A turn from top to bottom."""

    above: list[Line]
    fold: list[Line]  # the first of them folds the reasoning
    reasoning: Passage
    between: list[Line]
    answer: Passage
    below: list[Line]


class PaneTurn:
    def __init__(self, place: int) -> None:
        self.rows = Rows([], [], Passage(2 * place, True), [], Passage(2 * place + 1, False), [])
        self._typeset = Typeset()

    def __len__(self) -> int:
        parts: Sequence[Sized] = self.rows
        return sum(map(len, parts))

    @property
    def behind(self) -> bool:
        """Some of the answer is still raw, because the frame's time ran out."""
        return self.rows.answer.typeset is not None and self._typeset.behind

    def write(self, pane: Pane, framing: Framing, unfolded: bool, width: int) -> None:
        """The model's own text, and the lines about its reasoning."""
        reasoning, answer = self.rows.reasoning, self.rows.answer
        reasoning.update(pane.reasoning.rstrip() if unfolded else "", width - 2)
        symbols = "".join(pane.slot.prompt.stimulus.table.by_symbol)
        if (symbols, width) != (self._typeset.symbols, self._typeset.width):
            self._typeset = Typeset(symbols, width)
        if framing.raw:
            answer.typeset = None
            answer.update(pane.answer, width)
        else:
            answer.typeset, settled = self._typeset, self._typeset.settled
            self._typeset.update(pane.answer, _TYPESETTING_SECONDS)
            answer.update(self._typeset.text, width, settled)
        reasoning.highlights, answer.highlights = [], []
        if pane.trial and not framing.hide_verdict:
            view = TrialView(pane.trial)
            reasoning.highlights = [(*h.span, f"tint-{h.tint}") for h in view.reasoning.highlights]
            for span, tint, _ in view.answer.highlights:
                shown = span if framing.raw else self._typeset.place(span)
                answer.highlights.append((*shown, f"tint-{tint}"))
        self.rows = self.rows._replace(
            fold=list(pane_words.fold_lines(pane, framing, unfolded, width)),
            between=list(pane_words.budget_lines(pane, unfolded, width)),
        )

    def frame(self, above: Iterator[Line], below: Iterator[Line]) -> None:
        self.rows = self.rows._replace(above=list(above), below=list(below))

    @property
    def answer_row(self) -> int:
        """Where the answer begins."""
        return len(self) - len(self.rows.below) - len(self.rows.answer)

    @property
    def evidence_row(self) -> int | None:
        """Within the answer."""
        answer = self.rows.answer
        return answer.row_at(answer.highlights[0][0]) if answer.highlights else None
