"""A report as a LaTeX document with booktabs tables, each of which can be copied out whole."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from semdec_tui.reports.report import Block, Chart, Entry, Prose, Report, ReportTable

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage[margin=2cm]{geometry}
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
# pdfLaTeX stops at any character that its fonts lack. These it has.
_TYPESET = re.compile(r"[ -~¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž–—‘’“”†…€]")
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_WRAP_AFTER = 28  # characters in a label


def render(report: Report) -> str:
    parts = [_PREAMBLE, rf"{{\LARGE\bfseries {escape(report.title)}\par}}", escape(report.summary)]
    parts += [rf"\textbf{{{escape(notice)}}}" for notice in report.notices]
    for section in report.sections:
        parts.append(rf"\section*{{{section.title}}}")
        for block in section.blocks:
            parts += _block(block)
    return "\n\n".join([*parts, r"\end{document}"]) + "\n"


def escape(text: str) -> str:
    """Text that pdfLaTeX cannot set is written as its code point, such as <U+4E2D>."""
    escaped = (
        _SPECIALS.get(c)
        or (c if _TYPESET.match(c) else escape(f"<U+{ord(c):04X}>") + r"\hskip0pt{}")
        for c in unicodedata.normalize("NFC", text)
    )
    return _LIGATURE.sub(r"\1{}", "".join(escaped))


def _block(block: Block) -> Iterator[str]:
    if isinstance(block, Prose):
        yield rf"\subsubsection*{{{escape(block.title)}}}"
        yield from map(escape, block.paragraphs)
    elif table := block.numbers if isinstance(block, Chart) else block:
        yield "\n".join(_table(table))
        yield from (rf"{{\footnotesize {escape(note)}\par}}" for note in table.notes)


def _table(table: ReportTable) -> Iterator[str]:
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
    yield _across(rf"\normalsize\bfseries {escape(table.title)}", span) + "[0.4em]"
    yield rf"\toprule {' & '.join(names)} \\ \midrule \endhead"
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
