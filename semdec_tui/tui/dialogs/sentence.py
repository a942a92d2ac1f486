"""Type a sentence, choose its calculation, and see the digits appear."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from textual import events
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

_ABOUT = f"Type any sentence of 3 to {MAX_TOKENS} words and marks, in any language."
_FOLDED = "▸ More, with tab: its usual answer, and the kind of calculation"


class SentenceDialog(Dialog[None]):
    """It opens on the sentence in hand, selected, so that typing replaces it."""

    BINDINGS = [
        Binding("enter,pagedown", "accept", show=False),
        Binding("pageup", "close", show=False),
        Binding("up", "operation(-1)", show=False),
        Binding("down", "operation(1)", show=False),
        Binding("tab", "unfold", show=False),
    ]
    HINT = "ctrl+r runs it · enter takes it · ↑↓ operation · esc cancels"

    def __init__(
        self,
        take: Callable[[Stimulus], None],
        start: Stimulus,
        wording: Wording,
        adjust: Callable[[Stimulus], Stimulus] = lambda stimulus: stimulus,
    ) -> None:
        """`adjust` has the last word on a calculation that the user left to the app."""
        super().__init__("New sentence")
        self._take, self._start, self._wording, self._adjust = take, start, wording, adjust
        self._sentence = Field(start.sentence, "a question or a request")
        self._opening = self._sentence.value
        self._lures = Field("", "such as Paris; commas go between several")
        place = list(Operation).index(start.calculation.operation)
        self._operation = Choice(Operation, place, self.on_input_changed)
        self._terms = Field("", "chosen for you")
        self._digits = Field("", "chosen for you; such as 912-34=")
        self._about, self._preview = prose(_ABOUT, "about"), Banner(share=3)
        self._fold = prose(_FOLDED, "fold")
        self._more = form(
            {
                "Its usual answer": self._lures,
                "Operation": self._operation,
                "How many numbers": self._terms,
                "The exact digits": self._digits,
            }
        )

    def body(self) -> Iterable[Widget]:
        self._sentence.add_class("main")
        self._more.display = False
        return self._about, self._sentence, self._fold, self._more, self._preview

    def on_mount(self) -> None:
        self.set_focus(self._sentence)  # at once, for keys that are typed ahead

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._fold:
            self.action_unfold()

    def action_unfold(self) -> None:
        if self._more.display:
            self.focus_next()
        else:
            self._more.display, self._fold.display = True, False
            self.set_focus(self._lures)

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
        terms = whole_number(typed, "“How many numbers”", MAX_TOKENS // 2) if typed else None
        if kept and not start.table.problems():
            stimulus = start.edited(replace(start, lures=lures))
        else:
            stimulus = fit(sentence, lures=lures, pool=pool)
        operation = Operation(self._operation.value)
        stimulus = redrawn(stimulus, operation, terms)
        as_it_was = kept and operation is start.calculation.operation
        return stimulus if terms or as_it_was else self._adjust(stimulus)
