"""Numbers spelled in the new symbols.

Symbols are ordinary words and marks, so a run of them can start in prose ("The result is:") and
end in it. Typography tells them apart: a mark that stands between spaces is a symbol, and one that
clings to a word may be punctuation.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import DIGITS
from semdec_tui.grading.numbers.number import Number
from semdec_tui.grading.plain import BOX, MARK, any_of

_LONGEST_RUN = 500  # the longest result has under 200 digits, and each may have a comma after it
_LONGEST_PHRASE = 12  # symbols of the reply's own words, at either end of a run
_SEPARATOR = r" ?(?:[-–,;|/·] ?)?"
_BARE_GAP = re.compile(_SEPARATOR)
_MARKED_GAP = re.compile(rf",? ?\0++{_SEPARATOR}[\0{BOX}]*+ ?")
_LINE_GAP = re.compile(r"[\0 ]*+\n[\0 ]*+")
_ENDS_LINE = re.compile(r"[\0 ]*+(?:\n|\Z)")
_PROSE_BEFORE = re.compile(r"[^\W\d] \Z|[\u4e00-\u9fff]\Z")
_PROSE_AFTER = re.compile(r" [^\W\d]|\0*+:|['’]\w|[\u4e00-\u9fff]")

_NOUN = "(?:answer|result|sum|total|product|difference|solution)"
_VERB = "(?:is|as|be|to|get|gives|equals|or|est|es|ist)"
# Words that lead up to a number, and those among them that can be nothing else.
_LEAD_IN = re.compile(rf"(?:\b{_VERB} |[是为于:])\Z", re.I)
_NAMES_RESULT = re.compile(
    rf"(?:\b{_NOUN}(?: of the \w+|,? in (?:the )?(?:new )?symbols,?)? is "
    r"|\b(?:it|that) (?:is|gives) |\w: "
    r"|(?:résultat|réponse) : |(?:结果|答案)[是为]:? ?)\Z",
    re.I,
)
_NAMES_RESULT_AGAIN = re.compile(rf"\b(?:(?:the|final) {_NOUN}(?: is:?|:)|\best :) \Z", re.I)
_LEAD_OUT = re.compile(r"[,.;!] | (?:is what|in|as|with|using|which|or|when)\b", re.I)
_NAMED_LEAD_OUT = re.compile(
    rf",? (?:in (?:the |your )?(?:new )?(?:symbols|notation)"
    rf"|is (?:the|my|your) (?:final )?{_NOUN})\b"
)
_NAMED = re.compile(
    r"\b(?:result|sum)(?: is:?|:)\0* (?:\0++([^\0\n\d]{1,80}?)\.?\0|([^\0\n\d.(]{1,80})\.?$)",
    re.I | re.M,
)
_PUNCTUATION = set(",.;:!?-。？！\"'()")
_MARK_NAMES = {"comma": ",", "period": ".", "full stop": ".", "question mark": "?"}


class _Symbol(NamedTuple):
    start: int
    end: int
    text: str
    digit: str
    clings: bool  # it is a mark with no space before it, so it may be punctuation


_Run = list[_Symbol]


class Speller:
    """Finds the numbers that a text spells in one table's symbols."""

    def __init__(self, stimulus: Stimulus) -> None:
        self._total, self._sentence = str(stimulus.result), stimulus.sentence
        self._known = {self._total, *map(str, stimulus.calculation.terms)}
        digits = {symbol: glyph for glyph, symbol in stimulus.table.rows if glyph in DIGITS + "-"}
        if all(symbol == glyph for symbol, glyph in digits.items()):
            digits = {}
        elif len(self._total) > 2:
            digits.setdefault(stimulus.result_symbols.replace(" ", ""), self._total)
        names = {name: digits[mark] for name, mark in _MARK_NAMES.items() if mark in digits}
        self._digits = {symbol.lower(): glyph for symbol, glyph in digits.items()} | names | digits
        self._pattern = any_of(list(self._digits))

    def find(self, text: str, equation_ends: set[int]) -> Iterator[Number]:
        """A number starts afresh where an equation in symbols ends."""
        for run in self._runs(text, equation_ends):
            ends_equation = run[0].start in equation_ends
            if len(run) <= _LONGEST_RUN and (number := self._read(text, run, ends_equation)):
                yield number
        for found in _NAMED.finditer(text):
            if equation_ends.isdisjoint(range(*found.span())):
                yield from self._read_loosely(found)

    def _read_loosely(self, found: re.Match[str]) -> Iterator[Number]:
        """What is named as the result and is mostly symbols is a number, with a ? for the rest."""
        words = (found[1] or found[2]).split()
        digits = [self._digits.get(word.lower(), "?") for word in words]
        strangers = sum(not self._is_spelled(word) for word in words)
        is_mostly_symbols = 0 < 2 * strangers < len(words) <= len(self._total) + 1
        if is_mostly_symbols and " ".join(words) not in self._sentence:
            # A word that an imported table lacks may be its filler.
            lacking = "".join(d if d in self._digits.values() else "?" for d in self._total)
            number = self._total if lacking == "".join(digits) else "".join(digits)
            yield Number(*found.span(found.lastindex or 0), number, in_symbols=True)

    def _is_spelled(self, word: str) -> bool:
        """Whether a word is symbols alone, though punctuation may cling to them."""
        rest, symbols = self._pattern.subn("", word)
        return symbols > 0 and _PUNCTUATION.issuperset(rest)

    def _runs(self, text: str, equation_ends: set[int]) -> Iterator[_Run]:
        run: _Run = []
        for found in self._pattern.finditer(text):
            start, end = found.span()
            is_sign = found[0] == "-" and text[end : end + 1].isdigit()
            if is_sign or (run and _separates_quotes(text, found)):
                continue
            digit = self._digits.get(found[0]) or self._digits.get(found[0].lower(), "")
            clings = found[0] in _PUNCTUATION and _clings(text, start)
            symbol = _Symbol(start, end, found[0], digit, clings)
            continues = run and start not in equation_ends and _continues(text, run[-1], symbol)
            is_operator = continues and self._is_operator(text, symbol)
            if run and (is_operator or not continues):
                yield run
                run = []
            if not is_operator:
                run.append(symbol)
        if run:
            yield run

    def _is_operator(self, text: str, symbol: _Symbol) -> bool:
        """Whether a minus that follows other symbols parts two numbers, and is no sign."""
        if symbol.digit != "-":
            return False
        may_be_sign = self._total.startswith("-") or _follows_name_of_result(text, symbol)
        return not may_be_sign

    def _read(self, text: str, run: _Run, ends_equation: bool) -> Number | None:
        """A reading that gives the truth or an operand, else the likeliest, unless it is prose."""
        if len(run) == 1 and (run[0].clings or run[0].digit == "-"):
            return None
        starts = [0] if ends_equation else _starts(text, run)
        ends = _ends(text, run)
        likely = list(_readings(run, starts, ends))
        for symbols in likely:
            if _digits(symbols) == self._total:
                return _number(symbols)
        # Three symbols or more spell a known number by design, whatever prose is around them.
        may_be_known = len(run) > 2 or len(run[0].digit) > 2
        any_start = [*starts, *_first_word(text, run)] if may_be_known else starts
        for symbols in _readings(run, any_start, ends or [len(run)]):
            if _digits(symbols) in self._known and len(_digits(symbols)) > 2:
                return _number(symbols)
        # Symbols that look like digits or signs are far more often just that.
        if not likely or not any(_is_wordlike(symbol.text) for symbol in likely[0]):
            return None
        is_lead_out = _NAMED_LEAD_OUT.match(text, max(run[0].start - len(" is "), 0))
        return None if is_lead_out else _number(likely[0])


def find_equation_ends(text: str, stimulus: Stimulus) -> set[int]:
    """Where a result would start, after each copy of the whole calculation in symbols."""
    *terms, equals = (word.lower() for word in stimulus.words)
    if "".join(terms) not in text.lower().replace(" ", ""):  # which spares compiling a pattern
        return set()
    written = " ?".join(map(re.escape, terms))
    equation = rf"{written} ?(?:{re.escape(equals)}(?![a-z])(?:\0* ?[=→])?|=)[ \0{BOX}]*+"
    return {found.end() for found in re.finditer(equation, text, re.IGNORECASE)}


def _digits(symbols: _Run) -> str:
    return "".join(symbol.digit for symbol in symbols)


def _number(symbols: _Run) -> Number:
    return Number(symbols[0].start, symbols[-1].end, _digits(symbols), in_symbols=True)


def _is_wordlike(symbol: str) -> bool:
    return not symbol.isascii() or any(char.isalpha() for char in symbol)


def _clings(text: str, start: int) -> bool:
    """Whether a mark follows a word, or a closing quote, with no space between them."""
    before = text[max(start - 4, 0) : start].rstrip(MARK + BOX)
    return bool(before) and not before[-1].isspace() and before[-1] != "("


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
    both_quoted = _is_quoted(text, before) and _is_quoted(text, after)
    if both_quoted or (gap.startswith(",") and gap.count(MARK) > 1):
        return bool(_MARKED_GAP.fullmatch(gap))
    # A mark is often quoted among bare words: is answer the studio ",".
    quoted_mark = any(s.text in _PUNCTUATION and _is_quoted(text, s) for s in (before, after))
    return quoted_mark and not gap.strip("\0 ")


def _is_quoted(text: str, symbol: _Symbol) -> bool:
    return text[symbol.start - 1 : symbol.start] == MARK == text[symbol.end : symbol.end + 1]


def _follows_name_of_result(text: str, symbol: _Symbol) -> bool:
    lead = _before(text, symbol)
    return bool(_NAMES_RESULT.search(lead) or _NAMES_RESULT_AGAIN.search(lead))


def _first_word(text: str, run: _Run) -> list[int]:
    """Where the run's words begin, unless some of them name the result."""
    if any(_follows_name_of_result(text, symbol) for symbol in run[1:_LONGEST_PHRASE]):
        return []
    return [1] if run[0].clings else [0]


def _starts(text: str, run: _Run) -> list[int]:
    """Where a number may begin, likeliest first: after the words that lead up to it, or at once."""
    starts: list[int] = []
    first = run[0].start
    in_prose = run[0].clings or _PROSE_BEFORE.search(text, max(first - 2, 0), first) is not None
    opens_on_number = not in_prose
    led_in = False  # after which a second "is" or "to" is a digit
    for index, symbol in enumerate(run[:_LONGEST_PHRASE]):
        if symbol.clings:
            continue
        lead = _before(text, symbol)
        named = (_NAMES_RESULT_AGAIN if led_in else _NAMES_RESULT).search(lead)
        if named:
            starts = [index, *starts] if led_in else [index]
            # The run may be "answer is ...", all digits, unless that phrase began before it.
            began_before = symbol.start - len(named[0]) < first
            if began_before or ":" in named[0]:
                opens_on_number = False
            led_in = True
        elif not led_in and (in_prose or index == 0) and _LEAD_IN.search(lead):
            starts.append(index)
            led_in = True
        elif not led_in and in_prose and lead.endswith(", "):
            starts.append(index)
    return [*starts, 0] if opens_on_number else starts


def _before(text: str, symbol: _Symbol) -> str:
    return text[max(symbol.start - 40, 0) : symbol.start].rstrip(MARK)


def _ends(text: str, run: _Run) -> list[int]:
    """Where a number may end, likeliest first: before the words that follow it, or with the run."""
    tail = range(max(len(run) - _LONGEST_PHRASE, 1), len(run) + 1)
    ends = [index for index in tail if _NAMED_LEAD_OUT.match(text, run[index - 1].end)]
    if not _PROSE_AFTER.match(text, run[-1].end):
        return [*ends, len(run)]
    led_out = [index for index in tail[-5:] if _LEAD_OUT.match(text, run[index - 1].end)]
    # In "in in the table", the first is a digit.
    return ends or [i for i in led_out if i + 1 not in led_out or run[i].clings]


def _readings(run: _Run, starts: list[int], ends: list[int]) -> Iterator[_Run]:
    """With its commas as separators and as digits, and again without each mark that closes it."""
    for start, end in product(starts, ends):
        symbols = run[start:end]
        for _ in range(3):
            if not symbols:
                break
            if _is_parted_by_commas(symbols):
                yield symbols[::2]
            yield symbols
            if not symbols[-1].clings:
                break
            symbols = symbols[:-1]


def _is_parted_by_commas(symbols: _Run) -> bool:
    separators = symbols[1::2]
    if len(symbols) < 3 or len(symbols) % 2 == 0:
        return False
    return all(mark.clings and mark.text in ",-" for mark in separators)
