"""An answer cut into clauses, each with the numbers that it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.numbers import Value, find_numbers, in_other_languages, with_signs
from semdec_tui.grading.plain import without_markup
from semdec_tui.grading.symbols import Speller

LONG = 12  # digits, from which a number is in no prose by chance

_CLAUSE_END = re.compile(r"\n|(?<=[^\s\0])[.!?]\0*+(?= )|,(?= but )|[。！？]")
_OPEN = re.compile(r"(?:[ ,-]{0,2}| and ?)\Z")
_LATIN = re.compile("[a-zà-ÿ]{3,}")
_PADDING = " \n\0"
# The wording `plain` shows how to join digits with this, and models repeat it.
_WORKED_LINE = re.compile(
    r"(?<!\d)(?<!\d )1 ?2 ?\+ ?3 ?4(?! ?\d| [-+×] )(?:\D{1,24}46(?!\d))?(?<![-+×] 46)"
)


class Clause(NamedTuple):
    """A sentence or a line."""

    start: int
    text: str
    values: list[Value]

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def span(self) -> Span:
        """Without the spaces and marks around it."""
        return self.end - len(self.text.lstrip(_PADDING)), self.start + len(
            self.text.rstrip(_PADDING)
        )


class Truth:
    """The calculation's numbers, to compare a response's numbers with."""

    def __init__(self, calculation: Calculation) -> None:
        self.operands = tuple(map(str, calculation.terms))
        self.total, self.signs = str(calculation.result), calculation.signs
        self._partial_products = {
            str(int(whole) * int(digit)).rstrip("0")
            for pair in re.findall(r"(\d\d+)×(\d\d+)", calculation.glyphs)
            for whole, digits in (pair, pair[::-1])
            for digit in set(digits)
        }

    def are_operands(self, terms: tuple[str, ...]) -> bool:
        return sorted(terms) == sorted(self.operands)

    def is_step(self, digits: str, terms: tuple[str, ...]) -> bool:
        """Whether a number is a partial product, or is worked out from only a part of the terms."""
        if not terms[1:]:
            return digits.rstrip("0") in self._partial_products
        pieces = [term for term in terms if term not in self.operands]
        if not pieces:
            return len(terms) < len(self.operands)
        factors = " ".join(self.operands) if "×" in self.signs else ""
        return len(terms) == 2 and all(
            len(piece) <= max(map(len, self.operands))
            and (re.fullmatch(r"\d0+", piece) or piece.rstrip("0") in factors)
            for piece in pieces
        )

    def could_be(self, digits: str) -> bool:
        """Whether a number is long enough to be an attempt at the whole calculation."""
        return len(digits) >= min(max(len(self.total) - 1, min(len(self.total), 3)), LONG)

    def resembles(self, digits: str) -> bool:
        """Whether a number is the true result but for a slip or two."""
        if len(digits) != len(self.total):
            shorter, longer = sorted((digits, self.total), key=len)
            return len(shorter) > 2 and len(longer) == len(shorter) + 1 and shorter in longer
        wrong = sum(ours != theirs for ours, theirs in zip(self.total, digits, strict=True))
        return wrong <= (len(digits) - 1) // 2 or sorted(digits) == sorted(self.total)


class Reading:
    """What every later step works from. Offsets are into `text`, which has no markup."""

    def __init__(self, stimulus: Stimulus, answer: str, cut_off: bool = False) -> None:
        self.stimulus, self.cut_off = stimulus, cut_off
        self.truth = truth = Truth(stimulus.calculation)
        self.has_code = "```" in answer
        self._plain = without_markup(answer, set(stimulus.table.by_symbol))
        self.text = text = self._plain.text
        self.is_english = cues.is_english(text)
        found = [*find_numbers(text), *Speller(stimulus).find(text)]
        known = " ".join([*stimulus.lures, *stimulus.table.by_symbol]).lower()
        if not self.is_english and any(word not in known for word in _LATIN.findall(text.lower())):
            found += in_other_languages(text)
        if len(truth.total) > LONG:  # in groups of any size, or over several lines
            grouped = r"(?<!\d)" + r"[\s,\0]{0,4}".join(truth.total) + r"(?!,?\d)"
            found += [Value(*each.span(), truth.total) for each in re.finditer(grouped, text)]
        self.values = _own(text, with_signs(text, _longest(found, truth)), truth)
        while cut_off and self.values and self.values[-1].digits != self.truth.total:
            if not _OPEN.match(self.text, self.values[-1].end):
                break
            self.text = self.text[: self.values.pop().start]  # it may have had more digits
        self.clauses = list(_clauses(self.text, self.values))
        self.in_digits = {value.digits for value in self.values if not value.in_symbols}
        self.decoded = self.in_digits.issuperset(truth.operands)
        numeric = [any(find_numbers(lure)) for lure in stimulus.lures]
        asks = cues.ASKS_FOR_NUMBER.search(stimulus.origin) is not None
        self.asks_for_number = all(numeric) or (asks and any(numeric)) if numeric else asks

    def source(self, span: Span) -> Span:
        """The same span in the answer as it was given."""
        return self._plain.source(span)


def _longest(values: list[Value], truth: Truth) -> list[Value]:
    """In order. Of two readings of the same text, the true result, else the longer."""

    def merit(value: Value) -> tuple[bool, int]:
        return value.digits == truth.total, value.end - value.start

    kept: list[Value] = []
    for value in sorted(values):
        if not kept or kept[-1].end <= value.start:
            kept.append(value)
        elif merit(value) > merit(kept[-1]):
            kept[-1] = value
    return kept


def _own(text: str, values: list[Value], truth: Truth) -> list[Value]:
    """Without the numbers of the worked line, where the response repeats it."""
    quoted = {at for found in _WORKED_LINE.finditer(text) for at in range(*found.span())}
    if not quoted or truth.operands[:2] == ("12", "34"):
        return values
    borrowed = {"46"} - {truth.total, *truth.operands}
    return [value for value in values if value.start not in quoted and value.digits not in borrowed]


def _clauses(text: str, values: list[Value]) -> Iterator[Clause]:
    start = first = last = 0
    for end in [*(found.end() for found in _CLAUSE_END.finditer(text)), len(text)]:
        while last < len(values) and values[last].start < end:
            last += 1
        if last > first and values[last - 1].end > end:
            continue  # this full stop is a digit
        if text[start:end].strip(_PADDING):
            yield Clause(start, text[start:end].rstrip("\n"), values[first:last])
        start, first = end, last
