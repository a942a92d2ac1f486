"""One line of Markdown and LaTeX as styled pieces. Links, HTML and escapes stay as they are."""

import re
from functools import cache, lru_cache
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
_HELD = "\U000f0000"  # for a part that Markdown must not see; a private-use character
_ROLES = {"strong": "bold", "em": "italic", "s": "strike"}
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
            held.append(formula(found[found.lastgroup or 0]) or Piece(found[0]))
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
    converter = _converter()
    names = set(re.findall(r"(?<!\\)\\([a-zA-Z]+)", latex)) - {"begin", "end"}
    if len(latex) > 2000 or not all(map(converter.latex_context.get_macro_spec, names)):
        return None
    latex = re.sub(r"\\(begin|end)\{[a-z*]+\}(\{[rlc|@{} ]+\})?", "", latex)
    latex = re.sub(r"([_^])\{([^{}]*[^\w{}][^{}]*)\}", r"\1(\2)", re.sub(r"(?<!\\)%", r"\%", latex))
    try:
        rows = converter.latex_to_text(
            _AFTER_A_COMMAND.sub(r"\1{} ", latex.replace("\n", " "))
        ).split("\n")
    except Exception:  # it raises many kinds on a formula that is cut short
        return None
    return Piece("\n".join(filter(None, (" ".join(row.split()) for row in rows))), role)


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
    macros.append(latex2text.MacroTextSpec("frac", fraction))
    context.add_context_category("ours", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(context, strict_latex_spaces=False)


def load_libraries() -> None:
    _markdown()
    formula(r"\text{a}")
