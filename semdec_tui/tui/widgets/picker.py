"""Sentences, level by level."""

from collections import Counter
from collections.abc import Callable, Sequence

from textual.binding import Binding
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from semdec_tui.experiment.stimulus import CUSTOM, LEVELS, Stimulus
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.terminal.lines import Piece
from semdec_tui.terminal.look import SIGNS
from semdec_tui.text import one_line
from semdec_tui.tui.widgets.drawn import as_text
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
        self._shown: set[int] = set()
        self._pick = pick
        self._by_user = True

    def fill(
        self, stimuli: Sequence[Stimulus], search: str = "", trials: Sequence[Trial] = ()
    ) -> None:
        """With how each has fared: the number of each verdict."""
        self.stimuli, self._shown = stimuli, set()
        fared = Counter((t.stimulus.sentence, t.verdict) for t in trials if t.verdict)
        options, level, words = [], None, search.casefold().split()
        for index, stimulus in enumerate(stimuli):
            if not all(word in stimulus.origin.casefold() for word in words):
                continue
            if stimulus.level != level:
                level = stimulus.level
                heading = "Your sentences" if level == CUSTOM else f"{level} · {LEVELS[level]}"
                options.append(Option(plain(heading), disabled=True))
            counts = ((each, fared[stimulus.sentence, each]) for each in Verdict)
            line = [Piece(f"{SIGNS[verdict]}{n} ", verdict) for verdict, n in counts if n]
            line.append(Piece(one_line(stimulus.origin)))
            options.append(Option(as_text(line, self.app.theme), id=str(index)))
            self._shown.add(index)
        self.set_options(options or [Option(plain("none matches"), disabled=True)])

    def mark(self, index: int | None) -> None:
        if index in self._shown and self.highlighted != self.get_option_index(str(index)):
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
