"""From the flags to stimuli, wordings and settings."""

from argparse import Namespace
from collections.abc import Sequence

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.settings import Settings, read_settings
from semdec_tui.experiment.stimulus import CUSTOM
from semdec_tui.experiment.wording import Wording
from semdec_tui.runs.design import Design
from semdec_tui.store.presets.files import load_preset

SELECTION = (
    *("preset", "level", "length", "sentence", "calculation", "lure", "wording", "controls"),
    *("fresh", "seed"),
)


def given(args: Namespace, flags: Sequence[str]) -> list[str]:
    values = ((flag, getattr(args, flag)) for flag in flags)
    return [flag for flag, v in values if v is not None and v is not False and v not in ("", [])]


def refuse(args: Namespace, flags: Sequence[str], reason: str) -> None:
    if found := given(args, flags):
        raise SemdecError(
            f"--{found[0].replace('_', '-')} cannot change the plan of a session: {reason}"
        )


def select(args: Namespace) -> tuple[Preset, tuple[Wording, ...]]:
    _refuse_contradictions(args)
    if args.sentence is None:
        preset = load_whole(args).select(args.level, args.length)
    else:
        calculation = None if args.calculation is None else Calculation.parse(args.calculation)
        lures = dict.fromkeys(lure.strip() for lure in args.lure if lure.strip())
        try:
            preset = Preset(CUSTOM, (fit(args.sentence, calculation, lures=lures),))
        except SemdecError as error:
            raise error
    return preset, preset.choose_wordings(args.wording)


def load_whole(args: Namespace) -> Preset:
    """The preset before --level and --length narrow it."""
    return load_preset("paper" if args.preset is None else args.preset)


def design_of(args: Namespace, wordings: tuple[Wording, ...]) -> Design:
    return Design(wordings, args.controls, args.fresh, args.seed, settings_of(args))


def settings_of(args: Namespace) -> Settings:
    limit = [f"max_tokens={args.max_tokens}"] if args.max_tokens else []
    return read_settings([*args.param, *limit, *(f"thinking={word}" for word in args.thinking)])


def _refuse_contradictions(args: Namespace) -> None:
    typed = args.sentence is not None
    for flag in ("preset", "level", "length"):
        if typed and getattr(args, flag) not in (None, []):
            raise SemdecError(f"--{flag} chooses from a preset, so it cannot go with --sentence")
    for flag in ("calculation", "lure"):
        if not typed and getattr(args, flag) not in (None, []):
            raise SemdecError(f"--{flag} needs --sentence")
    if args.fresh and args.calculation is not None:
        raise SemdecError("--fresh draws new additions, so it cannot go with --calculation")
