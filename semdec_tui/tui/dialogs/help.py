"""The help page and the command palette, both made from the bindings in force."""

from typing import Any

from rich.text import Text
from textual.binding import ActiveBinding
from textual.command import CommandPalette
from textual.screen import Screen

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.terminal.look import SIGNS
from semdec_tui.tui.dialogs.dialog import ClosesOnce, Read
from semdec_tui.tui.themes import ink
from semdec_tui.tui.widgets.bars import KeyBar

_EXPERIMENT = (
    "A table renames each digit and sign, so that a calculation reads as a sentence. A model "
    "either does the calculation, or gives the sentence its usual answer. Each answer gets one of "
    "four verdicts:\n\n"
)
_COUNTS = (
    "\nRtC, a response to the calculation, is the total of Right and Wrong. RtS, a response to the "
    "sentence, is Fooled. A request that failed, or was cut off before its answer, has no verdict. "
    "After a verdict, ? means that the grader is unsure, and * that a reviewer changed it.\n\n"
    "Tab moves between the sentences, the table and the answers, and each has keys of its own.\n\n"
)
_CREDIT = "\nThe experiment and its stimuli: de Leeuw et al., arXiv:2512.20812."


def described(screen: Screen[object]) -> list[ActiveBinding]:
    """The actions on offer, each once, with those of the key bar first."""
    active = screen.active_bindings
    found: dict[str, ActiveBinding] = {}
    for key in [*(key for bar in screen.query(KeyBar) for key in bar.keys), *active]:
        if key in active and active[key].binding.tooltip and active[key].enabled:
            found.setdefault(active[key].binding.tooltip, active[key])
    return list(found.values())


def help_dialog(screen: Screen[object]) -> Read:
    theme = screen.app.theme
    text = Text(_EXPERIMENT)
    for verdict in Verdict:
        text.append(f" {SIGNS[verdict]} {verdict.named:14}", ink(theme, verdict))
        text.append(f" {verdict.meaning}\n")
    text.append(_COUNTS)
    for active in described(screen):
        key = active.binding.key_display or active.binding.key
        text.append(f"{key:>10}  ", ink(theme, "bold accent"))
        text.append(f"{active.binding.tooltip}\n")
    return Read("Help", text + Text(_CREDIT, ink(theme, "dim")))


class Palette(CommandPalette, ClosesOnce[None]):
    def _select_or_command(self, event: Any = None) -> None:
        """Or a second enter would run the command again."""
        if self.on_top:
            super()._select_or_command(event)
