"""One line of Markdown and LaTeX as styled pieces. Links, HTML and escapes stay as they are."""

import re
from functools import cache, lru_cache
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from semdec_tui.terminal.lines import Line, Piece

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_SET_APART = re.compile(
    r"(?P<code>`[^`]++`)|\\\((?P<a>.{1,400}?)\\\)|\\\[(?P<b>.{1,400}?)\\\]|\$\$(?P<c>[^$]++)\$\$"
    r"|(?<![\w$])\$(?P<d>[^\s$](?:[^$]*[^\s$])?)\$(?![\w$])"
    rf"|(?P<e>\\(?:boxed|text|textbf){_BRACED})"
    r"|(?P<times>(?<=[^\W_]|[)\]])\*++(?=[^\W_]|[(\[]))"  # as in 3*4
)
_AFTER_A_COMMAND = re.compile(r"(\\[a-zA-Z]++) (?!\{)")  # a space that LaTeX would eat
_GRID = re.compile(
    rf"\\begin\{{(?:(?:array|tabular)\}}\s*(?P<columns>{_BRACED})|(?P<name>[a-z]+)\*?\}})"
    r"(?P<rows>.*?)\\end\{[a-z*]+\}",
    re.DOTALL,
)
_RULE = r"\\hline|\\cline\{[\d -]*\}"
_ROW_END = r"\\\\(?:\[[-\d.]+[a-z]{2}\])?"
_PHANTOM = rf"\\h?phantom({_BRACED})"
# What only lays a formula out, so that its letters and digits need not be shown.
LAYOUT = rf"\\begin\{{(?:array|tabular)\}}\s*{_BRACED}|\\(?:begin|end)\{{[a-z*]+\}}"
LAYOUT += rf"|{_RULE}|{_ROW_END}|\\h?phantom{_BRACED}"
_BLANK = "\U000f0001"  # a space that holds a column, and must outlast the others
_HELD = "\U000f0000"  # for a part that Markdown must not see; a private-use character
_ROLES = {"strong": "bold", "em": "italic", "s": "strike"}
_EQUATIONS = ("align", "aligned", "split")
_MATHS = "accent"


@lru_cache(maxsize=512)
def inline(text: str, literal: str = "") -> Line:
    """`literal` holds the characters that are symbols of the table, and so never markup."""
    held: list[Piece] = []

    def hold(found: re.Match[str]) -> str:
        if found["times"] or set(found[0][0] + found[0][-1]) & set(literal):
            held.append(Piece(found[0]))
        elif found["code"]:
            held.append(Piece(found[0][1:-1], _MATHS))
        else:
            text, role, _ = formula(found[found.lastgroup or 0]) or Piece(found[0])
            on_its_own_lines = "\n" in text and found.start() > 0
            held.append(Piece(f"\n{text}" if on_its_own_lines else text, role))
        return _HELD

    if _HELD in text:
        return [Piece(text)]
    text = _SET_APART.sub(hold, text)
    line: Line = []
    for piece in _emphasised(text) if {"*", "~"} & set(text) - set(literal) else [Piece(text)]:
        first, *rest = piece.text.split(_HELD)
        line.append(Piece(first, piece.role))
        for after in rest:
            part = held.pop(0)
            line += [Piece(part.text, f"{piece.role} {part.role}"), Piece(after, piece.role)]
    return [piece for piece in line if piece.text]


@lru_cache(maxsize=512)
def formula(latex: str) -> Piece | None:
    """None if it has a command that the library does not know."""
    role = f"bold {_MATHS}" if r"\boxed" in latex else _MATHS
    if not re.search(r"[\\{&]", latex):
        return Piece(latex.strip(), role)
    names = set(re.findall(r"(?<!\\)\\([a-zA-Z]+)", re.sub(LAYOUT, " ", latex)))
    names -= {"dfrac", "tfrac"}
    if len(latex) > 2000 or not all(map(_converter().latex_context.get_macro_spec, names)):
        return None
    rows, position = [], 0
    try:
        for grid in _GRID.finditer(latex):
            rows += [_text(latex[position : grid.start()]), *_columns(grid)]
            position = grid.end()
        rows.append(_text(latex[position:]))
    except Exception:  # the library raises many kinds on a formula that is cut short
        return None
    return Piece("\n".join(filter(None, rows)).replace(_BLANK, " "), role)


def _text(latex: str) -> str:
    latex = re.sub(_PHANTOM, lambda found: _BLANK * len(_text(found[1])), latex)
    latex = re.sub(r"\\(begin|end)\{[a-z*]+\}(\{[rlc|@{} ]+\})?", "", latex)
    latex = re.sub(r"([_^])\{([^{}]*[^\w{}][^{}]*)\}", r"\1(\2)", re.sub(r"(?<!\\)%", r"\%", latex))
    latex = re.sub(r"\\[dt]frac", r"\\frac", latex)
    latex = re.sub(r"(?<=\d)\s*(?=\\frac)", _BLANK, latex)  # or 4½ would read 41/2
    rows = _converter().latex_to_text(_AFTER_A_COMMAND.sub(r"\1{} ", latex.replace("\n", " ")))
    return "\n".join(filter(None, (" ".join(row.split()) for row in rows.split("\n"))))


def _columns(grid: re.Match[str]) -> list[str]:
    """The rows of an array, with each cell in its column."""
    spec = re.sub(rf"@{_BRACED}", "", grid["columns"] or "")
    spec = re.sub(r"\*\{(\d\d?)\}\{(\w+)\}", lambda times: int(times[1]) * times[2], spec)
    sides = re.sub("[^lcr]", "", spec) or ("rl" if grid["name"] in _EQUATIONS else "c")
    rows: list[list[str] | None] = []  # None is a rule
    for row in re.split(_ROW_END, grid["rows"]):
        if re.search(_RULE, row):
            rows.append(None)
        if any(cells := list(map(_text, re.split(r"(?<!\\)&", re.sub(_RULE, "", row))))):
            rows += [cells, None] if "\\underline" in row else [cells]
    sizes = [max(map(len, cells)) for cells in zip_longest(*filter(None, rows), fillvalue="")]
    aligns = [{"l": "<", "c": "^", "r": ">"}[side] for side in sides * len(sizes)]
    shapes = [f"{align}{size or ''}" for align, size in zip(aligns, sizes, strict=False)]
    rule = "─" * (sum(sizes) + len(sizes) - 1)
    return [
        " ".join(map(format, row, shapes)).rstrip(" " + _BLANK) if row else rule for row in rows
    ]


def _emphasised(text: str) -> Line:
    line: Line = []
    roles: list[str] = []
    for token in _markdown().parseInline(text)[0].children or ():
        if token.markup.startswith("_"):  # a name such as __init__ is likelier than emphasis
            line.append(Piece(token.markup, " ".join(roles)))
        elif token.nesting > 0:
            roles.append(_ROLES[token.tag])
        elif token.nesting < 0:
            roles.pop()
        else:
            line.append(Piece(token.content, " ".join(roles)))
    return line


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["emphasis", "strikethrough"])


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    def fraction(node: Any, l2tobj: Any) -> str:
        parts = (l2tobj.nodelist_to_text([part]) for part in node.nodeargd.argnlist)
        return "/".join(part if part.isalnum() else f"({part})" for part in parts)

    texts = dict.fromkeys(
        ("boxed", "fbox", "left", "right", "displaystyle", "mathtt", "texttt"), ""
    )
    texts |= {"implies": "⇒", "hline": "────\n", "cdot": "·", "underline": "%s"}
    macros = [latex2text.MacroTextSpec(name, text, discard=False) for name, text in texts.items()]
    context = latex2text.get_default_latex_context_db()
    macros += [latex2text.MacroTextSpec("frac", fraction)]
    context.add_context_category("ours", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(context, strict_latex_spaces=False)


def load_libraries() -> None:
    _markdown()
    formula(r"\text{a}")
