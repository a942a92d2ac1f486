"""`semdec-tui replay`: the app, on a recording or on the session browser."""

from argparse import Namespace

from semdec_tui.cli.launch import launch
from semdec_tui.cli.output import say
from semdec_tui.cli.selection import settings_of
from semdec_tui.paths import locate
from semdec_tui.runs.design import Design
from semdec_tui.state.recording import Recording
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.sessions.file import SessionFile


def main(args: Namespace) -> int:
    recording = None
    if args.session:
        recording = Recording(SessionFile.open(locate(args.session)), args.speed)
        for notice in recording.file.session.notices:
            say(notice)
    design = Design(settings=settings_of(args))
    return launch(args, load_preset("paper"), design, recording=recording, browse=not recording)
