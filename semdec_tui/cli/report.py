"""`semdec-tui report`: findings, tables and figures from one session or several."""

import argparse
import sys

from rich.console import Console

from semdec_tui.cli.output import BOM, say, write
from semdec_tui.cli.sessions import load
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.reports import files
from semdec_tui.reports.build import build_report, find_sections
from semdec_tui.reports.formats import latex
from semdec_tui.reports.lines.report import show
from semdec_tui.stats.significance import Method
from semdec_tui.text import count


def main(args: argparse.Namespace) -> int:
    format = args.format or ("csv" if args.excel else files.format_for(args.out))
    if format == "csv" and (args.paper or args.only):
        flag = "--paper" if args.paper else "--only"
        raise SemdecError(f"CSV holds your cells alone: drop {flag}, or choose another format")
    if args.excel and format != "csv":
        raise SemdecError("--excel goes with --format csv")
    only = find_sections(args.only)
    sessions = [load(path) for path in args.sessions]
    report = build_report(
        sessions, Method(args.test), with_paper=args.paper, only=only, by=args.by, where=args.where
    )
    # A table of cells has no place for the notices.
    for notice in report.notices if format == "csv" else ():
        say(notice)
    for title in only:
        if all(section.title != title for section in report.sections):
            say(f"These sessions have nothing for the section {title}.")
    if format == "table" and not args.out and sys.stdout and sys.stdout.isatty():
        show(report, Console())
    else:
        if format == "html" and len(report.charts) > 8:
            say(f"Drawing {count(len(report.charts), 'figure')}…")
        text = BOM * args.excel + files.render(report, format)
        if format == "latex" and latex.engine(text) != latex.USUAL_ENGINE:
            say(f"It has characters that {latex.USUAL_ENGINE} lacks: use {latex.engine(text)}.")
        if args.out:
            files.save(args.out, text.encode())
            say(f"Saved the report to {args.out}")
        else:
            write(text)
    if args.tables:
        saved = files.save_tables(report, args.tables)
        say(f"Saved {count(len(saved), 'table')} to {args.tables}, as LaTeX")
    if args.figures:
        drawn = files.save_figures(report, args.figures, not args.no_titles, say)
        say(f"Saved {count(len(drawn), 'figure')} to {args.figures}, as SVG, PNG and PDF")
    return 0


def show_section(session: Session, title: str) -> None:
    """What another command ends on."""
    report = build_report([session], only=[title])
    if sys.stdout and sys.stdout.isatty():
        show(report, Console())
    else:
        write(files.render(report, "table"))
