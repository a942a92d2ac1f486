"""The panes of a round, side by side."""

from collections.abc import Iterator, Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Static

from semdec_tui.experiment.rounds import MAX_PANES
from semdec_tui.state.fallback import Fallback
from semdec_tui.state.live import LiveSession
from semdec_tui.state.panes import Pane
from semdec_tui.state.workspace import Source
from semdec_tui.tui.widgets.pane_words import Framing
from semdec_tui.tui.widgets.response import ResponsePane


def framed(source: Source, framing: Framing) -> Iterator[tuple[Pane, Framing]]:
    """The round on screen, with any fallback in the place of its live pane."""
    fallbacks: Mapping[str, Fallback] = source.fallbacks if isinstance(source, LiveSession) else {}
    panes = source.panes
    conditions = {pane.slot.prompt.stimulus.condition for pane in panes}
    framing = framing._replace(among_controls=len(conditions) > 1)
    framing = framing._replace(live=isinstance(source, LiveSession))
    for pane in panes:
        if fallback := fallbacks.get(pane.slot.id):
            yield fallback.pane, framing._replace(recorded=fallback.recorded)
        else:
            yield pane, framing._replace(bookmarked=pane.slot.id in source.file.session.bookmarks)


def columns_for(panes: int, width: int, height: int) -> int:
    """One row while each pane can hold a few words to a line, else two."""
    narrowest = 17 if panes <= 3 or height < 16 else 28
    return max(1, panes if width >= panes * narrowest else (panes + 1) // 2)


class Responses(Container):
    def __init__(self) -> None:
        super().__init__()
        self._widgets = [ResponsePane() for _ in range(MAX_PANES)]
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
        self.styles.grid_size_columns = columns_for(panes, *(self.size or self.app.size))
