"""`semdec-tui`: the app, on the live screen."""

from argparse import Namespace

from semdec_tui.cli.launch import launch
from semdec_tui.cli.selection import load_whole, select, settings_of
from semdec_tui.state.live import Options


def main(args: Namespace) -> int:
    selected, wordings = select(args)
    options = Options(
        wordings, args.controls, args.fresh, args.seed, settings_of(args), args.timeout
    )
    if args.sentence is not None:
        return launch(args, load_whole(args), options, selected.stimuli[0])
    chose = args.model or args.preset or args.level or args.length
    return launch(args, selected, options, selected.stimuli[0] if chose else None)
