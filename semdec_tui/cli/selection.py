"""From the flags to what they choose."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import Settings, read_settings
from semdec_tui.experiment.wording import Wording
from semdec_tui.runs.design import Design
from semdec_tui.runs.selection import Selection

_CHOOSING = [field.name for field in fields(Selection)]
SELECTION = (*_CHOOSING, "controls", "fresh", "seed")


def given(args: Namespace, flags: Sequence[str]) -> list[str]:
    values = ((flag, getattr(args, flag, None)) for flag in flags)
    return [flag for flag, v in values if v is not None and v is not False and v not in ("", [])]


def refuse(args: Namespace, flags: Sequence[str], reason: str) -> None:
    if found := given(args, flags):
        raise SemdecError(
            f"--{found[0].replace('_', '-')} cannot change the plan of a session: {reason}"
        )


def selection_of(args: Namespace) -> Selection:
    if args.fresh and args.calculation is not None:
        raise SemdecError("--fresh draws new calculations, so it cannot go with --calculation")
    return Selection(**{name: getattr(args, name) for name in _CHOOSING})


def design_of(args: Namespace, wordings: tuple[Wording, ...]) -> Design:
    return Design(wordings, args.controls, args.fresh, args.seed, settings_of(args))


def settings_of(args: Namespace) -> Settings:
    limit = [f"max_tokens={args.max_tokens}"] if args.max_tokens else []
    return read_settings([*args.param, *limit, *(f"thinking={word}" for word in args.thinking)])
