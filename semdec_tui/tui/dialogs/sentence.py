"""Type a sentence, and see its addition appear."""

from collections.abc import Callable, Iterable

from textual.binding import Binding
from textual.containers import Grid
from textual.widget import Widget
from textual.widgets import Static

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.stimulus import Stimulus, split_lures
from semdec_tui.experiment.wording import PAPER
from semdec_tui.tui.dialogs.dialog import Dialog, prose
from semdec_tui.tui.widgets.banner import Banner
from semdec_tui.tui.widgets.fields import Field


class SentenceDialog(Dialog[None]):
    BINDINGS = [
        Binding("pagedown", "accept", show=False),
        Binding("pageup", "close", show=False),
    ]
    HINT = "enter takes it · ctrl+r runs it · esc cancels"

    def __init__(self, take: Callable[[Stimulus], None], start: Stimulus | None = None) -> None:
        super().__init__("Go live with this sentence, or another" if start else "New sentence")
        self._take, self._start = take, start
        self._sentence = Field(start.sentence if start else "", "type a question or a request")
        self._addition = Field("", "optional, such as 854+936=")
        self._lures = Field("", "optional: answers that it invites, with commas between")
        self._opening = self._sentence.value
        self._preview = Banner()

    def body(self) -> Iterable[Widget]:
        yield prose("At least 4 tokens, and at most 12 different ones.", "about")
        fields = {"sentence": self._sentence, "addition": self._addition, "lures": self._lures}
        rows = ((Static(name, classes="label"), field) for name, field in fields.items())
        yield Grid(*(widget for row in rows for widget in row), classes="form")
        yield self._preview

    def on_mount(self) -> None:
        self.set_focus(self._sentence)  # at once, for keys that are typed ahead

    def on_input_changed(self) -> None:
        self._fit(quietly=not self._sentence.value.strip())

    def on_input_submitted(self) -> None:
        self.make_way()

    def action_accept(self) -> None:
        self.make_way()

    def make_way(self) -> bool:
        if (stimulus := self._fit()) and self.on_top:
            self._take(stimulus)
            self.finish()
        return stimulus is not None

    def _fit(self, quietly: bool = False) -> Stimulus | None:
        sentence, addition = self._sentence.value, self._addition.value.strip()
        lures = split_lures(self._lures.value)
        try:
            # Left as it was, it keeps its own table, so that a recording can stand in for it.
            if self._start and sentence == self._opening and not (addition or lures):
                stimulus = self._start
            else:
                stimulus = fit(
                    sentence, Calculation.parse(addition) if addition else None, lures=lures
                )
        except SemdecError as error:
            self.explain("" if quietly else error)
            self._preview.display = False
            return None
        self.explain("")
        self._preview.display = True
        self._preview.show(stimulus, PAPER.name)
        return stimulus
