"""Numbers spelled in the new symbols.

Symbols are ordinary words and marks, so a run of them can start in prose ("the answer is"), and
a comma or full stop in it may or may not be a digit. Each run is read every way that its
surroundings allow.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import DIGITS
from semdec_tui.grading.numbers import LETTER, Value
from semdec_tui.grading.plain import BOX, MARK

_LONGEST_RUN = 500  # the longest result has under 200 digits, and each may have a comma after it
_SEPARATOR = r" ?(?:[-–,;|/·] ?)?"
_BARE_GAP = re.compile(_SEPARATOR)
_MARKED_GAP = re.compile(rf",? ?\0++{_SEPARATOR}[\0{BOX}]*+ ?")
_LINE_GAP = re.compile(r"[\0 ]*+\n[\0 ]*+")
_ENDS_LINE = re.compile(r"[\0 ]*+(?:\n|\Z)")
_PROSE_BEFORE = re.compile(r"\w*[^\W\d] \Z|[\u4e00-\u9fff]\Z")
_PROSE_AFTER = re.compile(r" [^\W\d]|\0*+:|['’]\w|[\u4e00-\u9fff]")
_LEAD_INS = {
    "is",
    "as",
    "be",
    "to",
    "get",
    "gives",
    "equals",
    "or",
    "est",
    "es",
    "ist",
    *",:是为于",
}
_NAMES_RESULT = re.compile(r"\b(?:answer|result|sum|total)(?: is|:)\Z", re.I)
_NAMED = re.compile(
    r"\b(?:result|sum)(?: is:?|:)\0* (?:\0++([^\0\n\d]{1,80}?)\.?\0|([^\0\n\d.(]{1,80})\.?$)",
    re.I | re.M,
)
_LEAD_OUT = re.compile(r" ?[,.;] | (?:is what|in|as|with|using|which|or|when)\b", re.I)
_PUNCTUATION = set(",.;:!?-")
_MARK_NAMES = {"comma": ",", "period": ".", "full stop": ".", "question mark": "?"}


class _Symbol(NamedTuple):
    start: int
    end: int
    text: str
    digit: str


class Speller:
    """Finds the numbers that a text spells in one table's symbols."""

    def __init__(self, stimulus: Stimulus) -> None:
        self._total, self._sentence = str(stimulus.result), stimulus.sentence
        self._known = {self._total, *map(str, stimulus.calculation.terms)}
        glyphs = {*DIGITS, self._total[0]}  # and the minus, where the true result has one
        digits = {symbol: glyph for glyph, symbol in stimulus.table.rows if glyph in glyphs}
        if all(symbol == glyph for symbol, glyph in digits.items()):
            digits = {}
        elif len(self._total) > 2:
            digits.setdefault(stimulus.result_symbols.replace(" ", ""), self._total)
        names = {name: digits[mark] for name, mark in _MARK_NAMES.items() if mark in digits}
        self._digits = {symbol.lower(): glyph for symbol, glyph in digits.items()} | names | digits
        self._pattern = any_of(list(self._digits))

    def find(self, text: str) -> Iterator[Value]:
        for run in self._runs(text):
            if len(run) <= _LONGEST_RUN and (value := self._read(text, run)):
                yield value
        for found in _NAMED.finditer(text):
            yield from self._read_loosely(found)

    def _read_loosely(self, found: re.Match[str]) -> Iterator[Value]:
        """What is named as the result and is mostly symbols is a number, with a ? for the rest."""
        words = (found[1] or found[2]).split()
        digits = [self._digits.get(word.lower(), "?") for word in words]
        mostly = len(self._total) + 1 >= len(words) > 2 * digits.count("?") > 0
        if mostly and " ".join(words) not in self._sentence:
            # A word that an imported table lacks may be its filler.
            lacking = "".join(d if d in self._digits.values() else "?" for d in self._total)
            number = self._total if lacking == "".join(digits) else "".join(digits)
            yield Value(*found.span(found.lastindex or 0), number, True)

    def _runs(self, text: str) -> Iterator[list[_Symbol]]:
        run: list[_Symbol] = []
        for found in self._pattern.finditer(text):
            if run and _separates_quotes(text, found):
                continue
            digit = self._digits.get(found[0]) or self._digits.get(found[0].lower(), "")
            symbol = _Symbol(*found.span(), found[0], digit)
            if run and not _continues(text, run[-1], symbol):
                yield run
                run = []
            run.append(symbol)
        if run:
            yield run

    def _read(self, text: str, run: list[_Symbol]) -> Value | None:
        """A reading that gives the truth or an operand, else the likeliest, unless it is prose."""
        if len(run) == 1 and run[0].digit != self._total and run[0].text in _PUNCTUATION:
            return None
        starts, ends = _starts(text, run), _ends(text, run)
        cuts = product([*starts, 0], [*ends, len(run)])
        exact = [(first, first + len(self._total)) for first in starts]  # whatever follows
        for first, last in [*cuts, *exact] if len(run) > 2 or len(run[0].digit) > 2 else ():
            for symbols in _punctuated(run[first:last]):
                value = _value(symbols)
                if value.digits in self._known and len(value.digits) > 2:
                    return value
        if not (starts and ends):
            return None
        readings = list(_punctuated(run[starts[0] : ends[0]]))
        for symbols in readings:
            if _value(symbols).digits == self._total:
                return _value(symbols)
        # Symbols that look like digits or signs are far more often just that.
        if readings and any(_is_wordlike(symbol.text) for symbol in readings[0]):
            return _value(readings[0])
        return None


def _value(symbols: list[_Symbol]) -> Value:
    return Value(symbols[0].start, symbols[-1].end, "".join(s.digit for s in symbols), True)


def _is_wordlike(symbol: str) -> bool:
    return not symbol.isascii() or any(char.isalpha() for char in symbol)


def any_of(words: list[str]) -> re.Pattern[str]:
    """Matches any of these as a whole word, in either case."""
    whole = re.compile(LETTER)
    spaced = [word for word in words if whole.match(word[0]) and whole.match(word[-1])]
    bounded, free = (
        "|".join(map(re.escape, sorted(group, key=len, reverse=True))) or "(?!)"
        for group in (spaced, [word for word in words if word not in spaced])
    )
    return re.compile(rf"(?<![0-9a-zà-ÿа-я])(?:{bounded})(?![0-9a-zà-ÿа-я])|{free}", re.I)


def _separates_quotes(text: str, found: re.Match[str]) -> bool:
    """The bare comma in "is", "answer" is no digit."""
    return found[0] == "," and text[found.start() - 1 : found.end() + 2] == f"{MARK}, {MARK}"


def _continues(text: str, before: _Symbol, after: _Symbol) -> bool:
    """Whether two symbols belong to one number: no quote only opens or closes between them."""
    gap = text[before.end : after.start]
    if _BARE_GAP.fullmatch(gap):
        return True
    if "\n" in gap:  # one symbol to a line
        line = text[max(before.start - 4, 0) : before.start].rstrip("\0 ")
        alone = line[-1:] in ("", "\n") and _ENDS_LINE.match(text, after.end)
        return bool(alone and _LINE_GAP.fullmatch(gap))
    quoted = [
        text[symbol.start - 1 : symbol.start] == MARK == text[symbol.end : symbol.end + 1]
        for symbol in (before, after)
    ]
    if all(quoted) or (gap.startswith(",") and gap.count(MARK) > 1):
        return bool(_MARKED_GAP.fullmatch(gap))
    # A mark is often quoted among bare words: is answer the studio ",".
    marks = [symbol.text in _PUNCTUATION for symbol in (before, after)]
    return gap.strip("\0 ") == "" and any(q and m for q, m in zip(quoted, marks, strict=True))


def _starts(text: str, run: list[_Symbol]) -> list[int]:
    """Where a number may begin, likeliest first: at once, or after a lead-in made of symbols."""
    before = text[max(run[0].start - 12, 0) : run[0].start]
    in_prose = _PROSE_BEFORE.search(before)
    after_lead_in = [
        count
        for count, symbol in enumerate(run[:4], 1)
        if symbol.text in _LEAD_INS
        and (in_prose or _NAMES_RESULT.search(text, run[0].start, symbol.end))
    ]
    if in_prose:
        return [0, *after_lead_in] if in_prose[0].strip() in _LEAD_INS else after_lead_in
    return [*after_lead_in, 0]


def _ends(text: str, run: list[_Symbol]) -> list[int]:
    """Where a number may end: with the run, or before prose that starts with symbols."""
    if not _PROSE_AFTER.match(text, run[-1].end):
        return [len(run)]
    tail = range(max(len(run) - 4, 1), len(run))
    ends = [index for index in tail if _LEAD_OUT.match(text, run[index - 1].end)]
    return [*ends, len(run)] if _LEAD_OUT.match(text, run[-1].end) else ends


def _punctuated(run: list[_Symbol]) -> Iterator[list[_Symbol]]:
    """The run with its commas as separators and as digits, and again without its last marks."""
    for spare in range(min(3, len(run))):
        kept = run[: len(run) - spare]
        if len(kept) > 2 and all(symbol.text == "," for symbol in kept[1::2]):
            yield kept[::2]
        yield kept
        if kept[-1].text not in _PUNCTUATION:
            return
