"""The correspondence table: to edit when live, and to read in a recording."""

from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Grid
from textual.widgets import Static

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.state.draft import CALCULATION, LURES, Draft
from semdec_tui.terminal.lines import Line, Piece, left
from semdec_tui.tui.widgets.banner import glyph_role
from semdec_tui.tui.widgets.drawn import Drawn, clip
from semdec_tui.tui.widgets.fields import Field, form, plain

_GLYPHS = "1627384950+-×="  # two to a row


class _Cell(Field):
    """Left and right leave it where there is no more text that way, or all of it is selected."""

    BINDINGS = [
        Binding("up", "go(-1)", show=False),
        Binding("down", "go(1)", "Move", key_display="↑↓←→", tooltip="Move between the fields"),
        Binding("enter", "go(1)", show=False),
    ]

    def action_cursor_left(self, select: bool = False) -> None:
        if select or min(self.selection) > 0 or not self._editor.go_across(-1):
            super().action_cursor_left(select)

    def action_cursor_right(self, select: bool = False) -> None:
        if select or max(self.selection) < len(self.value) or not self._editor.go_across(1):
            super().action_cursor_right(select)

    def action_go(self, direction: int) -> None:
        self._editor.go_down(direction)

    @property
    def _editor(self) -> "Editor":
        return self.query_ancestor(Editor)


class Editor(Container):
    BORDER_TITLE = "Table"

    def __init__(self, draft: Draft, edited: Callable[[], None]) -> None:
        super().__init__()
        self._edited = edited
        self.draft = draft
        self.fields = {name: _Cell(text, name=name) for name, text in draft.fields.items()}
        self.fields[LURES].placeholder = "its usual answer"
        self._glyphs = {
            glyph: Static(glyph, classes="glyph" if glyph.isdigit() else "glyph sign")
            for glyph in _GLYPHS
        }
        self._problem = Static(id="problem")

    def compose(self) -> ComposeResult:
        with Grid(id="symbols"):
            for glyph, label in self._glyphs.items():
                yield from (label, self.fields[glyph])
        yield form({"digits": self.fields[CALCULATION], "answer": self.fields[LURES]})
        yield self._problem

    def on_mount(self) -> None:
        self.load(self.draft)
        # Watched, because an Input.Changed could arrive after the ctrl+r that follows it.
        for name, field in self.fields.items():
            self.watch(field, "value", partial(self._typed, name), init=False)

    def load(self, draft: Draft) -> None:
        self.draft = draft
        for name, field in self.fields.items():
            field.value = draft.fields[name]
            field.set_class(name in draft.problems, "-problem")
            if not field.has_focus:
                field.cursor_position = 0
        for glyph, label in self._glyphs.items():
            label.display = self.fields[glyph].display = glyph in draft.stimulus.table.by_glyph
            self.fields[glyph].set_class(glyph not in draft.stimulus.calculation.glyphs, "-filler")
        self.fields[LURES].set_class(draft.stale_lure, "-stale")
        said = draft.problem or ("is that still its usual answer?" if draft.stale_lure else "")
        if said or self._problem.display:
            self._problem.display = bool(said)
            self._problem.set_class(not draft.problem, "sign")
            self._problem.update(plain(f"! {said}"))

    def go_down(self, direction: int) -> None:
        """To the field above or below."""
        rows, (row, column) = self._rows, self._place
        there = rows[(row + direction) % len(rows)]
        self.screen.set_focus(there[min(column, len(there) - 1)])

    def go_across(self, direction: int) -> bool:
        """False where there is no field on that side."""
        row, column = self._place
        if found := 0 <= column + direction < len(self._rows[row]):
            self.screen.set_focus(self._rows[row][column + direction])
        return found

    @property
    def _rows(self) -> list[list[_Cell]]:
        symbols = [self.fields[glyph] for glyph in _GLYPHS if self.fields[glyph].display]
        pairs = [symbols[first : first + 2] for first in range(0, len(symbols), 2)]
        return [*pairs, [self.fields[CALCULATION]], [self.fields[LURES]]]

    @property
    def _place(self) -> tuple[int, int]:
        """The row and the column of the field that has the focus."""
        focused = self.screen.focused
        rows = enumerate(self._rows)
        return next(((n, row.index(focused)) for n, row in rows if focused in row), (0, 0))

    def _typed(self, name: str) -> None:
        field = self.fields[name]
        if field.value != field.validate_value(self.draft.fields[name]):
            self.draft.edit(name, field.value)
            self.load(self.draft)
            self._edited()


class TableView(Drawn):
    def __init__(self, stimulus: Callable[[], Stimulus]) -> None:
        super().__init__()
        self._stimulus = stimulus

    def draw(self, width: int, height: int) -> list[Line]:
        self.label([Piece("Table", "bold text")], [])
        stimulus, size = self._stimulus(), width // 2 - 2
        symbols, pieces = stimulus.table.by_glyph, []
        for glyph in (g for g in _GLYPHS if g.isdigit() or g in symbols):
            words = left(clip(" ".join(symbols.get(glyph, ())), size - 1), size)
            role = "" if glyph in stimulus.calculation.glyphs else "dim"
            pieces += [Piece(f"{glyph} ", glyph_role(glyph)), Piece(words, role)]
        lines = [pieces[first : first + 4] for first in range(0, len(pieces), 4)]
        self.fit_height(len(lines))
        return lines
