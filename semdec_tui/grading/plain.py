"""An answer without its markup, and the way back to its own offsets."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator

from semdec_tui.experiment.verdict import Span

# Quotes, bold, code and maths all set text apart, so they all become one mark: `\0` in patterns.
MARK = "\0"
BOX = "☐"
# A letter or digit of a script that puts spaces between its words.
LETTER = r"[^\W\u0e00-\u0eff\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"

Edit = tuple[int, int, str]

# What LaTeX and HTML put around or in place of the mark between two groups of digits.
_KERNING = (
    r"(?:\\(?:text|math(?:rm|ord|punct))(?=\{)|\\(?:neg)?(?:thin|med|en)space ?|\\[,;:! ]"
    r"|\\hspace\{[\w.-]{1,9}\}|\\m?kern ?[\d.-]{1,6}[a-z]{2} ?|&(?:thinsp|nbsp|#\d{3,4});|~)"
)
_GROUP_GAP = (
    rf"(?<=\d)(?:{_KERNING}{{0,2}}\{{(?:{_KERNING}|[ ,.'’]){{0,3}}\}}{_KERNING}{{0,2}}"
    rf"|{_KERNING}{{1,3}})(?=\d)"
)
_MARKUP = {
    "": r" ?~~[^~\n]{1,200}~~|\\[bx]?cancel\{[^{}\n]{1,200}\}"  # struck out
    r"|\r(?=\n)|[\u200b\u2060\ufeff]|\\!|\\(?:left|right|displaystyle|[lL]arge)\b"
    r"|\\(?:begin|end|phantom|hspace)\{[^{}\n]{0,20}\}(?:\{[rlc|@{} ]{1,20}\})?"
    r"|^[ \t]*+(?:```[\w+-]{0,12}$"
    r"|(?!\A- [\d,]++\.?\s*+\Z)"  # a lone number may have a sign, and is no list
    r"(?!(?:[-+×] ++[\d,]++ *+\n *+){1,9}[-_─━]{3})"  # the rows of a column are no list
    r"(?:(?:[-*•>]|#{1,6}|(?:1|(?<=\s)\d\d?)[.)])[ \t]++(?=[^\s=+])){1,3}+)",
    "/": r"(?<=\d)\}\{(?=\d)",  # of a fraction
    "^": r"<sup>",
    "\n": r"\\\\|<br ?/?>|\r",
    ",": r"\{,\}|，",
    ":": r"：",
    " ": r"\\[,;: ]|\\q?quad\b|&nbsp;|[ \t\u00a0\u2000-\u200a\u202f\u3000~&]{2,}+"
    r"|[\t\u00a0\u2000-\u200a\u202f\u3000~&]",
    "×": r"\\(?:times|cdot)\b|(?<=[\d)] )\*(?= [\d(])|(?<=\d)[*x](?=\d)",
    "÷": r"\\div\b",
    "≈": r"\\approx\b",
    "≠": r"\\neq?\b|!=",
    "→": r"\\(?:[lL]ong)?[rR]ightarrow\b|\\(?:to|mapsto|implies)\b|--?>|==?>|[⇒⟶⟹➔➜➡↦]",
    "\n---\n": r"\\hline\b",
    BOX: r"\\(?:boxed|fbox)\b|<(?:final_)?(?:answer|result)>",
    MARK: r"\\[a-zA-Z]{1,20}(?=\{)|\\[][()]|\*\*|</?(?:b|i|em|strong|code)>|</sup>"
    r"|</(?:final_)?(?:answer|result)>(?:\s{0,4}<\w{1,20}>[^<]{0,80}</\w{1,20}>){0,4}"  # and extras
    r"|[][*`${}\"“”„«»‹›「」]|(?<!\w)(?:['‘’]|_{1,2}(?=[^\W_]))|(?:['‘’]|(?<=[^\W_])_{1,2})(?!\w)",
}
# The first test spares most characters a trip through every branch.
_ANY_MARKUP = re.compile(
    r"(?:^|(?![a-wyzA-Z0-9.,]| [^\s~&]))(?:"
    + f"({_GROUP_GAP})|"
    + "|".join(f"({pattern})" for pattern in _MARKUP.values())
    + ")",
    re.MULTILINE,
)
# Of a JSON object, only the fields that name the answer count.
_JSON = re.compile(r'\s*+(?:```\w*+\s*+)?\{\s*+"')
_JSON_ANSWER = re.compile(r'(?:answer|result|sum|total)\w{0,20}": ?(?:"[^"]{0,500}"|[\d.]++)', re.I)


class Edited:
    """Text with some parts replaced, which can say where a span of it came from."""

    def __init__(self, source: str, edits: Iterable[Edit]) -> None:
        pieces = []
        self._starts = [0]
        self._edits = [(0, 0, 0)]  # where each ends here, and starts and ends in the source
        for start, end, replacement in edits:
            length, _, copied = self._edits[-1]
            pieces += [source[copied:start], replacement]
            self._starts.append(length + start - copied)
            self._edits.append((self._starts[-1] + len(replacement), start, end))
        self.text = "".join(pieces) + source[self._edits[-1][2] :]

    def source(self, span: Span) -> Span:
        return self._offset(span[0]), self._offset(span[1] - 1) + 1

    def _offset(self, position: int) -> int:
        end, source_start, source_end = self._edits[bisect_right(self._starts, position) - 1]
        return source_start if position < end else source_end + position - end


def without_markup(text: str, symbols: Collection[str]) -> Edited:
    """Markdown, LaTeX and typography reduced to a few signs. The table's symbols are kept."""

    def edits() -> Iterator[Edit]:
        fields = _JSON.match(text) and [found.span() for found in _JSON_ANSWER.finditer(text)]
        copied = 0
        for start, end in fields or [(0, len(text))]:
            yield copied, start, "\n" if copied else ""
            copied = end
            for found in _ANY_MARKUP.finditer(text, start, end):
                marks = found[0].split()
                if not (marks and all(mark in symbols for mark in marks)):
                    yield *found.span(), _replacement(found)
        yield copied, len(text), ""

    return Edited(text, edits())


def _replacement(markup: re.Match[str]) -> str:
    if markup[1]:
        mark = re.search(r"[,.'’]", re.sub(_KERNING, "", markup[1]))
        return mark[0] if mark else " "
    return list(_MARKUP)[(markup.lastindex or 2) - 2]


def any_of(words: list[str]) -> re.Pattern[str]:
    """Matches any of these as a whole word, in either case."""
    letter = re.compile(LETTER)
    spaced = [word for word in words if letter.match(word[0]) and letter.match(word[-1])]
    bounded, free = (
        "|".join(map(re.escape, sorted(group, key=len, reverse=True))) or "(?!)"
        for group in (spaced, [word for word in words if word not in spaced])
    )
    return re.compile(rf"(?<![0-9a-zà-ÿа-я])(?:{bounded})(?![0-9a-zà-ÿа-я])|{free}", re.I)
