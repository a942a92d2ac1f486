"""`semdec-tui report`: findings, tables and figures from sessions."""

import argparse
import sys
from functools import partial

from rich.console import Console

from semdec_tui.cli.files import load, save_asking
from semdec_tui.cli.output import BOM, say, write
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Session
from semdec_tui.reports import files
from semdec_tui.reports.build import build_report, find_sections
from semdec_tui.reports.formats import latex
from semdec_tui.reports.lines.report import show
from semdec_tui.stats.significance import Method
from semdec_tui.text import count


def report(args: argparse.Namespace) -> int:
    format = args.format or ("csv" if args.excel else files.format_for(args.out))
    for flag in ("paper", "only", "compare", "within"):
        if format == "csv" and getattr(args, flag):
            raise SemdecError(
                f"CSV holds your cells alone: drop --{flag}, or choose another format"
            )
    if args.excel and format != "csv":
        raise SemdecError("--excel goes with --format csv")
    only = find_sections(args.only)
    sessions, save = [load(path) for path in args.sessions], partial(save_asking, force=args.force)
    options = {"only": only, "by": args.by, "where": args.where, "files": args.sessions}
    options |= {"compare": args.compare, "within": args.within}
    whole = build_report(sessions, Method(args.test), with_paper=args.paper, **options)
    report = whole if args.all or only or format in ("json", "html") else whole.brief
    # A table of cells has no place for the notices.
    for notice in report.notices if format == "csv" else ():
        say(notice)
    for title in only:
        if all(section.title != title for section in report.sections):
            say(f"These sessions have nothing for the section {title}.")
    if format == "table" and not args.out and sys.stdout and sys.stdout.isatty():
        show(report, Console())
    else:
        text = files.render(report, format)
        if args.excel:
            text = BOM + text
        if format == "latex" and latex.engine(text) != latex.USUAL_ENGINE:
            say(f"It has characters that {latex.USUAL_ENGINE} lacks: use {latex.engine(text)}.")
        if args.out:
            save(args.out, text.encode(), "report")
            say(f"Saved the report to {args.out}")
        else:
            write(text)
    if report is not whole and format != "csv":
        say("--all adds every effect, and the paper's own tables and figures.")
    if args.tables:
        saved = files.save_tables(whole, args.tables, save)
        say(f"Saved {count(len(saved), 'table')} to {args.tables}, as LaTeX")
    if args.figures:
        drawn = files.save_figures(whole, args.figures, not args.no_titles, save, say)
        say(f"Saved {count(len(drawn), 'figure')} to {args.figures}, as SVG, PNG and PDF")
    return 0


def show_section(session: Session, title: str) -> None:
    """What another command ends on."""
    report = build_report([session], only=[title])
    if sys.stdout and sys.stdout.isatty():
        show(report, Console())
    else:
        write(files.render(report, "table"))
