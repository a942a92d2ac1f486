"""Numbers in words: English here, and other languages by a library."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from semdec_tui.grading.numbers.number import Number

_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_LARGE = "thousand million billion trillion quadrillion quintillion"
_SMALL = {word: number for number, word in enumerate(_UNITS.split())} | {
    word: 10 * number for number, word in enumerate(_TENS.split(), 2)
}
_SCALES = {word: 1000**power for power, word in enumerate(_LARGE.split(), 1)}
_WORD = rf"(?:{'|'.join([*_SMALL, *_SCALES, 'hundred'])})\b"
# Only a scale is followed by a comma or "and": "forty thousand, eight hundred and six".
_AFTER_SCALE = r"(?:(?<=dred)|(?<=sand)|(?<=lion))(?:,? and |, | )"
_SCALED_DIGITS = rf"\d{{1,3}} (?:{'|'.join(_SCALES)})\b"  # "58 million 801 thousand 368"
_IN_ENGLISH = re.compile(
    rf"\b(?:(?=[efnostz]){_WORD}|(?<![.,]){_SCALED_DIGITS}(?={_AFTER_SCALE}))"
    rf"(?:(?:[ -]|{_AFTER_SCALE}){_WORD}|{_AFTER_SCALE}\d{{1,3}}\b(?![.,]\d)){{0,40}}",
    re.IGNORECASE,
)

_CHINESE = "零〇一二两兩三四五六七八九十百千万萬亿億"
_IN_CHINESE = re.compile(
    rf"(?<![\d.])\d{{0,4}}[{_CHINESE}][\d{_CHINESE}]{{1,40}}|(?<=[是为于:负])[{_CHINESE}](?!\w)"
)

_LANGUAGES = ("fr", "es", "de", "it", "pt", "nl")
_FOREIGN_SCALE = r"mil|mille|mila|tausend|duizend|mill?[ij]?[oó]e?n(?:e?s|en|e|i)?|milh(?:ão|ões)"
# Enough to know a long number in those languages, amid words that English has too.
FOREIGN_NUMBER = re.compile(
    r"(?:\b(?:mil|mille|cien|cem)|mila|ci?ent[oi]s?)\b"
    r"|hundert|tausend|honderd|duizend|(?<!si)mila[a-z]{3}",
    re.IGNORECASE,
)
# A word, with the comma that may follow a scale, or any other character.
_TOKEN = re.compile(
    rf"(?P<scale>[^\W\d]{{0,40}}?(?:{_FOREIGN_SCALE})),|[^\W\d]++(?:-[^\W\d]++)*+|\S", re.IGNORECASE
)


def in_english(text: str) -> Iterator[Number]:
    for found in _IN_ENGLISH.finditer(text):
        yield Number(*found.span(), _read_english(re.findall(r"\w+", found[0].lower())))


def in_chinese(text: str) -> Iterator[Number]:
    for found in _IN_CHINESE.finditer(text):
        import cn2an  # it takes 0.2 s to load

        with contextlib.suppress(ValueError, KeyError, IndexError):
            yield Number(*found.span(), str(int(cn2an.cn2an(found[0], "smart"))))


def in_other_languages(text: str) -> Iterator[Number]:
    """Raises ImportError where text2num is absent, as it is on an Intel Mac."""
    import text_to_num

    words = [_Word(found) for found in _TOKEN.finditer(text)]
    for language in _LANGUAGES:
        for number in text_to_num.find_numbers(words, language, 0):
            if number.text.isdigit() and number.text != "1":  # "un" and "ein" are articles too
                start, end = words[number.start].found.start(), words[number.end - 1].end
                yield Number(start, end, number.text)


class _Word(NamedTuple):
    """A token, as text2num takes it."""

    found: re.Match[str]

    @property
    def end(self) -> int:
        return self.found.end("scale") if self.found["scale"] else self.found.end()

    def text(self) -> str:
        word = self.found["scale"] or self.found[0]
        return word.lower() if word[0].isalpha() else "."

    def nt_separated(self, previous: "_Word") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _read_english(words: list[str]) -> str:
    if all(_SMALL.get(word, 10) < 10 for word in words):
        return "".join(str(_SMALL[word]) for word in words)  # "four zero eight"
    total = group = 0
    for word in words:
        if word in _SCALES:
            total, group = total + max(group, 1) * _SCALES[word], 0
        elif word == "hundred":
            group = max(group, 1) * 100
        elif word.isdecimal():
            group += int(word)
        else:
            group += _SMALL.get(word, 0)
    return str(total + group)
