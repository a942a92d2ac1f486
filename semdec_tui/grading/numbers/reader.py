"""Every notation's numbers put together, each with its sign."""

import re
from collections.abc import Iterator

from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.verdict import Span
from semdec_tui.grading import cues
from semdec_tui.grading.numbers import words
from semdec_tui.grading.numbers.digits import in_digits
from semdec_tui.grading.numbers.number import Number
from semdec_tui.grading.numbers.symbols import Speller, find_equation_ends
from semdec_tui.grading.plain import LETTER, MARK
from semdec_tui.grading.truth import Truth

_LATIN_WORD = re.compile("[a-zà-ÿ]{3,}", re.IGNORECASE)
_MINUS = r"\-−‐‑‒–﹣－⁻➖"
_SIGN = re.compile(
    # Close up against the number, unless it joins a word or a bracket to it.
    rf"(?<!{LETTER}|[)\0{_MINUS}])\0*[{_MINUS}—]\0*\Z|(?:negative |[负負]|マイナス)\0*\Z"
    # Set apart or in words, where it may as well be an operator or a dash.
    rf"|(?P<apart>\0*(?:[{_MINUS}]|\b(?:minus|moins|menos|meno|min))\0* \0*\Z)",
    re.IGNORECASE,
)
_FRACTION_IN_WORDS = re.compile(
    r" (?:and (?:a|one)[ -](?:half|third|quarter)|point (?:one|two|three|four|five|six|seven|eight"
    r"|nine|[1-9]))\b",
    re.IGNORECASE,
)


def read_numbers(text: str, stimulus: Stimulus, truth: Truth) -> tuple[list[Number], Span | None]:
    """The numbers in order, and the last word that may be one but could not be read."""
    found = [*in_digits(text, truth), *words.in_english(text), *words.in_chinese(text)]
    equation_ends = find_equation_ends(text, stimulus)
    found += Speller(stimulus).find(text, equation_ends)
    unread = None
    if foreign_word := _last_foreign_word(text, stimulus):
        try:
            found += words.in_other_languages(text)
        except ImportError:
            unread = foreign_word
    numbers = [_with_fraction(text, number) for number in _one_reading_each(found, truth)]
    return list(_with_signs(text, numbers, truth, equation_ends)), unread


def holds_a_number(text: str) -> bool:
    has_digits = re.search(rf"(?<!{LETTER})\d++(?!{LETTER})", text)
    return bool(has_digits or any(words.in_english(text)) or any(words.in_chinese(text)))


def _last_foreign_word(text: str, stimulus: Stimulus) -> Span | None:
    if cues.is_english(text) and not words.FOREIGN_NUMBER.search(text):
        return None
    in_prompt = " ".join([*stimulus.lures, *stimulus.table.by_symbol]).lower()
    own = [word.span() for word in _LATIN_WORD.finditer(text) if word[0].lower() not in in_prompt]
    return own[-1] if own else None


def _one_reading_each(numbers: list[Number], truth: Truth) -> list[Number]:
    """In order, with no two that overlap."""
    kept: list[Number] = []
    for number in sorted(numbers):
        if kept and number.start < kept[-1].end:
            kept[-1] = _whole_of(kept[-1], number, truth)
        else:
            kept.append(number)
    return kept


def _whole_of(first: Number, second: Number, truth: Truth) -> Number:
    """The longer. Symbols can be digits or number words too, and then the true result was meant."""
    longer, shorter = sorted((first, second), key=lambda number: number.start - number.end)
    is_inside = longer.start <= shorter.start and shorter.end <= longer.end
    holds_other_words = "?" in longer.digits  # as in "The result is simply ..."
    is_only_a_part = is_inside and shorter.span != longer.span and not holds_other_words
    return shorter if shorter.digits == truth.total and not is_only_a_part else longer


def _with_fraction(text: str, number: Number) -> Number:
    if fraction := _FRACTION_IN_WORDS.match(text, number.end):
        return number._replace(end=fraction.end(), digits=number.digits + fraction[0])
    return number


def _with_signs(
    text: str, numbers: list[Number], truth: Truth, equation_ends: set[int]
) -> Iterator[Number]:
    previous = None
    for number in numbers:
        start, digits = number.start, number.digits
        floor = max(start - 12, previous.end if previous else 0)
        if start not in equation_ends and (minus := _SIGN.search(text, floor, start)):
            at = minus.end() - len(minus[0].lstrip(MARK))
            if at in equation_ends or _is_sign(text, minus, previous, number, truth):
                start, digits = at, f"-{digits}"
        yield number._replace(start=start, digits=digits, ends_equation=start in equation_ends)
        previous = number


def _is_sign(
    text: str, minus: re.Match[str], previous: Number | None, number: Number, truth: Truth
) -> bool:
    """A minus between two numbers is an operator, and one after a heading is a dash."""
    if previous and not text[previous.end : minus.start()].strip(" \0)"):
        is_lead_in = previous.in_symbols and not number.in_symbols  # "is", say
        if not is_lead_in:
            return False
    if not minus["apart"]:
        return True
    lead = text[max(minus.start() - 24, 0) : minus.start()].rstrip(" \0")
    if not lead or lead.endswith("\n"):  # where a dash is a bullet, or heads a row of a column
        return "m" in minus[0].lower() or "−" in minus[0] or f"-{number.digits}" == truth.total
    return cues.is_link(lead)
