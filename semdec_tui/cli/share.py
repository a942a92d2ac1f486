"""`semdec-tui share`: a session as one page, for people who are new to the trick."""

from argparse import Namespace

from semdec_tui.cli.output import say, write
from semdec_tui.cli.sessions import load
from semdec_tui.reports import files, share


def main(args: Namespace) -> int:
    page = share.render(load(args.session))
    if args.out:
        files.save(args.out, page.encode())
        say(f"Saved the page to {args.out}")
    else:
        write(page)
    return 0
