"""One model's side of a conversation: its first reply, and any follow-ups under it.

It scrolls by itself and draws only the rows in sight: a growing `virtual_size` would make
Textual lay out the screen again for every few tokens.
"""

from itertools import accumulate, pairwise

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding
from textual.selection import Selection
from textual.strip import Strip

from semdec_tui.state.panes import Pane
from semdec_tui.terminal.lines import Line
from semdec_tui.text import printable
from semdec_tui.tui.themes import ink
from semdec_tui.tui.widgets import pane_words
from semdec_tui.tui.widgets.drawn import Drawn
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.resting import resting_rows
from semdec_tui.tui.widgets.turn import PaneTurn, Passage, Tint
from semdec_tui.tui.widgets.wrapping import TAB

_LABEL_MARGIN = 3
_ROWS_CACHED = 300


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
        self.conversation: list[Pane] = []
        self._turns: list[PaneTurn] = []  # one for each pane of the conversation
        self._unfolded: bool | None = None  # None: open only while there is no answer
        self._pinned: list[Line] = []  # below the text, however that is scrolled
        self._last_top = 0
        self._at_rest: list[int | Line] = []  # the rows of a finished pane, until it is scrolled
        self._latest_attempt = "", 0
        self._drawn: object = None
        self._now = 0.0
        self._strips: dict[tuple[object, ...], Strip] = {}

    @property
    def latest(self) -> Pane | None:
        """The reply that the lower edge describes, and that the keys act on."""
        return self.conversation[-1] if self.conversation else None

    @property
    def unfolded(self) -> bool:
        return any(self._is_unfolded(pane) for pane in self.conversation if pane.reasoning)

    def show(self, pane: Pane, now: float, framing: Framing) -> None:
        self.conversation = [pane] if framing.calm else pane.conversation
        latest = self.conversation[-1]
        if (latest.slot.id, latest.attempt) != self._latest_attempt:
            self._latest_attempt, self.following = (latest.slot.id, latest.attempt), True
        self.pane, self._now, self.framing = pane, now, framing
        self.redraw()

    def fold(self, unfolded: bool) -> None:
        self._unfolded = unfolded
        self.redraw()

    def redraw(self) -> None:
        latest, framing, width = self.latest, self.framing, self.size.width - 1
        if latest is None or width < 1:
            return
        room = self.outer_size.width - 2 * _LABEL_MARGIN
        status = pane_words.status(latest, framing, self._now, room)
        self.label(pane_words.title(latest, framing, room), status)
        stalled = framing.live and latest.stalled(self._now)
        state = [*map(_state_of, self.conversation)], framing, stalled, self._unfolded, self.size
        if state == self._drawn and not any(turn.behind for turn in self._turns):
            return
        self._drawn = state
        self._lay_out(width, stalled)
        rows = sum(map(len, self._turns)) + len(self._pinned)
        self._last_top = max(0, rows - self.size.height)
        if self.following:
            self._come_to_rest()
        else:
            self.top = min(self.top, self._last_top)
        if any(turn.behind for turn in self._turns):
            self.set_timer(0.05, self.redraw)
        self.refresh()

    def action_move(self, rows: int) -> None:
        self.top = max(0, min(self.top + rows, self._last_top))
        self.following, self._at_rest = self.top == self._last_top, []
        self.refresh()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 1))

    def action_copy(self) -> None:
        if self.latest and self.latest.answer:
            self.app.copy_to_clipboard(self.latest.answer)
            self.notify("The answer is on the clipboard.", timeout=2)

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        starts = accumulate(map(len, self._turns), initial=0)
        for turn, start in zip(self._turns, starts, strict=False):
            if turn.rows.fold and self._shown_at(offset.y) == start + len(turn.rows.above):
                self.fold(not self.unfolded)
                return

    def get_selection(self, selection: Selection) -> tuple[str, str] | None:
        """To Textual each passage is one long line, so that a selection outlasts any re-wrap."""
        pieces = [
            passage.text[span[0] : None if span[1] < 0 else span[1]]
            for turn in self._turns
            for passage in (turn.rows.reasoning, turn.rows.answer)
            if (span := selection.get_span(passage.number))
        ]
        return "\n".join(filter(None, pieces)), "\n"

    def selection_updated(self, selection: Selection | None) -> None:
        self.notify_style_update()
        self.refresh()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def render_line(self, y: int) -> Strip:
        width, height = self.room
        if (pinned := y - height + len(self._pinned)) >= 0:
            strip = self.strip(self._pinned[pinned])
        else:
            shown = self._shown_at(y)
            strip = self._row(shown) if isinstance(shown, int) else self.strip(shown)
        strip = strip.adjust_cell_length(width - 1, self.paper)
        thumb = self._last_top and y == (height - 1) * self.top // self._last_top
        edge = Segment("▐" if thumb else " ", self.paper + ink(self.app.theme, "rule"))
        return Strip([*strip, edge], width)

    def _is_unfolded(self, pane: Pane) -> bool:
        return not pane.answer if self._unfolded is None else self._unfolded

    def _lay_out(self, width: int, stalled: bool) -> None:
        panes, framing, height = self.conversation, self.framing, self.size.height
        del self._turns[len(panes) :]
        self._turns += map(PaneTurn, range(len(self._turns), len(panes)))
        for place, (turn, pane) in enumerate(zip(self._turns, panes, strict=True)):
            turn.write(pane, framing, self._is_unfolded(pane), width)
            turn.frame(
                pane_words.opening(pane, panes[:place], framing, width),
                pane_words.closing(pane, framing, (width, height), pane is panes[-1]),
            )
        self._pinned = pane_words.pinned(panes[-1], framing, (width, height), stalled)

    def _come_to_rest(self) -> None:
        """At the end, or on the evidence."""
        turn, top = self._turns[-1], self._last_top
        first = sum(map(len, self._turns[:-1])) + turn.answer_row
        evidence, height = turn.evidence_row, self.size.height - len(self._pinned)
        on_evidence = self.framing.on_evidence or (self.framing.calm and self._pinned)
        if evidence is not None and on_evidence:
            top = min(top, first + evidence - min(evidence, height // 3))
        self.top, self._at_rest = top, []
        if top and self.conversation[-1].settled:
            self._at_rest = resting_rows(self._turns, top, height, self.size.width - 1)

    def _shown_at(self, y: int) -> int | Line:
        """The number of a row, or the sign that there is more above."""
        return self._at_rest[y] if y < len(self._at_rest) else self.top + y

    def _row(self, row: int) -> Strip:
        for part in (part for turn in self._turns for part in turn.rows):
            if row < len(part):
                return self.strip(part[row]) if isinstance(part, list) else self._text(part, row)
            row -= len(part)
        return Strip([])

    def _text(self, passage: Passage, row: int) -> Strip:
        start, text = passage.row(row)
        tints = passage.tints(start, start + len(text))
        key = passage.number, start, text, tints, self.framing.calm, self.app.theme
        if key not in self._strips:
            if len(self._strips) > _ROWS_CACHED:
                self._strips.clear()
            self._strips[key] = self._tinted(passage, start, text, tints)
        return self._strips[key]

    def _tinted(self, passage: Passage, start: int, text: str, tints: tuple[Tint, ...]) -> Strip:
        theme, end, number = self.app.theme, start + len(text), passage.number
        segments, role = [], "bold" if self.framing.calm else ""
        if passage.is_reasoning:
            segments, role = [Segment("│ ", self.paper + ink(theme, "rule"))], "dim italic"
        if self.text_selection and (span := self.text_selection.get_span(number)):
            tints += ((span[0], end if span[1] < 0 else span[1], "on-accent"),)
        base = self.paper + ink(theme, role)
        cuts = {start, end, *(at for tint in tints for at in tint[:2] if start < at < end)}
        for left, right in pairwise(sorted(cuts) if text else (start, end)):
            covering = [ink(theme, own) for first, last, own in tints if first <= left < last]
            style = Style.chain(base, *covering, Style.from_meta({"offset": (left, number)}))
            piece = printable(text[left - start : right - start]).replace("\t", TAB)
            segments.append(Segment(piece, style))
        return Strip(segments)


def _state_of(pane: Pane) -> tuple[object, ...]:
    """All that its rows depend on."""
    texts = pane.reasoning, pane.answer, pane.note
    return pane.slot.id, id(pane.trial), pane.phase, pane.budget_ended, texts
