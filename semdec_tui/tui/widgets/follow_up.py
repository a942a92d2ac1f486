"""The line under the panes in which the user says something back to the models."""

from collections.abc import Callable, Sequence

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.widget import Widget

from semdec_tui.experiment.follow_up import MAX_CHARACTERS, SUGGESTED
from semdec_tui.state.panes import Pane
from semdec_tui.terminal.lines import Line, Piece, left
from semdec_tui.tui.widgets.drawn import Drawn, as_text, clip, clip_name
from semdec_tui.tui.widgets.fields import Field

_TYPED = -1  # the place of the user's own words, above the suggestions


class _Words(Field):
    """Its keys act at once, because a message could arrive after the keys that follow it."""

    BINDINGS = [
        Binding("enter", "send", "Send", tooltip="Send the follow-up"),
        Binding("up", "choose(-1)", show=False),
        Binding("down", "choose(1)", "Choose", key_display="↑↓", tooltip="Choose a suggestion"),
    ]

    def action_send(self) -> None:
        self.query_ancestor(FollowUpLine).send()

    def action_choose(self, direction: int) -> None:
        self.query_ancestor(FollowUpLine).choose(direction)


class FollowUpLine(Vertical):
    BINDINGS = [
        Binding("tab", "address(1)", "To whom", tooltip="Ask every model, or one of them"),
        Binding("shift+tab", "address(-1)", show=False),
        Binding("escape", "close", "Close"),
    ]

    def __init__(self, send: Callable[[str, Sequence[Pane]], None]) -> None:
        """`send` may refuse by raising SemdecError, and the line then stays open."""
        super().__init__()
        self._send = send
        self._words = _Words("", "type anything, or choose below")
        self._words.max_length = MAX_CHARACTERS
        self._suggestions = Drawn(self._draw, id="suggestions")
        self._round: Sequence[Pane] = ()
        self._listeners: list[tuple[str, Sequence[Pane]]] = []  # each with its name
        self._listener = self._place = 0
        self._opened_from: Widget | None = None

    def compose(self) -> ComposeResult:
        yield from (self._words, self._suggestions)

    def on_mount(self) -> None:
        self.watch(self._words, "value", self._typed, init=False)

    def open(self, panes: Sequence[Pane], names: Sequence[str], focused: Pane | None) -> None:
        """Addressed to the focused pane, if there is one, and otherwise to all."""
        alone = [(name, [pane]) for name, pane in zip(names, panes, strict=True)]
        self._round = panes
        self._listeners = [("all that answered", panes), *alone] if len(panes) > 1 else [*alone]
        places = (n for n, (_, own) in enumerate(self._listeners) if own[-1] is focused and n)
        self._listener = next(places, 0)
        self._opened_from = self.screen.focused
        self._reveal(True)
        self.action_address(0)
        self._typed()
        self.screen.set_focus(self._words)

    def is_for(self, panes: Sequence[Pane]) -> bool:
        return panes is self._round

    def close(self) -> None:
        if self.has_focus_within:
            self.screen.set_focus(self._opened_from)
        self._reveal(False)

    action_close = close

    def send(self) -> None:
        typed = self._place == _TYPED
        _, panes = self._listeners[self._listener]
        self._send(self._words.value if typed else SUGGESTED[self._place], panes)
        if typed:
            self._words.value = ""
        self.close()

    def choose(self, direction: int) -> None:
        first = _TYPED if self._words.value else 0
        self._place = first + (self._place - first + direction) % (len(SUGGESTED) - first)
        self._suggestions.redraw()

    def action_address(self, direction: int) -> None:
        self._listener = (self._listener + direction) % len(self._listeners)
        name, _ = self._listeners[self._listener]
        title = [Piece("Ask ", "bold"), Piece(f" {clip_name(name, 30)} ", "on-accent")]
        self.border_title = as_text(title, self.app.theme)

    async def on_click(self, event: events.Click) -> None:
        if event.widget is self._suggestions:
            self._place = event.screen_y - self._suggestions.region.y
            await self._words.run_action("send")

    def _reveal(self, shown: bool) -> None:
        """In the place of the tally, so that the answers keep their room."""
        self.display = shown
        if isinstance(self.parent, Widget):
            self.parent.set_class(shown, "-asking")

    def _typed(self) -> None:
        self._place = _TYPED if self._words.value else 0
        self._suggestions.redraw()

    def _draw(self, width: int, height: int) -> list[Line]:
        return [
            [Piece(left(clip(f"› {text}", width), width), "bold tint-accent")]
            if place == self._place
            else [Piece("  " + clip(text, width - 2), "dim")]
            for place, text in enumerate(SUGGESTED)
        ]
