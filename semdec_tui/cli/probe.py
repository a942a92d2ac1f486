"""`semdec-tui probe`: how surely models read each word, and how strongly the lure pulls."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.running import agreed, options_of, own_file, run_job
from semdec_tui.cli.selection import SELECTION, design_of, given, refuse, selection_of, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import ABOUT
from semdec_tui.reports.rows import probe_row
from semdec_tui.reports.sections.probe import finding
from semdec_tui.runs import lineup
from semdec_tui.runs.probing import ProbeJob, prompts_for
from semdec_tui.stats.probes import probed
from semdec_tui.store.config import load_config


def probe(args: Namespace) -> int:
    if args.into:
        refuse(args, ("out", "title"), "--into adds to the session that it names")
    options, config = options_of(args), load_config()
    file = own_file(args.into) if args.into else options.new_file()
    session = file.session
    if not (args.model or session.models):
        raise SemdecError("name at least one --model, such as --model local/smollm3-3b")
    routes = lineup.choose(args.model, config, settings_of(args))
    routes = routes or lineup.choose_stored(session.models.values(), config)
    if args.into and not given(args, SELECTION):
        prompts = [trial.slot.prompt for trial in session.trials]
        prompts += [probe.prompt for probe in session.probes.values()]
    else:
        preset, wordings = selection_of(args).chosen()
        prompts = prompts_for(preset.stimuli, design_of(args, wordings), routes[0])
    job = ProbeJob(file, routes, prompts, options)
    job.asks = not args.model
    if not agreed(args, job):
        return 0
    code = run_job(job)
    if args.json:
        write_json_lines(map(probe_row, job.made))
        say("\n".join([*map(finding, probed(job.made, [])), ABOUT]))
    elif job.made:
        show_section(session, "Probe")
    return code
