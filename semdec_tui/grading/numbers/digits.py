"""Numbers in digits: grouped in any way, with a fraction, a power of ten or a word of scale."""

import re
from collections.abc import Iterator
from decimal import Decimal

from semdec_tui.grading.numbers.number import Number
from semdec_tui.grading.plain import LETTER
from semdec_tui.grading.truth import LONG, Truth

_BODY = re.compile(
    rf"""(?=[\d.])(?<!{LETTER})
    (?: (?!0)\d{{1,3}} (?:[ ]\d{{3}}(?!\d))++  # thousands, with spaces
      | \d (?P<gap>,?[ ]|-|[ ]\|[ ]) \d (?:(?P=gap)\d(?!\d))++  # digit by digit
      | \d++
      | (?<![^\s=])(?=\.\d)  # a fraction with no whole part
    )
    (?: [,.٬٫]\d++ | ['’_]\d{{3}}(?!\d) )*+""",
    re.VERBOSE,
)
# Groups of any size with spaces between them, which nothing follows in their clause.
_LOOSE_BODY = re.compile(
    r"(?<!\d )(?<!\d, )\d++(?:(?:,? |,)\d++){1,70}+(?=\0*+(?:\.?\0*+ ?$|\. ))", re.MULTILINE
)
_POWER = re.compile(
    r"""[eE](?P<e>[-+−]?\d{1,3})(?!\d)
    | \0*+[ ]?[×x·⋅][ ]?10
      (?: (?:\^[\0(]*+|\0) (?P<raised>[-+−]?\d{1,3})(?!\d)\)?
        | (?P<superscript>⁻?[⁰¹²³⁴-⁹]{1,3}) )""",
    re.VERBOSE,
)
_AS_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_SCALES = {
    "hundred": 2,
    "thousand|mille|mil|tausend": 3,
    "lakhs?": 5,
    "million(?:s|en)?|mill[oó]n(?:es)?|milion[ei]|milh(?:ão|ões)|mio": 6,
    "crores?": 7,
    "billion|milliard(?:s|en?)?|miliard[oi]|bilh(?:ão|ões)|bn": 9,
    "trillion": 12,
    "quadrillion": 15,
    "quintillion": 18,
    "sextillion": 21,
}
_SCALE_LETTERS = {"k": 3, "K": 3, "M": 6, "B": 9, "万": 4, "萬": 4, "亿": 8, "億": 8}
_SCALE = re.compile(
    rf"(?i:[ \0]{{0,4}}(?:{'|'.join(f'({names})' for names in _SCALES)})\b)"
    r"|(?P<letter>[kKMB]\b| ?[万萬亿億])"
)
# With "=" after it, a slash is a division that is still to be worked out.
_DENOMINATOR = re.compile(r" ?/ ?(\d++)(?![ \0]*+[=≈/])")
_ADDED_FRACTION = re.compile(r"[ \0]{1,3}\d\d?/\d\d?(?!\d)| ?[¼-¾⅐-⅞]")
_LETTER = re.compile(LETTER)
# Symbols with their digits: is (4), answer (0), the (8).
_GLOSSED = re.compile(r"\([0-9]\)(?:[^\d()\n+=]{1,24}\([0-9]\)){2,}+")
_DATE = re.compile(
    r"(?<!results )(?<!resulting )(?:\b(?:in|since|until|circa|year|and by|May|March|April|June"
    r"|July|August)|[A-Z]\w+(?:ary|ber))(?: \d\d?,)? \0*(?:1\d|20)\d\d\Z"
)


def in_digits(text: str, truth: Truth) -> Iterator[Number]:
    """Without their signs."""
    position = 0
    while body := _BODY.search(text, position):
        loose = _LOOSE_BODY.match(text, body.start())
        if loose and loose.end() > body.end() and _is_one_number(loose[0], truth):
            numbers = [Number(*loose.span(), _normal(_joined(loose[0])))]
        elif _is_list(body[0], truth):
            groups = re.compile(r"\d+").finditer(text, *body.span())
            numbers = [Number(*group.span(), _normal(group[0])) for group in groups]
        else:
            numbers = [_whole(text, body, truth)]
        position = numbers[-1].end
        if not _LETTER.match(text, position):  # as in "7th"
            yield from numbers
    for found in _GLOSSED.finditer(text):
        yield Number(*found.span(), "".join(re.findall("[0-9]", found[0])))
    if len(truth.total) > LONG:  # in groups of any size, over several lines
        spread = r"(?<!\d)" + r"[\s,\0]{0,4}".join(truth.total) + r"(?!,?\d)"
        for found in re.finditer(spread, text):
            if "\n" in found[0] or "\0" in found[0] or " " in found[0]:
                yield Number(*found.span(), truth.total)


def _is_one_number(body: str, truth: Truth) -> bool:
    """Whether groups such as "41, 796" or "5 879 1368" are one number, grouped oddly."""
    groups, digits = re.findall(r"\d+", body), _joined(body)
    if digits == truth.total:
        return True
    if any(group in truth.operands and len(group) > 2 for group in groups):
        return False
    in_thousands = len(groups[0]) <= 3 and all(len(group) == 3 for group in groups[1:])
    if in_thousands:
        return abs(len(digits) - len(truth.total)) <= 1 or truth.has_its_size(digits)
    return truth.has_its_size(digits) and truth.total not in groups and max(map(len, groups)) > 2


def _is_list(body: str, truth: Truth) -> bool:
    """Whether it is several numbers side by side, such as the operands or "2,3,5,7,11"."""
    if body.isdigit() or "." in body or _joined(body) == truth.total:
        return False
    groups = re.findall(r"\d+", body)
    if set(groups) - {truth.total} == set(truth.operands):
        return True
    sizes = set(map(len, groups))
    return len(groups) > 2 and sizes <= {1, 2} and sizes != {1} and len(groups[1]) == 1


def _whole(text: str, body: re.Match[str], truth: Truth) -> Number:
    """The number that starts with this body, with whatever after it changes its value."""
    start, end = body.span()
    if power := _POWER.match(text, end):
        exponent = int(
            (power["e"] or power["raised"] or power["superscript"]).translate(_AS_DIGITS)
        )
        return Number(start, power.end(), _scaled(body[0], exponent), is_abridged=True)
    if scale := _SCALE.match(text, end):
        return Number(start, scale.end(), _scaled(body[0], _exponent(scale)), is_abridged=True)
    digits = _unscaled(body[0], truth)
    below = _DENOMINATOR.match(text, end)
    if below and digits not in truth.operands and truth.could_be(max(digits, below[1], key=len)):
        return Number(start, below.end(), f"{digits}/{below[1]}")
    if added := _ADDED_FRACTION.match(text, end):
        return Number(start, added.end(), digits + " " + added[0].strip(" \0"))
    is_year = len(digits) == 4 and _DATE.search(text, max(start - 12, 0), end) is not None
    return Number(start, end, digits, is_year=is_year)


def _exponent(scale: re.Match[str]) -> int:
    if scale["letter"]:
        return _SCALE_LETTERS[scale["letter"].strip()]
    return list(_SCALES.values())[(scale.lastindex or 1) - 1]


def _unscaled(body: str, truth: Truth) -> str:
    """Where a lone point or comma could be a decimal mark or could part groups, sense decides."""
    whole, fraction = _at_decimal_mark(body)
    if re.fullmatch(r"(?!0)\d{1,3}\.\d{3}", body):  # 40.896
        is_padded = whole == truth.total and not fraction.strip("0")
        parts_groups = not is_padded
    elif re.fullmatch(r"(?!0)\d++,\d\d", body):  # 408,96
        parts_groups = whole + fraction == truth.total
    else:
        parts_groups = False
    return _normal(whole + fraction) if parts_groups else _normal(whole, fraction)


def _scaled(body: str, exponent: int) -> str:
    if re.fullmatch(r"\d,\d{4,}", body):  # 5,8801368 × 10⁷
        body = body.replace(",", ".")
    return _normal(*_at_decimal_mark(body), exponent)


def _at_decimal_mark(body: str) -> tuple[str, str]:
    """The digits before and after the decimal mark, which is the last mark and occurs once."""
    marks = re.findall(r"\D", body)
    if not marks or marks[-1] not in ".,٫" or marks.count(marks[-1]) > 1:
        return _joined(body), ""
    whole, mark, fraction = body.rpartition(marks[-1])
    if mark == "," and len(marks) == 1 and len(fraction) > 2 and whole != "0":  # 40,896
        return whole + fraction, ""
    return _joined(whole), fraction


def _joined(body: str) -> str:
    return re.sub(r"\D", "", body)


def _normal(whole: str, fraction: str = "", exponent: int = 0) -> str:
    """In ASCII digits, with no zero that it can do without."""
    written = format(Decimal(f"{whole}.{fraction}e{exponent}"), "f")
    return written.rstrip("0").rstrip(".") if "." in written else written
