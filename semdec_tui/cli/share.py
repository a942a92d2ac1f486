"""`semdec-tui share`: a session as one page, for people who are new to the trick."""

from argparse import Namespace

from semdec_tui.cli.output import say, write
from semdec_tui.cli.saving import save_asking
from semdec_tui.cli.sessions import load
from semdec_tui.reports import share


def main(args: Namespace) -> int:
    page = share.render(load(args.session))
    if args.out:
        save_asking(args.out, page.encode(), "page", args.force)
        say(f"Saved the page to {args.out}")
    else:
        write(page)
    return 0
