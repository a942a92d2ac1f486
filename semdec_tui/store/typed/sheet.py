"""CSV and TSV as spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.store.typed.fields import plain_key
from semdec_tui.store.typed.file import Mistakes
from semdec_tui.text import FORMULA, one_line

DELIMITERS = ",;\t|"
_UNDELIMITED = "\x1f"
_ROWS_SEARCHED = 50
_LINE = re.compile(r"[^\r\n]*(?:\r\n|[\r\n])|[^\r\n]+")
# What keeps a spreadsheet from running a cell as a formula.
_PROTECTION = re.compile(f"'(?={FORMULA.pattern})")


class SheetRow(NamedTuple):
    number: int  # as a spreadsheet shows it
    line: int  # where it starts in the file
    cells: dict[str, str]

    @property
    def place(self) -> str:
        return _place(self.number, self.line)


@dataclass(frozen=True)
class Sheet:
    text: str
    known: Collection[str]
    delimiter: str
    header_row: int
    header: list[str]

    @classmethod
    def find(cls, text: str, known: Collection[str]) -> "Sheet | None":
        """The header is the early row that, under some delimiter, names the most known columns."""
        csv.field_size_limit(2**31 - 1)
        best, sheet = (0, 0, 0), None
        for delimiter in DELIMITERS:
            start = io.StringIO(text[:100_000], newline="")
            rows = islice(csv.reader(start, delimiter=delimiter), _ROWS_SEARCHED)
            for number, cells in enumerate(rows, 1):
                named = len({column_name(cell, known) for cell in cells}.intersection(known))
                if named and (score := (named, -number, len(cells))) > best:
                    # With a single column, a comma in a sentence is only a comma.
                    chosen = delimiter if len(cells) > 1 else _UNDELIMITED
                    best, sheet = score, cls(text, known, chosen, number, cells)
        return sheet

    @property
    def columns(self) -> list[str]:
        return [column_name(cell, self.known) for cell in self.header]

    def rows(self, mistakes: Mistakes) -> Iterator[SheetRow]:
        """The rows under the header that hold something."""
        columns = self.columns
        for name in dict.fromkeys(columns):
            if name and columns.count(name) > 1:
                mistakes.add("the header", f"two columns are named “{one_line(name, 40)}”")
        for number, line, cells in self._records(mistakes):
            if not "".join(cells).strip() or self._is_header(cells, columns):
                continue
            try:
                yield SheetRow(number, line, self._named(cells, columns))
            except SemdecError as error:
                mistakes.add(_place(number, line), str(error))

    def _records(self, mistakes: Mistakes) -> Iterator[tuple[int, int, list[str]]]:
        lines = (line[0] for line in _LINE.finditer(self.text))  # StringIO takes 4 bytes a letter
        above = csv.reader(lines, delimiter=self.delimiter)
        for _ in range(self.header_row):
            next(above, None)
        # Spaces after a delimiter are a response's own, unless the header has them too.
        spaced = any(cell.startswith(" ") for cell in self.header)
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=spaced)
        number, line = self.header_row + 1, above.line_num + 1
        try:
            for cells in reader:
                yield number, line, cells
                number, line = number + 1, above.line_num + reader.line_num + 1
        except csv.Error:
            mistakes.add(
                _place(number, line),
                'a quoted cell does not end where it should: close it, and double each " inside it',
            )

    def _is_header(self, cells: list[str], columns: list[str]) -> bool:
        """Files that were joined repeat their header."""
        return all(
            len(cell) < 200 and column_name(cell, self.known) == name
            for cell, name in zip_longest(cells, columns, fillvalue="")
        )

    def _named(self, cells: list[str], columns: list[str]) -> dict[str, str]:
        if "".join(cells[len(columns) :]).strip():
            raise SemdecError(
                f"it has {len(cells)} cells and the header has {len(columns)}: "
                f"put quotes around a cell that has {self.delimiter!r} in it"
            )
        return {
            name or f"column {position}": cell[1:] if _PROTECTION.match(cell) else cell
            for position, (name, cell) in enumerate(zip_longest(columns, cells, fillvalue=""), 1)
            if name or cell.strip()
        }


def column_name(cell: str, known: Collection[str]) -> str:
    """A known name in its own spelling, whatever its case or number. Any other as it is."""
    name = cell.strip().strip('"\ufeff')
    key = plain_key(name)
    return next((form for form in (key, key + "s", key.removesuffix("s")) if form in known), name)


def _place(number: int, line: int) -> str:
    return f"row {number}" + (f" (line {line})" if line != number else "")
