"""A report as a LaTeX document with booktabs tables, each of which can be copied out whole."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from semdec_tui.reports.report import Block, Chart, Entry, Prose, Report, ReportTable, file_name
from semdec_tui.text import composed

USUAL_ENGINE = "pdflatex"
_FONTS = {
    USUAL_ENGINE: r"\usepackage[T1]{fontenc}\usepackage{lmodern}",
    "xelatex": r"\usepackage{fontspec}\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{}",
}
_CJK = re.compile(r"[\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]")
_CJK_FONTS = (
    r"\usepackage{xeCJK}"
    r"\IfFontExistsTF{Noto Serif CJK SC}{\setCJKmainfont{Noto Serif CJK SC}}{}"
)
_NUMBERING = re.compile(r"^(?:Table|Figure) \d+\. ")  # the original paper's
_PREAMBLE = r"""\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\LTleft}{0pt}
\setlength{\emergencystretch}{3em}
\begin{document}"""
_SPECIALS = {
    **{character: "\\" + character for character in "{}$&#_%"},
    # Bare, these would be read as arguments of the line break before them.
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "−": "$-$",
}
# pdfLaTeX stops at any character that its fonts lack.
_BEYOND_PDFLATEX = re.compile(r"[^\n -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”†…€]")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_WRAP_AFTER = 28  # characters in a label


def render(report: Report) -> str:
    parts = [_PREAMBLE, rf"{{\LARGE\bfseries {escape(report.title)}\par}}", escape(report.summary)]
    parts += [rf"\textbf{{{escape(notice)}}}" for notice in report.notices]
    for section in report.sections:
        parts.append(rf"\section*{{{section.title}}}")
        for block in section.blocks:
            parts += _block(block)
    text = "\n\n".join([*parts, r"\end{document}"]) + "\n"
    start = rf"\documentclass[a4paper]{{article}}{_fonts(text)}"
    return f"% !TeX program = {engine(text)}\n{start}\n{text}"


def fragments(report: Report) -> Iterator[tuple[str, str]]:
    """Each table by a name of its own, with a caption and a label, for another document."""
    taken: Counter[str] = Counter()
    for block in (block for section in report.sections for block in section.blocks):
        if isinstance(table := block.numbers if isinstance(block, Chart) else block, ReportTable):
            title = _NUMBERING.sub("", table.title)
            name = file_name(title)
            taken[name] += 1
            name += f"-{taken[name]}" if taken[name] > 1 else ""
            caption = rf"\caption{{{escape(title)}}}\label{{tab:{name}}} \\"
            text = "\n".join([*_table(table, caption), *_notes(table)]) + "\n"
            needs = rf"\usepackage{{array,booktabs,longtable}}{_fonts(text)}"
            yield name, f"% For {engine(text)}, with {needs}\n{text}"


def engine(text: str) -> str:
    return "xelatex" if _BEYOND_PDFLATEX.search(text) else USUAL_ENGINE


def escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", "".join(_SPECIALS.get(c, c) for c in composed(text)))


def _fonts(text: str) -> str:
    return _FONTS[engine(text)] + (_CJK_FONTS if _CJK.search(text) else "")


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, Prose):
        yield rf"\subsubsection*{{{escape(block.title)}}}"
        yield from map(escape, block.paragraphs)
    elif table := block.numbers if isinstance(block, Chart) else block:
        yield "\n".join(_table(table))
        yield from _notes(table)


def _notes(table: ReportTable) -> Iterator[str]:
    return (rf"{{\footnotesize {escape(note)}\par}}" for note in table.notes)


def _table(table: ReportTable, caption: str = "") -> Iterator[str]:
    """A share takes three columns, so that its counts, values and intervals line up."""
    rows = [row for panel in table.panels for row in panel.rows]
    columns = list(zip(*rows, strict=True))
    split = [any(entry.interval for entry in column) for column in columns]
    labels = [_label_column(column, table) for column in columns[: table.labels]]
    numbers = [r"r@{\hskip0.5em}r@{\hskip0.3em}l" if s else "r" for s in split[table.labels :]]
    span = len(columns) + 2 * sum(split)
    names = (
        rf"\multicolumn{{3}}{{c}}{{{escape(name)}}}" if is_split else escape(name)
        for name, is_split in zip(table.columns, split, strict=True)
    )
    size = r"\footnotesize\setlength{\tabcolsep}{3pt}" if sum(split) > 4 else r"\small"
    yield rf"{{{size}\begin{{longtable}}{{{''.join(labels + numbers)}}}"
    head = rf"\toprule {' & '.join(names)} \\ \midrule"
    yield caption or _across(rf"\normalsize\bfseries {escape(table.title)}", span) + "[0.4em]"
    yield rf"{head} \endfirsthead {head} \endhead"
    yield r"\bottomrule \endfoot"
    for number, panel in enumerate(table.panels):
        if number:
            yield r"\addlinespace"
        if panel.heading:
            yield _across(rf"\itshape {escape(panel.heading)}", span) + "*"
        for row in panel.rows:
            yield " & ".join(map(_entry, row, split)) + r" \\"
    yield r"\end{longtable}}"


def _across(content: str, span: int) -> str:
    # With no width of its own, a long line does not stretch the last column.
    return rf"\multicolumn{{{span}}}{{l}}{{\rlap{{{content}}}}} \\"


def _label_column(entries: Sequence[Entry], table: ReportTable) -> str:
    if max(len(escape(entry.text)) for entry in entries) <= _WRAP_AFTER:
        return "l"
    width = 0.45 if len(table.columns) <= 4 else 0.22
    return rf">{{\raggedright\arraybackslash}}p{{{width}\linewidth}}"


def _entry(entry: Entry, split: bool) -> str:
    text = rf"\textbf{{{escape(entry.text)}}}" if entry.strong else escape(entry.text)
    if not split:
        return text
    interval = rf"{{\scriptsize {escape(entry.interval)}}}" if entry.interval else ""
    return f"{escape(entry.count)} & {text} & {interval}"
