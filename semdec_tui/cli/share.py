"""`semdec-tui share`: sessions as one page, for people new to the trick."""

from argparse import Namespace

from semdec_tui.cli.files import load, save_asking
from semdec_tui.cli.output import say, write
from semdec_tui.replay.playlist import names_of
from semdec_tui.reports.share import page_of


def share(args: Namespace) -> int:
    page = page_of([load(path) for path in args.sessions], names_of(args.sessions))
    if args.out:
        save_asking(args.out, page.encode(), "page", args.force)
        say(f"Saved the page to {args.out}")
    else:
        write(page)
    return 0
