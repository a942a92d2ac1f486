"""One model's response.

It scrolls by itself and draws only the rows in sight: a growing `virtual_size` would make
Textual lay out the screen again for every few tokens.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.selection import Selection
from textual.strip import Strip
from textual.widgets import Static

from semdec_tui.state.panes import Pane
from semdec_tui.terminal.lines import Line
from semdec_tui.terminal.typeset import Typeset
from semdec_tui.text import printable
from semdec_tui.tui.themes import ink
from semdec_tui.tui.widgets import pane_words
from semdec_tui.tui.widgets.drawn import Drawn
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.wrapping import TAB, Wrapped

# To Textual's selection each text is one long line, so a selection outlasts any re-wrap.
_REASONING, _ANSWER = 0, 1
_LABEL_MARGIN = 3
_ROWS_CACHED = 300
_TYPESETTING_SECONDS = 0.008  # in one frame


class ResponsePane(Drawn, can_focus=True):
    ALLOW_SELECT = True
    BINDINGS = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "page(-1000000)", show=False),
        Binding("end", "page(1000000)", "Follow", tooltip="Scroll to the end, and follow it"),
        Binding("c", "copy", "Copy", tooltip="Copy this answer; ctrl+c copies a selection"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.pane: Pane | None = None
        self.framing = Framing()
        self.following = True
        self._unfolded: bool | None = None  # None: open only while there is no answer
        self._texts = Wrapped(), Wrapped()
        self._typeset = Typeset()
        self._pinned: list[Line] = []  # below the text, however that is scrolled
        self._parts: list[list[Line] | Wrapped] = []
        self._fold_row = -1
        self._last_top = 0
        self._attempt = "", 0
        self._drawn: tuple[object, ...] = (None,)
        self._now = 0.0
        self._strips: dict[tuple[object, ...], Strip] = {}

    @property
    def unfolded(self) -> bool:
        return not (self.pane and self.pane.answer) if self._unfolded is None else self._unfolded

    def show(self, pane: Pane, now: float, framing: Framing) -> None:
        if (pane.slot.id, pane.attempt) != self._attempt:
            self._attempt, self.following = (pane.slot.id, pane.attempt), True
        self.pane, self._now, self.framing = pane, now, framing
        self.redraw()

    def fold(self, unfolded: bool) -> None:
        self._unfolded = unfolded
        self.redraw()

    def _evidence_row(self) -> int:
        """A little above where the evidence starts or, with none, the end."""
        for start, _, _ in self._marks(_ANSWER):
            row = bisect_right(self._texts[_ANSWER].starts, start) - 1
            context = min(row, (self.size.height - len(self._pinned)) // 3)
            return sum(map(len, self._parts[:-2])) + row - context
        return self._last_top

    def redraw(self) -> None:
        pane, framing, width = self.pane, self.framing, self.size.width - 1
        if pane is None or width < 1:
            return
        room = self.outer_size.width - 2 * _LABEL_MARGIN
        self.label(
            pane_words.title(pane, framing, room), pane_words.status(pane, framing, self._now, room)
        )
        marks = pane.slot.id, id(pane.trial), framing, width, self.app.theme
        stalled = pane_words.is_stalled(pane, framing, self._now)
        texts = pane.reasoning, pane.answer, pane.note, pane.budget_ended
        state = marks, pane.phase, texts, stalled, self.unfolded, self.size
        if state == self._drawn and not (self._typeset.behind and not framing.raw):
            return
        if self._drawn[0] != marks or self._typeset.behind or len(self._strips) > _ROWS_CACHED:
            self._strips.clear()
        self._drawn = state
        self._lay_out(pane, width, stalled)
        self._last_top = max(0, sum(map(len, self._parts)) + len(self._pinned) - self.size.height)
        self.top = self._last_top if self.following else min(self.top, self._last_top)
        if (self._pinned or framing.on_evidence) and self.following:
            self.top = min(self.top, self._evidence_row())
        if self._typeset.behind and not framing.raw:
            self.set_timer(0.05, self.redraw)
        self.refresh()

    def action_move(self, rows: int) -> None:
        self.top = max(0, min(self.top + rows, self._last_top))
        self.following = self.top == self._last_top
        self.refresh()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 1))

    def action_copy(self) -> None:
        if self.pane and self.pane.answer:
            self.app.copy_to_clipboard(self.pane.answer)
            self.notify("The answer is on the clipboard.", timeout=2)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and offset.y + self.top == self._fold_row:
            self.fold(not self.unfolded)

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        pieces = [
            text.text[span[0] : None if span[1] < 0 else span[1]]
            for number, text in enumerate(self._texts)
            if (span := selection.get_span(number))
        ]
        return "\n".join(filter(None, pieces)), "\n"

    def selection_updated(self, selection: Selection | None) -> None:
        self.notify_style_update()
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def render_line(self, y: int) -> Strip:
        row, strip, parts = self.top + y, Strip([]), self._parts
        if (pinned := y - self.room.height + len(self._pinned)) >= 0:
            row, parts = pinned, [self._pinned]
        for part in parts:
            if row < len(part):
                strip = (
                    self.strip(part[row]) if isinstance(part, list) else self._text_row(part, row)
                )
                break
            row -= len(part)
        width, height = self.room
        strip = strip.adjust_cell_length(width - 1, self.paper)
        thumb = self._last_top and y == (height - 1) * self.top // self._last_top
        edge = Segment("▐" if thumb else " ", self.paper + ink(self.app.theme, "rule"))
        return Strip([*strip, edge], width)

    def _lay_out(self, pane: Pane, width: int, stalled: bool) -> None:
        reasoning, answer = self._texts
        reasoning.update(pane.reasoning.rstrip() if self.unfolded else "", width - 2)
        symbols = "".join(pane.slot.prompt.stimulus.table.by_symbol)
        if (symbols, width) != (self._typeset.symbols, self._typeset.width):
            self._typeset = Typeset(symbols, width)
        if self.framing.raw:
            answer.update(pane.answer, width)
        else:
            settled = self._typeset.settled
            self._typeset.update(pane.answer, _TYPESETTING_SECONDS)
            answer.update(self._typeset.text, width, settled)
        above = list(pane_words.heading(pane, self.framing, width))
        self._fold_row = len(above) if pane.reasoning else -1
        if pane.reasoning:
            above += pane_words.fold_line(pane, self.framing, self.unfolded, width)
        below = list(pane_words.closing(pane, self.framing, (width, self.size.height), stalled))
        # On stage the verdicts stand in a row, each under its evidence.
        pin = self.framing.calm and pane.trial and pane.trial.verdict
        self._pinned, below = (below[-max(1, self.size.height - 2) :], []) if pin else ([], below)
        budget = list(pane_words.budget_line(pane, self.unfolded, width))
        self._parts = [above, reasoning, budget, answer, below]

    def _text_row(self, wrapped: Wrapped, row: int) -> Strip:
        number = _ANSWER if wrapped is self._texts[_ANSWER] else _REASONING
        start, text = wrapped.row(row)
        typeset = number == _ANSWER and not self.framing.raw
        styles = tuple(self._typeset.styles(start, start + len(text))) if typeset else ()
        key = number, start, text, styles
        if key not in self._strips:
            self._strips[key] = self._marked(*key)
        return self._strips[key]

    def _marked(
        self, number: int, start: int, text: str, styles: Sequence[tuple[int, int, str]]
    ) -> Strip:
        theme, end = self.app.theme, start + len(text)
        role = "dim italic" if number == _REASONING else "bold" if self.framing.calm else ""
        base = self.paper + ink(theme, role)
        marks = [(first, last, ink(theme, own)) for first, last, own in styles]
        marks += self._marks(number)
        if self.text_selection and (span := self.text_selection.get_span(number)):
            marks.append((span[0], end if span[1] < 0 else span[1], ink(theme, "on-accent")))
        cuts = {start, end, *(at for mark in marks for at in mark[:2] if start < at < end)}
        segments = [Segment("│ ", self.paper + ink(theme, "rule"))] * (number == _REASONING)
        for left, right in pairwise(sorted(cuts) if text else (start, end)):
            covering = [style for first, last, style in marks if first <= left < last]
            style = Style.chain(base, *covering, Style.from_meta({"offset": (left, number)}))
            piece = printable(text[left - start : right - start]).replace("\t", TAB)
            segments.append(Segment(piece, style))
        return Strip(segments)

    def _marks(self, number: int) -> list[tuple[int, int, Style]]:
        """The evidence in an answer, or the steps in the reasoning."""
        trial = self.pane.trial if self.pane and not self.framing.hide_verdict else None
        spans = []
        if trial and trial.evidence and number == _ANSWER:
            span, verdict = trial.evidence
            spans = [(span if self.framing.raw else self._typeset.place(span), f"tint-{verdict}")]
        elif trial and trial.trace and number == _REASONING:
            roles = pane_words.TRACE_ROLES.items()
            spans = [(getattr(trial.trace, step), role) for step, role in roles]
        return [(*span, ink(self.app.theme, role)) for span, role in spans if span]


class Responses(Container):
    """The panes of a round, side by side."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._widgets = [ResponsePane() for _ in range(most)]
        self._empty = Static("No model is chosen yet.\nctrl+l chooses up to six.", id="no-models")
        self._count = -1
        self.zoomed: int | None = None
        self._was_zoomed: int | None = None

    @property
    def shown(self) -> list[ResponsePane]:
        return self._widgets[: max(0, self._count)]

    def compose(self) -> ComposeResult:
        yield from self._widgets
        yield self._empty

    def show(self, panes: Sequence[tuple[Pane, Framing]], now: float) -> None:
        if self.zoomed is not None:
            self.zoomed = min(self.zoomed, max(0, len(panes) - 1))
        if (len(panes), self.zoomed) != (self._count, self._was_zoomed):
            self._count, self._was_zoomed = len(panes), self.zoomed
            self._empty.display = not panes
            for number, widget in enumerate(self._widgets):
                widget.display = number < len(panes) and self.zoomed in (None, number)
            self.on_resize()
        for widget, (pane, framing) in zip(self._widgets, panes, strict=False):
            widget.show(pane, now, framing)

    def on_resize(self) -> None:
        panes = self._count if self.zoomed is None else 1
        width, height = self.size or self.app.size
        # One row while each pane can hold a few words to a line, else two.
        narrowest = 17 if panes <= 3 or height < 16 else 28
        self.styles.grid_size_columns = max(
            1, panes if width >= panes * narrowest else (panes + 1) // 2
        )
