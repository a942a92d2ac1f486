"""Set up a run of many trials. Its button names the number of requests that it sends."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Button, RadioButton, RadioSet, SelectionList

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.plan import MAX_TRIALS
from semdec_tui.experiment.stimulus import Condition, Stimulus
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.wordings import saved_wordings
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import Dialog, button
from semdec_tui.tui.widgets.fields import Field, form, plain, whole_number

_CONTROLS, _FRESH = "+controls", "+fresh"


class Order(NamedTuple):
    stimuli: list[Stimulus]
    repeats: int = 1
    concurrency: int | None = None


class PlanDialog(Dialog[Order]):
    HINT = "tab moves on · space ticks · ctrl+r sends · esc cancels"

    def __init__(self, workspace: Workspace, whole_preset: bool = False) -> None:
        super().__init__("Run many")
        self._live, sentences = workspace.live, workspace.sentences
        stimulus, design = self._live.stimulus, self._live.design
        scopes = {
            "this sentence": [stimulus],
            f"level {stimulus.level}": sentences.level(stimulus.level) or [stimulus],
            f"the preset {sentences.preset.name}": list(sentences.preset.stimuli),
        }
        self._scopes = list(scopes.values())
        opening = len(scopes) - 1 if whole_preset else 0
        self._scope = RadioSet(
            *(
                RadioButton(plain(f"{name} ({len(stimuli)})"), number == opening)
                for number, (name, stimuli) in enumerate(scopes.items())
            ),
            compact=True,
        )
        self._repeats = Field("10")
        self._concurrency = Field("", "the provider's usual")
        self._known = sentences.preset.known_wordings
        self._known |= {n: w for n, w in saved_wordings().items() if n not in self._known}
        self._known |= {wording.name: wording for wording in design.wordings}
        self._switches = SelectionList(
            ("matched controls", _CONTROLS, design.controls),
            ("fresh draws", _FRESH, design.fresh),
            *((plain(f"wording: {n}"), n, w in design.wordings) for n, w in self._known.items()),
            compact=True,
        )
        self._send = button("Send", "send", primary=True)

    def body(self) -> Iterable[Widget]:
        yield form({"repeats": self._repeats, "at a time": self._concurrency})
        yield Horizontal(self._scope, self._switches, id="choices")

    def buttons(self) -> Iterable[Button]:
        return self._send, button("Cancel", "close")

    def on_input_changed(self) -> None:
        self._order()

    on_radio_set_changed = on_selection_list_selected_changed = on_input_changed

    def on_input_submitted(self) -> None:
        self.action_send()

    def action_send(self) -> None:
        if order := self._order():
            ticked = self._switches.selected
            self._live.design = replace(
                self._live.design,
                wordings=tuple(wording for name, wording in self._known.items() if name in ticked),
                controls=_CONTROLS in ticked,
                fresh=_FRESH in ticked,
            )
            self.finish(order)

    def close_for_run(self) -> bool:
        self.action_send()
        return False

    def _order(self) -> Order | None:
        stimuli, ticked = self._scopes[max(0, self._scope.pressed_index)], self._switches.selected
        try:
            repeats = whole_number(self._repeats.value, "repeats", MAX_TRIALS)
            typed = self._concurrency.value.strip()
            concurrency = whole_number(typed, "requests at a time", 1000) if typed else None
            if not (wordings := sum(name in ticked for name in self._known)):
                raise SemdecError("tick at least one wording")
            requests = len(stimuli) * repeats * wordings * len(self._live.routes)
            requests *= len(Condition) if _CONTROLS in ticked else 1
            if requests > MAX_TRIALS:
                raise SemdecError(f"that is {requests:,} requests, and the limit is {MAX_TRIALS:,}")
        except SemdecError as error:
            self.explain(error)
            return None
        self.explain("")
        self._send.label = f"Send {count(requests, 'request')}"
        self._send.refresh(layout=True)
        return Order(stimuli, repeats, concurrency)
