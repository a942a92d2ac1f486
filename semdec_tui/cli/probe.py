"""`semdec-tui probe`: how surely models read each word, and how strongly the lure pulls."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.running import agreed, run_job
from semdec_tui.cli.selection import flags_of
from semdec_tui.experiment.probe import ABOUT
from semdec_tui.reports.rows import probe_row
from semdec_tui.reports.sections.probe import finding
from semdec_tui.runs.probing import ProbeSpec
from semdec_tui.stats.probes import probed
from semdec_tui.store.config import load_config


def probe(args: Namespace) -> int:
    job = ProbeSpec.of(flags_of(args)).job(load_config())
    for notice in job.session.notices:
        say(notice)
    if not agreed(args, job):
        return 0
    code = run_job(job)
    if args.json:
        write_json_lines(map(probe_row, job.made))
        say("\n".join([*map(finding, probed(job.made, [])), ABOUT]))
    elif job.made:
        show_section(job.session, "Probe")
    return code
