"""Sentences, level by level."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from semdec_tui.experiment.stimulus import CUSTOM, LEVELS, Stimulus
from semdec_tui.tui.widgets.fields import Menu, plain


class Picker(Menu, inherit_bindings=False):
    BINDINGS = Menu.BINDINGS
    BORDER_TITLE = "Sentences"
    _stimuli: Sequence[Stimulus] = ()

    @dataclass
    class Picked(Message):
        index: int
        stimulus: Stimulus

    def fill(self, stimuli: Sequence[Stimulus]) -> None:
        self._stimuli = stimuli
        options, level = [], None
        for index, stimulus in enumerate(stimuli):
            if stimulus.level != level:
                level = stimulus.level
                heading = "yours" if level == CUSTOM else f"{level} · {LEVELS[level]}"
                options.append(Option(plain(heading), disabled=True))
            options.append(Option(plain(stimulus.origin), id=str(index)))
        with self.prevent(OptionList.OptionHighlighted):
            self.set_options(options)

    def mark(self, index: int | None) -> None:
        if index is not None:
            self.point_at(self.get_option_index(str(index)))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        # Keys that came quickly have moved the cursor on already.
        if event.option_id is not None and event.option_index == self.highlighted:
            index = int(event.option_id)
            self.post_message(self.Picked(index, self._stimuli[index]))
