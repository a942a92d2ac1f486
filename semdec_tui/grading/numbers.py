"""Numbers in digits or in English words, however they are grouped."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

# A letter or digit of a script that puts spaces between its words.
LETTER = r"[^\W\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"


class Value(NamedTuple):
    """A number in the text. `digits` is a string, because a response can hold a million."""

    start: int
    end: int
    digits: str
    in_symbols: bool = False


_NUMERAL = re.compile(
    rf"""(?=[-−\d])(?<!{LETTER})(?P<sign>(?<![)\0])[-−])?
    (?: (?P<whole>
            (?!0)\d{{1,3}} (?P<group>[,.'’_ ]) \d{{3}} (?:(?P=group)\d{{3}}(?!\d))*+ (?!\d)
          | \d{{1,2}} (?:,\d\d){{1,9}} ,\d{{2,3}} (?!\d)  # lakhs
          | \d (?P<gap>[ ]|,[ ]?|-|[ ]\|[ ]) \d (?:(?P=gap)\d(?!\d))++  # digit by digit
          | \d++ )
        (?P<fraction>\.\d++)? )
    (?!{LETTER})""",
    re.VERBOSE,
)
# Symbols with their digits: is (4), answer (0), the (8).
_GLOSSED = re.compile(r"\([0-9]\)(?:[^\d()\n+=]{1,24}\([0-9]\)){2,}+")
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: number for number, word in enumerate(_UNITS.split())} | {
    word: 10 * number for number, word in enumerate(_TENS.split(), 2)
}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_WORD = rf"(?:{'|'.join([*_SMALL, *_SCALES, 'hundred'])})\b"
# Only a scale is followed by a comma or "and": "forty thousand, eight hundred and six".
_JOIN = r"(?:[ -]|(?:(?<=dred)|(?<=sand)|(?<=lion))(?:,? and |, ))"
_IN_WORDS = re.compile(rf"\b(?=[efnostz]){_WORD}(?:{_JOIN}{_WORD}){{0,40}}", re.IGNORECASE)


def find_numbers(text: str) -> Iterator[Value]:
    for found in _NUMERAL.finditer(text):
        digits = found["whole"]
        if not (digits.isascii() and digits.isdigit()):
            digits = "".join(str(unicodedata.decimal(char)) for char in digits if char.isdecimal())
        fraction = (found["fraction"] or "").rstrip("0").rstrip(".")
        sign = "-" if found["sign"] else ""
        yield Value(*found.span(), sign + (digits.lstrip("0") or "0") + fraction)
    for found in _GLOSSED.finditer(text):
        yield Value(*found.span(), "".join(re.findall("[0-9]", found[0])))
    for found in _IN_WORDS.finditer(text):
        yield Value(*found.span(), _read_words(re.findall("[a-z]+", found[0].lower())))


def _read_words(words: list[str]) -> str:
    if all(_SMALL.get(word, 10) < 10 for word in words):
        return "".join(str(_SMALL[word]) for word in words)  # "four zero eight"
    total = group = 0
    for word in words:
        if word in _SCALES:
            total, group = total + max(group, 1) * _SCALES[word], 0
        elif word == "hundred":
            group = max(group, 1) * 100
        else:
            group += _SMALL.get(word, 0)
    return str(total + group)
