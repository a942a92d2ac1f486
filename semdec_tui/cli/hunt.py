"""`semdec-tui hunt`: look for the sentences that fool a model most."""

import shlex
from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.run_view import RunView
from semdec_tui.cli.running import agreed, carry_out, options_of, own_file
from semdec_tui.cli.selection import SELECTION, design_of, refuse, selection_of, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.reports.sections.hunt import findings, row
from semdec_tui.runs import lineup
from semdec_tui.runs.hunting import HuntJob
from semdec_tui.runs.resuming import resumed
from semdec_tui.store.config import load_config
from semdec_tui.store.presets.files import new_preset_path, write_preset
from semdec_tui.text import one_line

_LEADERS = 5


def main(args: Namespace) -> int:
    config, options = load_config(), options_of(args)
    if args.save is not None:
        new_preset_path(args.save)  # refused now, and not when the requests are spent
    if args.resume:
        fixed = (*SELECTION, "param", "thinking", "max_tokens", "requests", "out", "title")
        refuse(args, fixed, "--resume takes only --budget, --save and --json")
        with own_file(args.resume) as file:
            job = resumed(file, config, options, [*args.model, *filter(None, [args.writer])])
            if not isinstance(job, HuntJob):
                raise SemdecError(f"{file.path} is no hunt: `run --resume` goes on with it")
            return see_through(args, job, args.json, args.save)
    if len(args.model) != 1:
        raise SemdecError("a hunt takes one --model, such as --model local/smollm3-3b")
    preset, wordings = selection_of(args).chosen()
    route = lineup.choose_one(args.model[0], config, settings_of(args))
    writer = None if args.writer is None else lineup.choose_one(args.writer, config)
    design = design_of(args, wordings)
    job = HuntJob.new(preset.stimuli, design, route, options, args.requests, writer)
    return see_through(args, job, args.json, args.save)


def see_through(
    args: Namespace, job: HuntJob, as_json: bool = False, save: str | None = None
) -> int:
    def leaders() -> list[str]:
        return [
            f"  search: RtS {s.search.rts}/{s.search.n}  {one_line(s.stimulus.origin)}"
            for s in job.standings.ranked[:_LEADERS]
            if s.search.n
        ]

    code = 0
    if job.finished:
        say(f"Nothing to resume: the hunt in {job.file.path} is finished.")
    elif agreed(args, job):
        job.kept_flags = ["--save", save] if save else []
        code = carry_out(job, RunView(leaders))
    else:
        return 0
    standings = job.standings
    if as_json:
        write_json_lines(map(row, standings.finalists))
        say("\n".join(findings(job.hunt, standings)))
    else:
        show_section(job.session, "Hunt")
    if job.finished and save and standings.finalists:
        path = write_preset(save, [each.stimulus for each in standings.finalists])
        command = shlex.join(["semdec-tui", "--preset", save, "--stage"])
        say(f"The finalists are in {path}: {command}")
    return code
