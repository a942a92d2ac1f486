"""`semdec-tui` and `replay`: start the app, and say afterwards where its sessions are."""

import contextlib
import gc
import getpass
import shlex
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
from semdec_tui.text import one_line, printable

_LONGEST_LINK = 2900  # bytes; the largest QR code holds 2,953


def _launch(
    args: Namespace,
    preset: Preset,
    design: Design,
    stimulus: Stimulus | None = None,
    recording: Recording | None = None,
    browse: bool = False,
) -> int:
    link = "" if args.link is None else _checked_link(args.link)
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
    workspace.link = link
    app = SemdecApp(workspace, stage=args.stage, browse=browse)
    try:
        app.run()
    finally:
        for message in filter(None, map(close_or_rescue, workspace.changed_files)):
            say(message)
    if workspace.recording and workspace.asked_by_audience:
        files = [str(file.path) for file in (*workspace.recording.files, live.file)]
        command = shlex.join(["semdec-tui", "share", *files, "--out", "talk.html"])
        say(f"To make one page of the talk and the audience's sentences: {command}")
    return app.return_code or 0


def _checked_link(typed: str) -> str:
    link = typed.strip()
    if link.split() != [printable(link)]:
        raise SemdecError(
            f"--link takes one address with no spaces, such as https://example.org/talk, and "
            f"“{one_line(typed, 60)}” is not one"
        )
    if len(link.encode()) > _LONGEST_LINK:
        raise SemdecError(f"--link is over {_LONGEST_LINK:,} bytes, too long for a QR code")
    return link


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
    # A file that is named twice is opened once, because only one handle may append to it.
    named = {path.resolve(): path for path in map(locate, args.sessions)}
    files = [SessionFile.open(path) for path in named.values()]
    recording = Recording(files, args.speed) if files else None
    for file in files:
        for notice in file.session.notices:
            say(notice)
    design = Design(settings=settings_of(args))
    return _launch(args, load_preset("paper"), design, recording=recording, browse=not recording)
