"""`semdec-tui` and `replay`: start the app, and say afterwards where its sessions are."""

import contextlib
import gc
import getpass
from argparse import Namespace

from semdec_tui import paths
from semdec_tui.cli.output import say
from semdec_tui.cli.selection import design_of, selection_of, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.paths import locate
from semdec_tui.runs import lineup
from semdec_tui.runs.design import Design
from semdec_tui.state.live import LiveSession
from semdec_tui.state.recording import Recording
from semdec_tui.state.sentences import Sentences
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.config import load_config
from semdec_tui.store.presets.files import load_preset
from semdec_tui.store.remembered import last_models
from semdec_tui.store.sessions.copies import close_or_rescue
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import one_line


def _launch(
    args: Namespace,
    preset: Preset,
    design: Design,
    stimulus: Stimulus | None = None,
    recording: Recording | None = None,
    browse: bool = False,
) -> int:
    config = load_config()
    sentences = Sentences(preset)
    live = LiveSession(
        paths.sessions_dir(args.sessions_dir), stimulus or sentences.showpiece, design, args.timeout
    )
    sentences.remember(live.stimulus)
    if args.model:
        live.use(lineup.choose(args.model, config, design.settings))
    else:
        with contextlib.suppress(SemdecError):  # the config may have changed since
            live.use(lineup.choose(last_models(), config, design.settings))

    gc.disable()  # until the first paint: a launch makes much to keep and little garbage
    # Last, so that bad input is refused before the wait for Textual.
    from semdec_tui.tui.app import SemdecApp

    workspace = Workspace(live, sentences, config, recording)
    workspace.reviewer = one_line(args.reviewer or _login(), 80)
    app = SemdecApp(workspace, stage=args.stage, browse=browse)
    try:
        app.run()
    finally:
        for message in filter(None, map(close_or_rescue, workspace.changed_files)):
            say(message)
    return app.return_code or 0


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container may have no name for its user
        return ""


def explore(args: Namespace) -> int:
    selected, wordings = selection_of(args).chosen()
    design = design_of(args, wordings)
    if args.sentence is not None:
        return _launch(args, load_preset("paper"), design, selected.stimuli[0])
    chose = args.preset or args.level or args.length
    return _launch(args, selected, design, selected.stimuli[0] if chose else None)


def replay(args: Namespace) -> int:
    recording = None
    if args.sessions:
        recording = Recording(
            [SessionFile.open(locate(each)) for each in args.sessions], args.speed
        )
        for notice in recording.file.session.notices:
            say(notice)
    design = Design(settings=settings_of(args))
    return _launch(args, load_preset("paper"), design, recording=recording, browse=not recording)
