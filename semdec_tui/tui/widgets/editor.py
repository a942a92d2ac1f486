"""The correspondence table: to edit when live, and to read in a recording."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.containers import Container, Grid
from textual.widgets import Static

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.state.draft import ADDITION, GLYPHS, LURES, Draft
from semdec_tui.terminal.lines import Line, Piece, left
from semdec_tui.tui.widgets.banner import glyph_role
from semdec_tui.tui.widgets.drawn import Drawn, clip
from semdec_tui.tui.widgets.fields import Field, plain

_ROWS = list(zip(GLYPHS[:6], GLYPHS[6:], strict=True))


class Editor(Container):
    BORDER_TITLE = "Table"

    def __init__(self, draft: Draft, edited: Callable[[], None]) -> None:
        super().__init__()
        self._edited = edited
        self.draft = draft
        self.fields = {name: Field(text, name=name) for name, text in draft.fields.items()}
        self.fields[LURES].placeholder = "none"
        self._problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        with Grid(id="symbols"):
            for glyph in (glyph for row in _ROWS for glyph in row):
                yield Static(glyph, classes="glyph" if glyph.isdigit() else "glyph sign")
                yield self.fields[glyph]
        with Grid(id="rest"):
            for label, name in (("sum", ADDITION), ("lure", LURES)):
                yield Static(label, classes="label")
                yield self.fields[name]
        yield self._problem

    def on_mount(self) -> None:
        self._explain()
        # Watched, because an Input.Changed could arrive after the ctrl+r that follows it.
        for name, field in self.fields.items():
            self.watch(field, "value", partial(self._typed, name), init=False)

    def load(self, draft: Draft) -> None:
        self.draft = draft
        for name, field in self.fields.items():
            field.value = draft.fields[name]
        self._explain()

    def _typed(self, name: str) -> None:
        field = self.fields[name]
        if field.value != field.validate_value(self.draft.fields[name]):
            self.draft.edit(name, field.value)
            self._explain()
            self._edited()

    def _explain(self) -> None:
        used = str(self.draft.stimulus.calculation)
        for name, field in self.fields.items():
            field.set_class(name in self.draft.problems, "-problem")
            field.set_class(name in GLYPHS and name not in used, "-filler")
        self.fields[LURES].set_class(self.draft.stale_lure, "-stale")
        said = self.draft.problem or "is the lure still right?" * self.draft.stale_lure
        if said or self._problem.display:
            self._problem.display = bool(said)
            self._problem.set_class(not self.draft.problem, "sign")
            self._problem.update(plain(f"! {said}"))


class TableView(Drawn):
    def __init__(self) -> None:
        super().__init__()
        self._stimulus: Stimulus | None = None

    def show(self, stimulus: Stimulus) -> None:
        if stimulus is not self._stimulus:
            self._stimulus = stimulus
            self.redraw()

    def draw(self, width: int, height: int) -> list[Line]:
        if self._stimulus is None:
            return []
        self.label([Piece("Table", "bold text")], [])
        symbols, used = self._stimulus.table.by_glyph, str(self._stimulus.calculation)
        size = width // 2 - 2

        def entry(glyph: str) -> Line:
            symbol = left(clip(" ".join(symbols.get(glyph, "")), size - 1), size)
            return [
                Piece(f"{glyph} ", glyph_role(glyph)),
                Piece(symbol, "" if glyph in used else "dim"),
            ]

        return [entry(first) + entry(second) for first, second in _ROWS]
