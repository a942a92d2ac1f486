"""Lines of styled text that know which trials are behind them, for a terminal or a screen."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

if TYPE_CHECKING:  # the app draws lines long before it needs statistics
    from semdec_tui.stats.cells import Group

_WRAPPER = Console()


class Link(NamedTuple):
    """The trials behind a number."""

    title: str
    group: "Group"


class Piece(NamedTuple):
    """A `role` is title, heading, dim, rule, strong, notice, estimate or a verdict."""

    text: str
    role: str = ""
    link: Link | None = None


Line = list[Piece]


def width_of(line: Line) -> int:
    return sum(cell_len(span.text) for span in line)


def plain(line: Line) -> str:
    return "".join(span.text for span in line).rstrip()


def fitted(line: Line, width: int) -> Line:
    """Padded or cut to exactly this width."""
    kept: Line = []
    for piece in line:
        room = width - width_of(kept)
        if cell_len(piece.text) > room:
            return [*kept, piece._replace(text=set_cell_size(piece.text, room))]
        kept.append(piece)
    return [*kept, Piece(" " * (width - width_of(kept)))]


def wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    return [line.plain.rstrip() for line in Text(text).wrap(_WRAPPER, max(width, 2))]


def paragraph(text: str, width: int, role: str = "") -> Iterator[Line]:
    return ([Piece(line, role)] for line in wrapped(text, width))


def flow(columns: Sequence[Line], width: int, room: int = 0) -> list[Line]:
    """Columns of centred cells, on as many sets of lines as it takes.

    Where that is more lines than `room`, an ellipsis stands for the columns in the middle.
    """

    def keeping(kept: int) -> list[Line]:
        dots = [Piece("…", "dim")] * len(columns[0])
        return flow([*columns[: kept // 2], dots, *columns[-(kept - kept // 2) :]], width)

    sizes = [max(cell_len(cell.text) for cell in column) for column in columns]
    gap = 2 if columns[0][1:] and sum(sizes) + 2 * len(sizes) <= width else 1
    lines: list[Line] = []
    used = width
    for column, size in zip(columns, sizes, strict=True):
        if used + size > width:
            lines, used = lines + [[] for _ in column], 0
        for line, cell in zip(lines[-len(column) :], column, strict=True):
            text = " " * ((size - cell_len(cell.text)) // 2) + cell.text
            line.append(Piece(left(text, size + gap), cell.role))
        used += size + gap
    if 0 < room < len(lines):
        return keeping(
            bisect_right(range(2, len(columns)), room, key=lambda n: len(keeping(n))) + 1
        )
    return lines


def left(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text
