"""The help page and the command palette, both made from the bindings in force."""

from rich.text import Text
from textual.binding import ActiveBinding
from textual.screen import Screen

from semdec_tui.experiment.verdict import Verdict
from semdec_tui.terminal.look import LOOKS
from semdec_tui.tui.dialogs.dialog import Read
from semdec_tui.tui.themes import ink
from semdec_tui.tui.widgets.bars import KeyBar
from semdec_tui.tui.widgets.pane_words import SIGNS

_EXPERIMENT = (
    "A table renames each digit and operator, so that an addition reads as a\n"
    "sentence. A model either works the sum or takes the sentence at its word.\n\n"
)
_COUNTS = (
    "\nA tally's RtC includes its CRtC. A failed request has no verdict.\n"
    "After a verdict, ? is an unsure grader and * is a person's overrule.\n"
    "Tab moves between panes; a focused response has keys of its own.\n\n"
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
        text.append(
            f" {LOOKS[verdict].glyph * 2} {SIGNS[verdict]} {verdict:5}", ink(theme, verdict)
        )
        text.append(f" {verdict.meaning}\n")
    text.append(_COUNTS)
    for active in described(screen):
        key = active.binding.key_display or active.binding.key
        text.append(f"{key:>10}  ", ink(theme, "bold accent"))
        text.append(f"{active.binding.tooltip}\n")
    return Read("Help", text + Text(_CREDIT, ink(theme, "dim")))
