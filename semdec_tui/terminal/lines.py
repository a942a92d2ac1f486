"""Lines of styled text that know which trials are behind them, for a terminal or a screen."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len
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


def wrapped(text: str, width: int) -> list[str]:
    if cell_len(text) <= width:
        return [text]
    return [line.plain.rstrip() for line in Text(text).wrap(_WRAPPER, max(width, 2))]


def paragraph(text: str, width: int, role: str = "") -> Iterator[Line]:
    return ([Piece(line, role)] for line in wrapped(text, width))


def left(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text
