"""The panes of a round, side by side."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Static

from semdec_tui.state.panes import Pane
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.response import ResponsePane


class Responses(Container):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._widgets = [ResponsePane() for _ in range(most)]
        self._empty = Static("No model is chosen yet.\nctrl+r offers some.", id="no-models")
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
