"""Numbers in digits or in words, however they are grouped."""

import contextlib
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
    is_year: bool = False


_NUMERAL = re.compile(
    rf"""(?=\d)(?<!{LETTER})
    (?: (?P<whole>
            (?!0)\d{{1,3}} (?P<group>[,.'’_ ٬]) \d{{3}} (?:(?P=group)\d{{3}}(?!\d))*+ (?!\d)
          | \d{{1,2}} (?:,\d\d){{1,9}} ,\d{{2,3}} (?!\d)  # lakhs
          | \d (?P<gap>[ ]|,[ ]?|-|[ ]\|[ ]) \d (?:(?P=gap)\d(?!\d))++  # digit by digit
          | \d++ )
        (?P<fraction>\.\d++)? )
    (?: (?:e\+?|[ ]?[×x][ ]?10\^\0?) (?P<power>\d{{1,3}}) )?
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


_CHINESE = "零〇一二两兩三四五六七八九十百千万萬亿億"
_IN_CHINESE = re.compile(
    rf"(?<!\d)\d{{0,4}}[{_CHINESE}][\d{_CHINESE}]{{1,40}}|(?<=[是为于:])[{_CHINESE}](?!\w)"
)
_DATE = re.compile(
    r"(?<!results )(?<!resulting )(?:\b(?:in|since|until|circa|year|and by|May|March|April|June"
    r"|July|August)|[A-Z]\w+(?:ary|ber))(?: \d\d?,)? \0*(?:1\d|20)\d\d\Z"
)
_LANGUAGES = ("fr", "es", "de", "it", "pt", "nl")
# A minus sign, unless it joins a word or a bracket to the number.
_SIGN = re.compile(
    rf"(?<!{LETTER}|[)\0-])\0*[-−–]\0*\Z|(?:negative |负|負)\0*\Z"
    r"|(?:^|(?<=\bis )|(?<=\best )|(?<=[=:] ))\0*(?:minus|moins|menos) \0*\Z",
    re.IGNORECASE,
)


def find_numbers(text: str) -> Iterator[Value]:
    """Without their signs. Where text can be read in two ways, both are given."""
    for found in _NUMERAL.finditer(text):
        digits = found["whole"]
        if not (digits.isascii() and digits.isdigit()):
            digits = "".join(str(unicodedata.decimal(char)) for char in digits if char.isdecimal())
        fraction = (found["fraction"] or "").rstrip("0").rstrip(".")
        if found["power"]:
            digits, fraction = digits + fraction[1:].ljust(int(found["power"]), "0"), ""
        is_year = _DATE.search(text, max(found.start() - 12, 0), found.end()) is not None
        yield Value(*found.span(), (digits.lstrip("0") or "0") + fraction, is_year=is_year)
    for found in _GLOSSED.finditer(text):
        yield Value(*found.span(), "".join(re.findall("[0-9]", found[0])))
    for found in _IN_WORDS.finditer(text):
        yield Value(*found.span(), _read_words(re.findall("[a-z]+", found[0].lower())))
    for found in _IN_CHINESE.finditer(text):
        import cn2an  # it takes 0.2 s to load

        with contextlib.suppress(ValueError, KeyError, IndexError):
            yield Value(*found.span(), str(int(cn2an.cn2an(found[0], "smart"))))


def with_signs(text: str, values: list[Value]) -> list[Value]:
    """A minus between two numbers is an operator, and any other is a sign."""
    signed, end = [], 0
    for value in values:
        sign = _SIGN.search(text, max(value.start - 12, end), value.start)
        if sign and (not end or text[end : sign.start()].strip(" \0)")):
            value = value._replace(start=sign.start(), digits=f"-{value.digits}")
        signed.append(value)
        end = value.end
    return signed


class _Word(NamedTuple):
    """A token, as text2num takes it."""

    found: re.Match[str]

    def text(self) -> str:
        return self.found[0].lower() if self.found[0][0].isalpha() else "."

    def nt_separated(self, previous: "_Word") -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def in_other_languages(text: str) -> Iterator[Value]:
    import text_to_num

    words = [_Word(found) for found in re.finditer(r"[^\W\d]+(?:-[^\W\d]+)*|\S", text)]
    for language in _LANGUAGES:
        for number in text_to_num.find_numbers(words, language, 0):
            if number.text.isdigit() and number.text != "1":  # "un" and "ein" are articles too
                span = words[number.start].found.start(), words[number.end - 1].found.end()
                yield Value(*span, number.text)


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
