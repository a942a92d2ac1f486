"""Word wrap for text that grows at its end: only the last rows are wrapped again."""

from bisect import bisect_right

from rich.cells import get_character_cell_size

from semdec_tui.text import printable

TAB = "    "


class Wrapped:
    """`starts` holds the offset at which each row begins."""

    def __init__(self) -> None:
        self.text = ""
        self.starts: list[int] = []
        self._width = 0

    def __len__(self) -> int:
        return len(self.starts)

    def update(self, text: str, width: int, settled: int | None = None) -> None:
        """Text after `settled`, which is the start of a line, may have changed since."""
        width = max(width, len(TAB))
        if width == self._width and text == self.text:
            return
        # A word that grows can move down from the row before the last.
        kept = max(0, len(self.starts) - 2) if width == self._width else 0
        if not text.startswith(self.text):
            same = settled is not None and text.startswith(self.text[:settled])
            kept = min(kept, max(0, bisect_right(self.starts, settled or 0) - 1)) if same else 0
        position = self.starts[kept] if kept else 0
        del self.starts[kept:]
        self.text, self._width = text, width
        while position < len(text):
            self.starts.append(position)
            position = _row_end(text, position, width)

    def row(self, index: int) -> tuple[int, str]:
        """The row's offset and its text."""
        start = self.starts[index]
        end = self.starts[index + 1] if index + 1 < len(self.starts) else len(self.text)
        text = self.text[start:end]
        return start, text[:-1].removesuffix("\r") if text.endswith("\n") else text


def _row_end(text: str, start: int, width: int) -> int:
    full = start + _characters_in(text, start, width)
    if (newline := text.find("\n", start, full + 1)) >= 0:
        return newline + 1
    if full >= len(text):
        return len(text)
    space = text.rfind(" ", start + 1, full + 1)
    return full if space < 0 else space + 1


def _characters_in(text: str, start: int, width: int) -> int:
    """How many characters fill a row."""
    plain = text[start : start + width + 1]
    if plain.isascii() and "\t" not in plain:
        return width
    # Marks of no width could go on for ever.
    characters = printable(text[start : start + 4 * width])
    cells = 0
    for index, character in enumerate(characters):
        cells += len(TAB) if character == "\t" else get_character_cell_size(character)
        if cells > width:
            return index
    return len(characters)
