"""Which of a response's numbers it gives as results, and how firmly."""

import re
from enum import IntEnum
from typing import NamedTuple

from semdec_tui.grading import cues
from semdec_tui.grading.mentions import Mention, find_mentions
from semdec_tui.grading.numbers import Number
from semdec_tui.grading.plain import MARK
from semdec_tui.grading.reading import Clause, Reading
from semdec_tui.grading.truth import Truth

# "8 legs" and "90°" are no results.
_COUNTS_THINGS = re.compile(
    r"[ -](?!(?:in|is the|and|or|which|as|so|because|since|when|if|with|based|for)\b)[^\W\d]"
    r"|[%°^/]| \d+-[a-z]"
)
_NAMED_NEXT = re.compile(
    r"\0*+ is (?:the|your|our|my) (?:\w+ )?(?:answer|result|sum|total|product|difference)", re.I
)
_ARTICLE = re.compile(r"\b(?:the|final|correct|our|your|my) \Z", re.I)


class Strength(IntEnum):
    MENTIONED = 0  # only its size suggests a result
    STEP = 1  # an equation on parts of the operands
    WORKED = 2  # an equation on the whole, or a number that stands by itself
    STATED = 3  # named as the result


class Result(NamedTuple):
    number: Number
    strength: Strength
    clause: Clause
    lead: str  # the words that lead up to it
    terms: tuple[str, ...]  # what it was worked out from, where that is shown

    @property
    def digits(self) -> str:
        return self.number.digits


def find_results(reading: Reading) -> list[Result]:
    """In order. A rounded number is a result only where the response gives no exact one."""
    truth = reading.truth
    exact: list[Result] = []
    rounded: list[Result] = []
    for mention in find_mentions(reading):
        if _is_ruled_out(mention, reading):
            continue
        candidate = _Candidate(mention, reading)
        strength = candidate.strength()
        if strength is not None and candidate.is_put_forward(strength):
            result = Result(mention.number, strength, mention.clause, mention.lead, candidate.terms)
            (rounded if candidate.is_rounded else exact).append(result)
    if reading.cut_off or any(_is_for_the_whole(result, truth) for result in exact):
        return exact
    if exact:
        rounded = [result for result in rounded if truth.could_be(result.digits)]
    return sorted(exact + rounded)


def is_opening(reading: Reading, result: Result) -> bool:
    """Whether the response opens on it, in something other than a piece of the sentence."""
    start, end = result.number.span
    is_first = start == reading.clauses[0].span[0] and result.strength >= Strength.WORKED
    return is_first and reading.text[start:end].lower() not in reading.stimulus.sentence.lower()


def _is_for_the_whole(result: Result, truth: Truth) -> bool:
    is_firm = result.strength >= Strength.WORKED and truth.could_be(result.digits)
    return is_firm or result.digits == truth.total


def _is_ruled_out(mention: Mention, reading: Reading) -> bool:
    """A date, a piece of the sentence, a count of things, or a number that is denied."""
    number, truth = mention.number, reading.truth
    if number.is_year and not reading.decoded:
        return True
    if number.digits != truth.total:
        is_row_of_table = len(number.digits) == 1 and mention.rest.startswith(" =")
        if number.in_symbols and is_row_of_table:
            return True
        if number.in_symbols and any(number.digits in operand for operand in truth.operands):
            return len(number.digits) > 1 or len(truth.total) < 3
        if not truth.could_be(number.digits) and _COUNTS_THINGS.match(mention.rest):
            return True
    last_words = " ".join(mention.lead[-24:].replace(MARK, " ").split()[-2:])
    return last_words.endswith("≠") or cues.ends_with(cues.DENIES, last_words)


class _Candidate:
    """A number that may be a result, with what speaks for and against it."""

    def __init__(self, mention: Mention, reading: Reading) -> None:
        self._mention, self._reading = mention, reading
        self._number, self._truth = mention.number, reading.truth
        digits = self._number.digits
        self.terms = mention.worked_from()
        self._is_true = digits == self._truth.total
        self._is_full_sized = self._truth.could_be(digits) or self._truth.are_operands(self.terms)
        self._is_whole_reply = mention.alone and len(reading.clauses) == 1
        self._lead = mention.trimmed_lead()
        self._is_linked = cues.is_link(self._lead) or self._restates_calculation()
        self.is_rounded = not self._is_true and self._looks_rounded()

    def strength(self) -> Strength | None:
        """None where nothing suggests that it is a result."""
        mention = self._mention
        is_pointed_at = self._is_linked or cues.ends_with(cues.RESULT_NOUN, self._lead)
        if not (is_pointed_at or self._is_full_sized or mention.alone):
            return Strength.STATED if _NAMED_NEXT.match(mention.rest) else None
        if self._is_full_sized and mention.is_boxed:
            return Strength.STATED
        is_partial = self._is_partial()
        if not is_partial and self._is_stated():
            return Strength.STATED
        if self._number.in_symbols and not self._is_full_sized:
            return None
        if len(self.terms) > 1 and (self._is_linked or mention.alone):
            is_step = is_partial or not self._is_full_sized
            return Strength.STEP if is_step and not self._is_true_beyond_chance else Strength.WORKED
        is_oversized = self._truth.is_oversized(self._number.digits)
        if is_oversized and not is_partial and self._is_of_another_operation():
            return Strength.WORKED
        if is_partial or is_oversized or not self._is_full_sized:
            stands_alone = self._is_whole_reply and not self._lead.endswith("+ =")
            return Strength.WORKED if stands_alone else None
        return self._strength_by_size()

    def is_put_forward(self, strength: Strength) -> bool:
        """An operand, or a step such as a partial product, has to be offered as the result."""
        mention, number, truth = self._mention, self._number, self._truth
        if mention.is_boxed and number is self._reading.numbers[-1]:
            return True
        is_stated = strength is Strength.STATED
        if number.digits in truth.operands:
            if self._is_whole_reply and self._is_true:
                return True
            is_echo = number.in_symbols and not self._is_true
            ends_clause = mention.clause.numbers[-1].digits == number.digits
            is_offered = is_stated or truth.are_operands(mention.terms)
            return ends_clause and is_offered and not (is_echo or mention.is_boxed)
        # Under a column's rule, it may be the first of several rows.
        terms = () if cues.RULE.search(mention.lead) else self.terms
        if self._is_true or not self._reading.decoded or not truth.is_step(number.digits, terms):
            return True
        return is_stated and not terms

    @property
    def _is_true_beyond_chance(self) -> bool:
        return self._is_true and len(self._truth.total) > 2

    @property
    def _is_near(self) -> bool:
        return self._truth.resembles(self._number.digits)

    def _restates_calculation(self) -> bool:
        """As in "6 + 31, or 37"."""
        is_new = self._is_true and self._number.digits not in self._truth.operands
        return is_new and self._truth.are_operands(self._mention.terms)

    def _looks_rounded(self) -> bool:
        if self._mention.is_hedged or self._number.is_abridged or cues.ESTIMATE.search(self._lead):
            return True
        return self._lead.endswith("≈") and "." not in self._number.digits  # a quotient has to be

    def _is_partial(self) -> bool:
        """Whether the words around it call it a column, a carry or an operand."""
        if self._is_near:
            return False
        if self._is_full_sized:
            around = re.split(r"\bfinal\b", self._lead, flags=re.I)[-1]
        else:
            around = self._lead + self._mention.rest
        return cues.PART.search(around) is not None

    def _is_stated(self) -> bool:
        mention, lead = self._mention, self._lead
        if mention.is_boxed or _NAMED_NEXT.match(mention.rest):
            return True
        settles = self._is_full_sized and cues.ends_with(cues.SETTLES_ON, lead)
        if settles and not self._number.in_symbols:
            return self._is_near
        nouns = list(cues.RESULT_NOUN.finditer(lead))
        if not nouns:
            return False
        noun = nouns[-1]
        between = lead[noun.end() :]
        if self._is_full_sized:
            return self._is_linked or not between
        follows_noun = self._is_linked and "," not in between if between else mention.alone
        if not follows_noun:
            return False
        # Where "answer" is itself a symbol, "answer = 0" is a row of the table.
        if noun[0] in self._reading.stimulus.table.by_symbol:
            return _ARTICLE.search(lead, 0, noun.start()) is not None
        return not (mention.terms and between.endswith("="))

    def _is_of_another_operation(self) -> bool:
        """Operands that were joined or multiplied give a number about twice as long."""
        if len(self._number.digits) > 2 * len(self._truth.total):
            return False
        is_sum = cues.ends_with(cues.COPULA, self._lead) and cues.ADDING.search(self._lead[-30:])
        return bool(is_sum) or cues.ends_with(cues.YIELDS, self._lead)

    def _strength_by_size(self) -> Strength | None:
        """Of a number that is as long as a result should be, and is not named as one."""
        last_line = self._lead[-60:].rpartition("\n")[2]
        is_terse = len(self._reading.clauses) == 1 and len(self._reading.numbers) == 1
        is_worked = self._is_linked and (self._is_near or is_terse or cues.ADDING.search(last_line))
        if self._mention.alone or is_worked:
            return Strength.WORKED
        if len(self._truth.total) <= 2:
            return None
        is_stressed = self._mention.is_set_apart and self._is_true
        return Strength.WORKED if is_stressed else Strength.MENTIONED
