"""Each number of a response with the words around it, and the expression that led to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from semdec_tui.grading import cues
from semdec_tui.grading.numbers import Number
from semdec_tui.grading.plain import BOX, MARK
from semdec_tui.grading.reading import Clause, Reading

_REACH = 120  # how far from a number its cues can be
_OPERATOR = re.compile(
    r"(?: ?\(\w{1,20}\))?[ \0()]*+(?:\n[ \0]*+(?=[-+−×x]))?"
    r"(?:[-+−–×x÷/^·]|plus|minus|less|times|más|menos|moins|fois|加上?|减去?|乘以?"
    r"|(?:multiplied|divided) by|multiplié par)[ \0()]*+",
    re.I,
)
_HEDGE = re.compile(rf"{cues.ROUGHLY.pattern}:? ?(?P<marks>[\0{BOX}]*+)\Z", re.I)
_ONLY_MARKS = re.compile(r"[\W_]*+")
_ASIDE = re.compile(r"[(;—–]| - |, (?=which|that|i\b)| is what")  # after an opening result
_EMPTY_WORDS = re.compile("therefore|thus|then|simply|just|exactly|indeed|us|you|donc", re.I)


class Mention(NamedTuple):
    number: Number
    clause: Clause
    lead: str  # the words that lead up to it
    rest: str  # of its clause
    alone: bool  # on its line
    terms: tuple[str, ...]  # of an expression just before, which has no result yet
    is_hedged: bool  # by "about" or the like, which is left out of `lead`

    @property
    def is_boxed(self) -> bool:
        return BOX in self.lead[-4:]

    @property
    def is_set_apart(self) -> bool:
        """In bold, in quotes or the like."""
        return self.lead.endswith(MARK) and self.rest.startswith(MARK)

    def trimmed_lead(self) -> str:
        """Without the marks and empty words between its last real word and the number."""
        lead = self.lead
        while True:
            lead = lead.rstrip(" \n\0(|,")
            head, _, word = lead.rpartition(" ")
            if not _EMPTY_WORDS.fullmatch(word):
                return lead
            lead = head

    def worked_from(self) -> tuple[str, ...]:
        """The terms of its expression, or the two numbers of "adding 854 and 936 gives"."""
        if self.terms or self.number is self.clause.numbers[0] or not cues.ADDING.search(self.lead):
            return self.terms
        return tuple(re.findall(r"\d+", self.lead.replace(",", ""))[-2:])


def find_mentions(reading: Reading) -> Iterator[Mention]:
    """Each number that is not itself a term of an expression."""
    text, numbers = reading.text, reading.numbers
    index = -1
    terms: list[str] = []
    above = ""
    for clause in reading.clauses:
        for number in clause.numbers:
            index += 1
            continues = index > 0 and _are_joined(text, numbers[index - 1], number)
            following = numbers[index + 1] if index + 1 < len(numbers) else None
            if continues or _are_joined(text, number, following):
                terms = terms if continues else []
                terms.append(number.digits)
                continue
            yield _mention(reading, number, clause, above, tuple(terms))
            terms = []
        above = clause.text[-_REACH:]


def _mention(
    reading: Reading, number: Number, clause: Clause, above: str, terms: tuple[str, ...]
) -> Mention:
    before = reading.text[max(clause.start, number.start - _REACH) : number.start]
    rest = reading.text[number.end : min(clause.end, number.end + _REACH)]
    hedge = _HEDGE.search(before, max(len(before) - 30, 0))
    if hedge:
        before = before[: hedge.start()] + hedge["marks"]
    is_true = number.digits == reading.truth.total
    may_answer_sentence = reading.asks_for_number and not (number.in_symbols or is_true)
    has_own_sign = "=" in before[-4:] and not (number.in_symbols or is_true)
    if number.ends_equation and not (terms or has_own_sign or may_answer_sentence):
        before = "= "  # the sentence says in symbols what "34825 + 6071 =" does
        terms = reading.truth.operands if is_true else ()
    opens = _ONLY_MARKS.fullmatch(before) is not None
    own_rest = _ASIDE.split(rest)[0] if number is reading.numbers[0] else rest.partition("(")[0]
    alone = opens and _ONLY_MARKS.fullmatch(own_rest) is not None
    lead = f"{above}\n{before}" if opens else before
    return Mention(number, clause, lead, rest, alone, terms, is_hedged=hedge is not None)


def _are_joined(text: str, left: Number, right: Number | None) -> bool:
    if right is None:  # cut off after the operator
        return not left.in_symbols and _OPERATOR.fullmatch(text, left.end) is not None
    if right.ends_equation or not left.has_notation_of(right):
        return False
    return _OPERATOR.fullmatch(text, left.end, right.start) is not None
