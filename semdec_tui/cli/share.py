"""`semdec-tui share`: sessions as one page, for people new to the trick."""

from argparse import Namespace

from semdec_tui.cli.files import load, save_asking
from semdec_tui.cli.output import say, write
from semdec_tui.reports.share import render


def share(args: Namespace) -> int:
    page = render(load(args.sessions[0]))
    if args.out:
        save_asking(args.out, page.encode(), "page", args.force)
        say(f"Saved the page to {args.out}")
    else:
        write(page)
    return 0
