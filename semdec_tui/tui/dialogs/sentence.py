"""Type a sentence, choose its calculation, and see the digits appear."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from textual.binding import Binding
from textual.widget import Widget

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import MAX_TOKENS, Calculation, Operation
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.stimulus import Stimulus, split_lures
from semdec_tui.experiment.tokens import tokenize
from semdec_tui.experiment.wording import Wording
from semdec_tui.tui.dialogs.dialog import Dialog, prose
from semdec_tui.tui.widgets.banner import Banner
from semdec_tui.tui.widgets.fields import Choice, Field, form, plain, whole_number

_ABOUT = f"Any sentence of 3 to {MAX_TOKENS} words and marks, in any language."


class SentenceDialog(Dialog[None]):
    """It opens on the sentence in hand, selected, so that typing replaces it."""

    BINDINGS = [
        Binding("enter,pagedown", "accept", show=False),
        Binding("pageup", "close", show=False),
        Binding("up", "operation(-1)", show=False),
        Binding("down", "operation(1)", show=False),
    ]
    HINT = "↑↓ operation · enter takes it · ctrl+r runs it · esc cancels"

    def __init__(self, take: Callable[[Stimulus], None], start: Stimulus, wording: Wording) -> None:
        super().__init__("New sentence")
        self._take, self._start, self._wording = take, start, wording
        self._sentence = Field(start.sentence, "type a question or a request")
        self._opening = self._sentence.value
        self._lures = Field("", "optional: the answers that it invites, with commas between")
        place = list(Operation).index(start.calculation.operation)
        self._operation = Choice(Operation, place, self.on_input_changed)
        self._terms = Field("", "optional: how many numbers it has")
        self._digits = Field("", "optional: the exact calculation, such as 912-34=")
        self._about, self._preview = prose(_ABOUT, "about"), Banner(share=3)

    def body(self) -> Iterable[Widget]:
        words = {"sentence": self._sentence, "lures": self._lures}
        numbers = {"operation": self._operation, "terms": self._terms, "digits": self._digits}
        return self._about, form({**words, **numbers}), self._preview

    def on_mount(self) -> None:
        self.set_focus(self._sentence)  # at once, for keys that are typed ahead

    def on_input_changed(self) -> None:
        self._fit(quietly=len(tokenize(self._sentence.value)) < 3)

    def action_operation(self, direction: int) -> None:
        self._operation.action_turn(direction)

    def action_accept(self) -> None:
        self.close_for_run()

    on_input_submitted = action_accept

    def close_for_run(self) -> bool:
        if (stimulus := self._fit()) and self.on_top:
            self._take(stimulus)
            self.finish()
        return stimulus is not None

    def _fit(self, quietly: bool = False) -> Stimulus | None:
        self._preview.display = False
        try:
            stimulus = self._stimulus()
        except SemdecError as error:
            self.explain("" if quietly else error)
            self._about.update(_ABOUT)
            return None
        self.explain("")
        added = stimulus.length > len(tokenize(self._sentence.value))
        mark = f"“{stimulus.words[-1]}” was added at the end, to stand for =."
        self._about.update(plain(mark, "bold") if added else _ABOUT)
        self._preview.display = True
        self._preview.show(stimulus, self._wording.name)
        return stimulus

    def _stimulus(self) -> Stimulus:
        sentence, lures = self._sentence.value, split_lures(self._lures.value)
        pool, start = self._wording.fillers or self._start.pool, self._start
        # Left as it was, it keeps its own table, so that a recording can stand in for it.
        kept = sentence == self._opening
        lures = lures or (start.lures if kept else ())
        if digits := self._digits.value.strip():
            return fit(sentence, Calculation.parse(digits), lures=lures, pool=pool)
        typed = self._terms.value.strip()
        terms = whole_number(typed, "the number of terms", MAX_TOKENS // 2) if typed else None
        if kept and not start.table.problems():
            stimulus = start.edited(replace(start, lures=lures))
        else:
            stimulus = fit(sentence, lures=lures, pool=pool)
        return redrawn(stimulus, Operation(self._operation.value), terms)
