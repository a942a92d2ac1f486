"""An answer without its markup, and the way back to its own offsets."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator

from semdec_tui.experiment.verdict import Span

# Quotes, bold, code and maths all set text apart, so they all become one mark: `\0` in patterns.
MARK = "\0"
BOX = "☐"

Edit = tuple[int, int, str]

_MARKUP = {
    "": r" ?~~[^~\n]{1,200}~~|\\[bx]?cancel\{[^{}\n]{1,200}\}"  # struck out
    r"|\r(?=\n)|[\u200b\u2060\ufeff]|\\!|\\(?:left|right|displaystyle|[lL]arge)\b"
    r"|\\(?:begin|end|phantom|hspace)\{[^{}\n]{0,20}\}(?:\{[rlc|@{} ]{1,20}\})?"
    r"|^[ \t]*+(?:```[\w+-]{0,12}$"
    r"|(?!(?:[-+×] ++[\d,]++ *+\n *+){1,9}[-_─━]{3})"  # the rows of a column are no list
    r"(?:(?:[-*•>]|#{1,6}|(?:1|(?<=\s)\d\d?)[.)])[ \t]++(?=[^\s=+])){1,3}+)",
    "\n": r"\\\\|<br ?/?>|\r",
    ",": r"\{,\}|，",
    ":": r"：",
    " ": r"\\[,;: ]|\\q?quad\b|&nbsp;|[ \t\u00a0\u2000-\u200a\u202f\u3000~&]{2,}+"
    r"|[\t\u00a0\u2000-\u200a\u202f\u3000~&]",
    "×": r"\\(?:times|cdot)\b|(?<=[\d)] )\*(?= [\d(])|(?<=\d)\*(?=\d)",
    "÷": r"\\div\b",
    "≈": r"\\approx\b",
    "≠": r"\\neq?\b|!=",
    "→": r"\\(?:[lL]ong)?[rR]ightarrow\b|\\(?:to|mapsto|implies)\b|--?>|==?>|[⇒⟶⟹➔➜➡↦]",
    "\n---\n": r"\\hline\b",
    BOX: r"\\(?:boxed|fbox)\b|<(?:final_)?(?:answer|result)>",
    MARK: r"\\[a-zA-Z]{1,20}(?=\{)|\\[][()]|\*\*|</?(?:b|i|em|strong|code)>"
    r"|</(?:final_)?(?:answer|result)>(?:\s{0,4}<\w{1,20}>[^<]{0,80}</\w{1,20}>){0,4}"  # and extras
    r"|[][*`${}\"“”„«»‹›「」]|(?<!\w)(?:['‘’]|_{1,2}(?=[^\W_]))|(?:['‘’]|(?<=[^\W_])_{1,2})(?!\w)",
}
_REPLACEMENTS = list(_MARKUP)
# The first test spares most characters a trip through every branch.
_ANY_MARKUP = re.compile(
    r"(?:^|(?![a-zA-Z0-9.,]| [^\s~&]))(?:"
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
            yield copied, start, "\n" * bool(copied)
            for found in _ANY_MARKUP.finditer(text, start, copied := end):
                if found[0].strip() not in symbols:
                    yield *found.span(), _REPLACEMENTS[(found.lastindex or 1) - 1]
        yield copied, len(text), ""

    return Edited(text, edits())
