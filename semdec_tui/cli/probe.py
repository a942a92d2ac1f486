"""`semdec-tui probe`: how surely models read each word, and how far the lure outweighs the sum."""

from argparse import Namespace

from semdec_tui.cli.output import say, write_json_lines
from semdec_tui.cli.report import show_section
from semdec_tui.cli.run_view import RunView
from semdec_tui.cli.running import agreed, carry_out, new_file, own_file
from semdec_tui.cli.selection import SELECTION, design_of, given, refuse, select, settings_of
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.probe import ABOUT, Probe
from semdec_tui.experiment.session import Session
from semdec_tui.reports.rows import probe_row
from semdec_tui.reports.sections.probe import finding
from semdec_tui.runs import lineup, probing
from semdec_tui.runs.runner import Runner
from semdec_tui.stats.probes import probed
from semdec_tui.store.config import load_config
from semdec_tui.text import count


def main(args: Namespace) -> int:
    if args.into:
        refuse(args, ("out", "title"), "--into adds to the session that it names")
    file = own_file(args.into) if args.into else new_file(args, Session(title=args.title))
    session, config = file.session, load_config()
    if not (args.model or session.models):
        raise SemdecError("name at least one --model, such as --model local/smollm3-3b")
    routes = lineup.choose(args.model, config, settings_of(args))
    routes = routes or lineup.choose_stored(session.models.values(), config)
    probing.require_scoring(routes)
    if args.into and not given(args, SELECTION):
        held = [trial.slot.prompt for trial in session.trials]
        prompts = probing.with_a_table(held + [probe.prompt for probe in session.probes.values()])
    else:
        preset, wordings = select(args)
        prompts = probing.prompts_for(preset.stimuli, design_of(args, wordings), routes[0])
    if not prompts:
        raise SemdecError("the session has no prompt with a table to probe")
    wanted = len(routes) * len(prompts)
    places = "".join(f"\n  {r.model.name} {lineup.whereabouts(r)}" for r in routes)
    # A stranger's session may name any server.
    if not agreed(args, routes, count(wanted, "probe") + places, wanted, not args.model):
        return 0
    file.claim()
    view, made = RunView(), list[Probe]()

    def done(probe: Probe) -> None:
        made.append(probe)
        view.step(f"{probe.model.name}: {len(made):,} of {count(wanted, 'probe')}")

    async def work(runner: Runner) -> None:
        await probing.probe_all(runner, routes, prompts, done)

    interrupted = carry_out(args, file, routes, work, view=view)
    if args.json:
        write_json_lines(map(probe_row, made))
        say("\n".join([*map(finding, probed(made, [])), ABOUT]))
    elif made:
        show_section(session, "Probe")
    return 130 if interrupted else int(len(made) < wanted)
