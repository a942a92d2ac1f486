"""`semdec-tui ladder`: each model's breaking point, in questions and in nonsense."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.running import agreed, carry_out, options_of, own_file
from semdec_tui.cli.selection import SELECTION, design_of, refuse, selection_of
from semdec_tui.errors import SemdecError
from semdec_tui.reports.sections.ladder import rows
from semdec_tui.runs import lineup
from semdec_tui.runs.climbing import LadderJob
from semdec_tui.runs.resuming import resumed
from semdec_tui.store.config import load_config


def main(args: Namespace) -> int:
    config, options = load_config(), options_of(args)
    if args.resume:
        fixed = (*SELECTION, "param", "thinking", "requests", "out", "title")
        refuse(args, fixed, "--resume takes only --max-tokens, --budget and --json")
        with own_file(args.resume) as file:
            job = resumed(file, config, options, args.model, token_limit=args.max_tokens)
            if not isinstance(job, LadderJob):
                raise SemdecError(f"{file.path} is no ladder: `run --resume` goes on with it")
            return see_through(args, job, args.json)
    if not args.model:
        raise SemdecError("name at least one --model, such as --model local/smollm3-3b")
    preset, wordings = selection_of(args).for_a_ladder()
    design = design_of(args, wordings)
    routes = lineup.choose(args.model, config, design.settings)
    job = LadderJob.new(preset.stimuli, design, routes, options, args.requests)
    return see_through(args, job, args.json)


def see_through(args: Namespace, job: LadderJob, as_json: bool = False) -> int:
    code = 0
    if job.finished:
        say(f"Nothing to resume: the ladder in {job.file.path} is finished.")
    elif agreed(args, job):
        code = carry_out(job)
    else:
        return 0
    if as_json:
        write_json_lines(rows(job.session))
    elif not job.session.empty:
        show_section(job.session, "Ladder")
    return code
