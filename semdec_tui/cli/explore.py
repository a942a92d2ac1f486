"""`semdec-tui`: the app, on the live screen."""

from argparse import Namespace

from semdec_tui.cli.launch import launch
from semdec_tui.cli.selection import design_of, selection_of
from semdec_tui.store.presets.files import load_preset


def main(args: Namespace) -> int:
    selected, wordings = selection_of(args).chosen()
    design = design_of(args, wordings)
    if args.sentence is not None:
        return launch(args, load_preset("paper"), design, selected.stimuli[0])
    chose = args.preset or args.level or args.length
    return launch(args, selected, design, selected.stimuli[0] if chose else None)
