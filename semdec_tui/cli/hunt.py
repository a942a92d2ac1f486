"""`semdec-tui hunt`: look for the sentences that fool a model most."""

import shlex
from argparse import Namespace
from dataclasses import replace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.run_view import RunView, describe_causes
from semdec_tui.cli.running import agreed, carry_out, new_file, own_file
from semdec_tui.cli.selection import SELECTION, refuse, select, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.plan import LARGE_RUN
from semdec_tui.experiment.session import Session
from semdec_tui.providers.routes import Route
from semdec_tui.reports.sections.hunt import findings, row
from semdec_tui.runs import lineup
from semdec_tui.runs.hunting import Hunting, new_hunt
from semdec_tui.runs.runner import Runner
from semdec_tui.stats.spending import Spending
from semdec_tui.stats.standings import Standings
from semdec_tui.store.config import load_config
from semdec_tui.store.presets.files import new_preset_path, write_preset
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count, dollars, one_line

_LEADERS = 5


def main(args: Namespace) -> int:
    if args.save is not None:
        new_preset_path(args.save)  # refused now, and not when the requests are spent
    if args.resume:
        fixed = (*SELECTION, "param", "thinking", "requests", "out", "title")
        refuse(args, fixed, "--resume takes only --budget, --save and --json")
        with own_file(args.resume) as file:
            return resume(args, file)
    if len(args.model) != 1:
        raise SemdecError("a hunt takes one --model, such as --model local/smollm3-3b")
    config, (preset, wordings) = load_config(), select(args)
    route = lineup.choose_one(args.model[0], config, settings_of(args))
    writer = None if args.writer is None else lineup.choose_one(args.writer, config)
    limits = {"requests": args.requests, "budget": args.budget, "seed": args.seed}
    hunt = new_hunt(preset.stimuli, wordings, route, writer=writer, **limits)
    for notice in lineup.notices([route]):
        say(notice)
    title = args.title or f"A hunt on {route.model.name}"
    file = new_file(args, Session(title=title, hunt=hunt))
    return _run(args, file, route, writer, ask=hunt.requests > LARGE_RUN)


def resume(args: Namespace, file: SessionFile) -> int:
    session = file.session
    if not (hunt := session.hunt):
        raise SemdecError(f"{file.path} is no hunt: `run --resume` goes on with it")
    flags = [flag for flag in ("repeats", "max_tokens") if flag in args]
    refuse(args, flags, "a hunt goes on as it began")
    names = [*args.model, *filter(None, [args.writer])]
    route, *writer = (
        lineup.choose_stored([model], load_config(), names)[0]
        for model in filter(None, (hunt.model, hunt.writer))
    )
    if args.budget:
        session.hunt = replace(hunt, budget=Spending.of([session]).dollars + args.budget)
    if session.hunt_is_finished:
        say(f"Nothing to resume: the hunt in {file.path} is finished.")
        return _conclude(args, file)
    return _run(args, file, route, next(iter(writer), None), ask=True)


def _run(args: Namespace, file: SessionFile, route: Route, writer: Route | None, ask: bool) -> int:
    session, routes = file.session, [route, *filter(None, [writer])]
    assert session.hunt
    left = session.hunt.requests - session.planned + len(session.gaps())
    if not agreed(args, routes, _describe(session.hunt, routes, left), left, ask):
        return 0
    file.claim()

    def leaders() -> list[str]:
        assert session.hunt
        ranked = Standings.of(session.hunt, session.trials).ranked[:_LEADERS]
        return [
            f"  search: RtS {s.search.rts}/{s.search.n}  {one_line(s.stimulus.origin)}"
            for s in ranked
            if s.search.n
        ]

    view = RunView(leaders)

    async def work(runner: Runner) -> None:
        await Hunting(runner, route, writer, view.say, args.concurrency).run()

    interrupted = carry_out(args, file, routes, work, view=view)
    code = _conclude(args, file)
    return 130 if interrupted else code


def _describe(hunt: Hunt, routes: list[Route], requests: int) -> str:
    limit = f" and {dollars(hunt.budget)}" if hunt.budget else ""
    sentences = count(len(hunt.prompts), "sentence")
    places = (one_line(f"{route.model.name} {lineup.whereabouts(route)}") for route in routes)
    return "\n  ".join(
        [f"A hunt from {sentences}, within {count(requests, 'request')}{limit}", *places]
    )


def _conclude(args: Namespace, file: SessionFile) -> int:
    session = file.session
    assert session.hunt
    standings = Standings.of(session.hunt, session.trials)
    for cause in describe_causes(session.trials):
        say(cause)
    if args.json:
        write_json_lines(map(row, standings.finalists))
        say("\n".join(findings(session.hunt, standings)))
    else:
        show_section(session, "Hunt")
    if session.hunt_is_finished and args.save and standings.finalists:
        path = write_preset(args.save, [each.stimulus for each in standings.finalists])
        command = shlex.join(["semdec-tui", "--preset", args.save, "--stage"])
        say(f"The finalists are in {path}: {command}")
    if not session.hunt_is_finished and not session.empty:
        more = ["--save", args.save] if args.save else []
        say(f"To go on: {shlex.join(['semdec-tui', 'hunt', '--resume', str(file.path), *more])}")
    return int(not session.hunt_is_finished)
