"""Start the app, and say afterwards where its sessions are."""

import contextlib
import gc
import getpass
from argparse import Namespace

from semdec_tui import paths
from semdec_tui.cli.output import say
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.runs import lineup
from semdec_tui.runs.design import Design
from semdec_tui.state.live import LiveSession
from semdec_tui.state.recording import Recording
from semdec_tui.state.sentences import Sentences
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.config import load_config
from semdec_tui.store.remembered import last_models
from semdec_tui.store.sessions.copies import close_or_rescue
from semdec_tui.text import one_line


def launch(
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
