"""Sentences, level by level."""

from collections.abc import Callable, Sequence

from textual.binding import Binding
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from semdec_tui.experiment.stimulus import LEVELS, Stimulus
from semdec_tui.tui.widgets.fields import plain


class Picker(OptionList, inherit_bindings=False):
    """Calls `pick` directly, because a message could arrive after the ctrl+r that follows it."""

    BORDER_TITLE = "Sentences"
    # PageUp and PageDown are left to the screen.
    BINDINGS = [
        Binding("up", "cursor_up", show=False),
        Binding("down", "cursor_down", show=False),
        Binding("home", "first", show=False),
        Binding("end", "last", show=False),
        Binding("enter", "select", show=False),
    ]

    def __init__(self, pick: Callable[[int], None]) -> None:
        super().__init__()
        self.stimuli: Sequence[Stimulus] = ()
        self._pick = pick
        self._by_user = True

    def fill(self, stimuli: Sequence[Stimulus]) -> None:
        self.stimuli = stimuli
        options, level = [], None
        for index, stimulus in enumerate(stimuli):
            if stimulus.level != level:
                level = stimulus.level
                options.append(Option(plain(f"{level} · {LEVELS[level]}"), disabled=True))
            options.append(Option(plain(stimulus.origin), id=str(index)))
        self.set_options(options)

    def mark(self, index: int | None) -> None:
        if index is not None:
            self._by_user = False
            self.highlighted = self.get_option_index(str(index))
            self._by_user = True

    def watch_highlighted(self, highlighted: int | None) -> None:
        super().watch_highlighted(highlighted)
        option = self.highlighted_option
        if self._by_user and option and option.id:
            self._pick(int(option.id))

    def on_resize(self) -> None:
        self.scroll_to_highlight()
