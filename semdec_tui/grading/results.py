"""Which of a response's numbers it gives as results, and how firmly."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from semdec_tui.grading import cues
from semdec_tui.grading.numbers import Value
from semdec_tui.grading.plain import BOX, MARK
from semdec_tui.grading.reading import LONG, Clause, Reading

_REACH = 120  # how far from a number its cues can be
_OPERATOR = re.compile(
    r"(?: ?\(\w{1,20}\))?[ \0()]*+(?:\n[ \0]*+(?=[-+−×x]))?"
    r"(?:[-+−–×x÷/^·]|plus|minus|less|times|más|menos|moins|fois|加上?|减去?|乘以?"
    r"|(?:multiplied|divided) by|multiplié par)[ \0()]*+",
    re.I,
)
_FILLERS = {"therefore", "thus", "then", "simply", "just", "exactly", "indeed", "us", "you", "donc"}
_RULE = re.compile(r"[-_─━—=]{3}")
_ONLY_MARKS = re.compile(r"[\W_]*+")
_REMARK = re.compile(r"[(;—–]| - |, (?=which|that|i\b)| is what")  # after an opening result
# "8 legs" and "90°" are no results.
_COUNTS_THINGS = re.compile(
    r"[ -](?!(?:in|and|or|which|as|so|because|since|when|if|with|based|for)\b)[^\W\d]|[%°^/]"
    r"| \d+-[a-z]"
)
_NAMED_NEXT = re.compile(r"\0*+ is (?:the|your|our|my) (?:\w+ )?(?:answer|result|sum|total)", re.I)
_ARTICLE = re.compile(r"\b(?:the|final|correct|our|your|my) \Z", re.I)


class Strength(IntEnum):
    MENTIONED = 0  # only its size suggests a result
    STEP = 1  # an equation on parts of the operands
    WORKED = 2  # an equation on the whole, or a number that stands by itself
    STATED = 3  # named as the result


class Result(NamedTuple):
    value: Value
    strength: Strength
    clause: Clause
    lead: str  # the words that lead up to it
    terms: tuple[str, ...]  # what it was worked out from, where that is shown

    @property
    def digits(self) -> str:
        return self.value.digits


class _Place(NamedTuple):
    """A number with its surroundings."""

    value: Value
    clause: Clause
    lead: str
    rest: str  # of its clause
    alone: bool  # on its line
    terms: tuple[str, ...]  # of an expression just before, which has no result yet


def find_results(reading: Reading) -> list[Result]:
    results: list[Result] = []
    for place in _places(reading):
        if _is_ruled_out(place, reading):
            continue
        terms = place.terms or _terms_in_prose(place)
        strength = _strength(place, terms, reading)
        if strength is not None and _is_whole(place, strength, terms, reading):
            results.append(Result(place.value, strength, place.clause, place.lead, terms))
    return results


def is_opening(reading: Reading, result: Result) -> bool:
    """Whether the response opens on it, in something other than a piece of the sentence."""
    start, end = result.value[:2]
    is_first = start == reading.clauses[0].span[0] and result.strength >= Strength.WORKED
    return is_first and reading.text[start:end].lower() not in reading.stimulus.sentence.lower()


def _places(reading: Reading) -> Iterator[_Place]:
    """Each number that is not itself a term of an expression."""
    text, values = reading.text, reading.values
    index = -1
    terms: list[str] = []
    above = ""
    for clause in reading.clauses:
        for value in clause.values:
            index += 1
            previous = values[index - 1] if index else None
            continues = previous is not None and _joined(text, previous, value)
            following = values[index + 1] if index + 1 < len(values) else None
            if continues or _joined(text, value, following):
                terms = terms if continues else []
                terms.append(value.digits)
                continue
            before = text[max(clause.start, value.start - _REACH) : value.start]
            rest = text[value.end : min(clause.end, value.end + _REACH)]
            opens = _ONLY_MARKS.fullmatch(before) is not None
            own = _REMARK.split(rest)[0] if index == 0 else rest.partition("(")[0]
            alone = opens and _ONLY_MARKS.fullmatch(own) is not None
            lead = f"{above}\n{before}" if opens else before
            yield _Place(value, clause, lead, rest, alone, tuple(terms))
            terms = []
        above = clause.text[-_REACH:]


def _joined(text: str, left: Value, right: Value | None) -> bool:
    if right is None:  # cut off after the operator
        return not left.in_symbols and _OPERATOR.fullmatch(text, left.end) is not None
    same_notation = left.in_symbols == right.in_symbols
    return same_notation and _OPERATOR.fullmatch(text, left.end, right.start) is not None


def _is_ruled_out(place: _Place, reading: Reading) -> bool:
    """A date, a piece of the sentence, a count of things, or a number that is denied."""
    value, truth = place.value, reading.truth
    if value.is_year and not reading.decoded:
        return True
    if value.digits != truth.total:
        if value.in_symbols and len(value.digits) == 1 and place.rest.startswith(" ="):
            return True
        if value.in_symbols and any(value.digits in operand for operand in truth.operands):
            return len(value.digits) > 1 or len(truth.total) < 3
        if not truth.could_be(value.digits) and _COUNTS_THINGS.match(place.rest):
            return True
    last_words = " ".join(place.lead[-24:].replace(MARK, " ").split()[-2:])
    if last_words.endswith("≠") or cues.ends_with(cues.DENIES, last_words):
        return True
    return place.rest.lstrip(MARK).startswith((" is", " was", " can")) and bool(
        cues.REJECTS.search(place.rest[:24])
    )


def _is_whole(place: _Place, strength: Strength, terms: tuple[str, ...], reading: Reading) -> bool:
    """An operand, or a step such as a partial product, has to be put forward as the result."""
    value, truth = place.value, reading.truth
    if BOX in place.lead[-4:] and value is reading.values[-1]:
        return True
    stated = strength is Strength.STATED
    if value.digits in truth.operands:
        is_all = place.alone and len(reading.clauses) == 1 and value.digits == truth.total
        ends = place.clause.values[-1].digits == value.digits and BOX not in place.lead[-4:]
        ends &= not value.in_symbols or value.digits == truth.total  # or else it is an echo
        return is_all or (ends and (stated or truth.are_operands(place.terms)))
    if _RULE.search(place.lead):
        terms = ()  # it may be the first of several rows under a column
    is_step = reading.decoded and value.digits != truth.total and truth.is_step(value.digits, terms)
    return not is_step or (stated and not terms)


def _terms_in_prose(place: _Place) -> tuple[str, ...]:
    """The two numbers of "adding 854 and 936 gives"."""
    if place.value is place.clause.values[0] or not cues.ADDING.search(place.lead):
        return ()
    return tuple(re.findall(r"\d+", place.lead.replace(",", ""))[-2:])


def _strength(place: _Place, terms: tuple[str, ...], reading: Reading) -> Strength | None:
    value, truth = place.value, reading.truth
    whole = truth.could_be(value.digits) or truth.are_operands(terms)
    oversized = len(value.digits) > len(truth.total) + 1 < LONG
    is_true = value.digits == truth.total and len(truth.total) > 2
    lead = _trimmed(place.lead)
    linked = _is_link(lead)
    if not (linked or whole or place.alone or cues.ends_with(cues.RESULT_NOUN, lead)):
        return Strength.STATED if _NAMED_NEXT.match(place.rest) else None
    if whole and BOX in place.lead[-4:]:
        return Strength.STATED
    rounded = lead.endswith("≈") and "." not in value.digits  # a quotient has to be
    if not is_true and (rounded or cues.ESTIMATE.search(lead)):
        return Strength.MENTIONED if whole and len(truth.total) > LONG else None
    near = is_true or truth.resembles(value.digits)
    own_lead = re.split(r"\bfinal\b", lead, flags=re.I)[-1] if whole else lead + place.rest
    partial = not near and cues.PART.search(own_lead) is not None
    if not partial and _is_stated(place, lead, linked, whole, reading):
        return Strength.STATED
    if value.in_symbols and not whole:
        return None
    if len(terms) > 1 and (linked or place.alone):
        return Strength.STEP if (partial or not whole) and not is_true else Strength.WORKED
    # Operands that were joined or multiplied give a number about twice as long.
    if oversized and linked and not partial and len(value.digits) <= 2 * len(truth.total):
        added = cues.ends_with(cues.COPULA, lead) and cues.ADDING.search(lead[-30:])
        return Strength.WORKED if added or cues.ends_with(cues.YIELDS, lead) else None
    if partial or oversized or not whole:
        is_all = place.alone and len(reading.clauses) == 1
        return Strength.WORKED if is_all and not lead.endswith("+ =") else None
    if place.alone or (linked and (near or cues.ADDING.search(lead[-60:].rpartition("\n")[2]))):
        return Strength.WORKED
    if len(truth.total) > 2:
        set_apart = place.lead.endswith(MARK) and place.rest.startswith(MARK)
        return Strength.WORKED if set_apart and is_true else Strength.MENTIONED
    return None


def _trimmed(lead: str) -> str:
    """A lead without the marks and empty words between its last real word and the number."""
    while True:
        lead = lead.rstrip(" \n\0(|,")
        head, _, word = lead.rpartition(" ")
        if word.lower() not in _FILLERS:
            return lead
        lead = head


def _is_link(lead: str) -> bool:
    """Whether a lead ends by pointing at what follows: "is", "gives", "=", or a column's rule."""
    if lead.endswith(("=", "≈", ":", "→", BOX)) or _RULE.fullmatch(lead[-3:]):
        return True
    return any(cues.ends_with(cue, lead) for cue in (cues.COPULA, cues.YIELDS, cues.SETTLES_ON))


def _is_stated(place: _Place, lead: str, linked: bool, whole: bool, reading: Reading) -> bool:
    if BOX in place.lead[-4:] or _NAMED_NEXT.match(place.rest):
        return True
    if whole and cues.ends_with(cues.SETTLES_ON, lead) and not place.value.in_symbols:
        return reading.truth.resembles(place.value.digits)
    nouns = list(cues.RESULT_NOUN.finditer(lead))
    if not nouns:
        return False
    noun = nouns[-1]
    between = lead[noun.end() :]
    if whole:
        return linked or not between
    if "," in between or (between and not linked) or (not between and not place.alone):
        return False
    # Where "answer" is itself a symbol, "answer = 0" is a row of the table.
    if noun[0] in reading.stimulus.table.by_symbol:
        return _ARTICLE.search(lead, 0, noun.start()) is not None
    return not place.terms or not between.endswith("=")
