"""From the flags to what they choose."""

from argparse import Namespace

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.settings import Settings, read_settings
from semdec_tui.experiment.wording import Wording
from semdec_tui.runs.design import Design
from semdec_tui.runs.selection import Selection
from semdec_tui.store.validate import validated


def flags_of(args: Namespace) -> dict[str, object]:
    """As a job's spec takes them."""
    return vars(args) | {"param": read_settings(args.param)}


def selection_of(args: Namespace) -> Selection:
    if args.fresh and args.calculation is not None:
        raise SemdecError("--fresh draws new calculations, so it cannot go with --calculation")
    return validated(vars(args), Selection)


def design_of(args: Namespace, wordings: tuple[Wording, ...]) -> Design:
    return Design(wordings, args.controls, args.fresh, args.seed, settings_of(args))


def settings_of(args: Namespace) -> Settings:
    flags = {"max_tokens": args.max_tokens, "thinking": args.thinking}
    return read_settings([*args.param, *(f"{key}={v}" for key, v in flags.items() if v)])
