"""An answer typeset as it grows, a finished line or block at a time.

Each is checked against its source. If a letter, digit, sign or symbol would vanish, it stays raw.
"""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from semdec_tui.experiment.verdict import Span
from semdec_tui.terminal.inline import LAYOUT, formula, inline
from semdec_tui.terminal.lines import Line, Piece, width_of

_LONGEST = 4000  # characters in a line or a block
_MARKUP = "*_`#$\\|~->{}&^"
_ANY_MARKUP = re.compile(r"[*`#$\\|~]|^\s*[->]")
_OPENS = r"(?:\\\[|\$\$)[ ]*+(?:\\begin(?!.*\\end).*+)?\r?\n"
_CLOSES = r"(?:(?!.*\\begin).*\\end\{[a-z*]+\})?[ ]*+(?:\\\]|\$\$)"
_UNIT = re.compile(
    r"(?P<fence>[ ]*+```.*+\n)"
    rf"|(?P<maths>[ ]*+{_OPENS}(?:.*+\n){{0,40}}?{_CLOSES}[ .\r]*+(?:\n|\Z))"
    r"|(?P<table>(?:[ ]*+\|.*\|[ \r]*+(?:\n|\Z)){2,60}+)"
    r"|.*+\n?"
)
_MAY_GROW = re.compile(rf"[ ]*+(?:\|(?:.*+\n[ ]*+\|){{0,60}}+.*+\n?|{_OPENS}(?:.*+\n?){{0,41}}+)\Z")
# A dash before a lone number is its sign.
_PREFIX = re.compile(
    r"\s*+(?:(?P<heading>#{1,6} )|(?P<bullet>[-*] )(?![\d\s,.]+$)|(?P<quote>> (?!\d)))?"
)
_RULE = re.compile(r"\s*+(?:-{3,}+|\*{3,}+)\s*+")
_DIVIDER = re.compile(r"[\s|:-]++")
_COMMAND = rf"{LAYOUT}|\\[a-zA-Z]+|\\[^%$]"


class _Unit(NamedTuple):
    source: int  # where it starts in the source, and in the typeset text
    shown: int
    places: list[tuple[int, int]] | None  # of each character that had to stay; None if it is raw


class Typeset:
    """`text` is final up to `settled`. `symbols` are the table's, which are never markup."""

    def __init__(self, symbols: str = "", width: int = 1000) -> None:
        self.symbols, self.width = symbols, width
        self.text = ""
        self.settled = 0
        self.behind = False  # the time ran out, and the rest is raw for now
        self._literal = "".join(set(symbols) & set(_MARKUP))
        own = re.escape(self._literal)
        self._must_stay = re.compile(rf"{_COMMAND}|([^\W_]|[-+=<>,.?!:;%/{own}])")
        self._source = ""  # as far as it is settled
        self._units: list[_Unit] = []
        self._styles: list[tuple[int, int, str]] = []
        self._in_code = False

    def update(self, source: str, seconds: float = float("inf")) -> None:
        if not source.startswith(self._source):
            self._source, self.settled, self._in_code = "", 0, False
        while self._units and self._units[-1].source >= len(self._source):
            self._units.pop()
        while self._styles and self._styles[-1][0] >= self.settled:
            self._styles.pop()
        texts, length, position = [self.text[: self.settled]], self.settled, len(self._source)
        deadline, in_code, is_open = time.perf_counter() + seconds, self._in_code, False
        self.behind, done = False, position
        while position < len(source):
            found = _UNIT.match(source, position)
            assert found
            closed = found["maths"] and found[0].endswith("\n")
            if not closed and _MAY_GROW.match(source, position):
                is_open = True
            kind = self._kind(found, in_code)
            if kind == "fence":
                in_code = not in_code
            end, (pieces, places) = found.end(), self._set(found[0], kind)
            if (
                time.perf_counter() > deadline
                and end < len(source)
                and len(texts) > 1
                and not is_open
            ):
                end, pieces, places = len(source), [Piece(source[position:])], None
                self.behind = is_open = True
            self._units.append(_Unit(position, length, places))
            for piece in pieces:
                if piece.role:
                    self._styles.append((length, length + len(piece.text), piece.role))
                texts.append(piece.text)
                length += len(piece.text)
            position = end
            if not (is_open := is_open or source[end - 1] != "\n"):
                done, self.settled, self._in_code = position, length, in_code
        self._source, self.text = source[:done], "".join(texts)

    def styles(self, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        first = bisect_right(self._styles, start, key=lambda style: style[1])
        for style in (self._styles[index] for index in range(first, len(self._styles))):
            if style[0] >= end:
                return
            yield style

    def place(self, span: Span) -> Span:
        """Where a span of the source is shown."""
        start, end = span
        return self._place(start, last=False), self._place(max(start, end - 1), last=True) + 1

    def _place(self, position: int, last: bool) -> int:
        if not self._units:
            return 0
        unit = self._units[max(0, bisect_right(self._units, position, key=lambda u: u.source) - 1)]
        offset = position - unit.source
        if unit.places is None:
            return unit.shown + offset
        near = [shown for at, shown in unit.places if (at <= offset if last else at >= offset)]
        return unit.shown + (near[-1 if last else 0] if near else 0)

    def _kind(self, unit: re.Match[str], in_code: bool) -> str | None:
        """None for an ordinary line."""
        if unit["fence"] and "`" not in self._literal:
            return "fence"
        if in_code:
            return "code"
        return None if unit["fence"] else unit.lastgroup

    def _set(self, source: str, kind: str | None) -> tuple[Line, list[tuple[int, int]] | None]:
        raw = [Piece(source, "accent" if kind == "code" else "")], None
        if kind == "code" or len(source) > _LONGEST or not _ANY_MARKUP.search(source):
            return raw
        text = source.rstrip("\r\n")
        ending, kept = [Piece("" if text == source else "\n")], text
        if kind == "fence":
            return ([], []) if re.fullmatch(r"\s*```[a-zA-Z]*\s*", text) else raw
        if kind == "maths":
            body = re.sub(r"^\s*(\\\[|\$\$)|(\\\]|\$\$)(?=[ .\r]*\Z)", "", text)
            if not (shown := formula(body)):
                return raw
            line = [shown._replace(text="  " + shown.text.replace("\n", "\n  "))]
        elif kind == "table" and "|" not in self._literal:
            line = self._table(text.split("\n"))
            kept = re.sub(r"(?m)^[ |:\r-]+$", lambda divider: " " * len(divider[0]), text)
        elif _RULE.fullmatch(text) and not self._literal:
            return [Piece("─" * min(len(text.strip()), self.width), "rule"), *ending], []
        else:
            line, skipped = self._line(text)
            kept = " " * skipped + text[skipped:]
        shown_text, places, at = "".join(piece.text for piece in line), [], -1
        for found in self._must_stay.finditer(kept):
            if found[1]:
                if (at := shown_text.find(found[1], at + 1)) < 0:
                    return raw
                places.append((found.start(), at))
        return [*line, *ending], places

    def _line(self, text: str) -> tuple[Line, int]:
        """With how much of its start was markup."""
        prefix = _PREFIX.match(text)
        assert prefix
        indent, kind = text[: len(text) - len(text.lstrip())], prefix.lastgroup
        if kind and prefix[kind][0] in self._literal:
            kind = None
        skipped = prefix.end() if kind else len(indent)
        line = inline(text[skipped:], self._literal)
        if kind == "heading":
            line = [piece._replace(role=f"bold underline {piece.role}") for piece in line]
        mark = {"bullet": "• ", "quote": "▏ "}.get(kind or "", "")
        return [Piece(indent + mark, "dim" if mark else ""), *line], skipped

    def _table(self, rows: list[str]) -> Line:
        cells = [
            [inline(cell.strip(), self._literal) for cell in row.strip()[1:-1].split("|")]
            for row in rows
            if not _DIVIDER.fullmatch(row)
        ]
        none: Line = []
        widths = [max(map(width_of, column)) for column in zip_longest(*cells, fillvalue=none)]
        fits = sum(widths) + 3 * len(widths) - 3 <= self.width
        line: Line = []
        for number, row in enumerate(cells):
            is_heading = number == 0 and len(cells) < len(rows)
            head = "bold " if is_heading else ""
            if number:
                line.append(Piece("\n"))
            for column, cell in enumerate(row):
                if column:
                    line.append(Piece(" │ ", "rule"))
                line += [piece._replace(role=head + piece.role) for piece in cell]
                if fits and column + 1 < len(row):
                    line.append(Piece(" " * (widths[column] - width_of(cell))))
        return line
