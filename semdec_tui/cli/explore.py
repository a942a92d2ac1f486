"""`semdec-tui`: the app, on the live screen."""

from argparse import Namespace

from semdec_tui.cli.launch import launch
from semdec_tui.cli.selection import design_of, load_whole, select


def main(args: Namespace) -> int:
    selected, wordings = select(args)
    design = design_of(args, wordings)
    if args.sentence is not None:
        return launch(args, load_whole(args), design, selected.stimuli[0])
    chose = args.preset or args.level or args.length
    return launch(args, selected, design, selected.stimuli[0] if chose else None)
