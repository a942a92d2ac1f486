"""Text from outside, made safe to show and to store."""

import math
import re
import unicodedata

# The start of a cell that a spreadsheet would run as a formula.
FORMULA = re.compile(r"[\t\r]|[\s\x00-\x1f]*[=+\-@＝＋－＠]")

_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"}
_BIDI_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_UNPRINTABLE = [*range(0x80, 0xA0), *range(0xD800, 0xE000), 0x2028, 0x2029, *_BIDI_OVERRIDES]
_VISIBLE = {**_PICTURES, 0x7F: 0x2421, **dict.fromkeys(_UNPRINTABLE, 0xFFFD)}


def printable(text: str) -> str:
    """Swap each control character for one visible one, so offsets hold. Keeps newline and tab."""
    return text.translate(_VISIBLE)


def one_line(text: str, limit: int | None = None) -> str:
    """Printable text on a single line, cut to `limit` characters."""
    line = " ".join(printable(text.replace("\r\n", "\n")).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1] + "…"


def repair(text: str) -> str:
    """Join surrogate pairs that arrived in two chunks, and replace lone ones: UTF-8 has neither."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def composed(text: str) -> str:
    """An accent can be typed two ways, and a model's tokenizer tells them apart."""
    return unicodedata.normalize("NFC", text)


def count(number: int, noun: str) -> str:
    """Such as "1 trial" or "1,000 trials"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clock_time(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def dollars(amount: float) -> str:
    """To the cent, or to two figures where that would hide it."""
    places = 2 if amount >= 0.1 or amount <= 0 else min(8, 1 - math.floor(math.log10(amount)))
    return f"${amount:,.{places}f}"


def percent(k: int, n: int) -> str:
    """A half rounds up. Rounding never turns "nearly all" into "all", or "a few" into "none"."""
    rounded = f"{(200 * k + n) // (2 * n)}%"
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < k < n else rounded


def percent_range(low: float, high: float) -> str:
    """The interval that follows a percentage, such as [84–98]."""
    return f"[{math.floor(100 * low + 0.5)}–{math.floor(100 * high + 0.5)}]"
