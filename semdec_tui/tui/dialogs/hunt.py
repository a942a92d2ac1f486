"""Set up a hunt on one of the chosen models."""

from collections.abc import Iterable
from dataclasses import replace

from textual.containers import Grid
from textual.widget import Widget
from textual.widgets import Button, RadioButton, RadioSet, Static

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.hunt import USUAL_REQUESTS
from semdec_tui.experiment.plan import MAX_TRIALS
from semdec_tui.runs import lineup
from semdec_tui.runs.hunting import HuntJob
from semdec_tui.state.workspace import Workspace
from semdec_tui.tui.dialogs.dialog import Dialog, button, prose
from semdec_tui.tui.widgets.fields import Field, plain, whole_number

_ABOUT = (
    "Tries the listed sentences and edits of them, and confirms the best on fresh calculations. "
    "It goes in a new session."
)


class HuntDialog(Dialog[HuntJob]):
    HINT = "tab moves on · enter starts · esc cancels"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Hunt")
        self._workspace, self._routes = workspace, list(workspace.live.routes)
        self._requests = Field(str(USUAL_REQUESTS))
        self._writer = Field("", "optional: a model that proposes sentences")
        names = (plain(route.model.name) for route in self._routes)
        self._model = RadioSet(
            *(RadioButton(name, not n) for n, name in enumerate(names)), compact=True
        )

    def body(self) -> Iterable[Widget]:
        labels = Static("requests", classes="label"), Static("writer", classes="label")
        yield prose(_ABOUT, "about")
        yield Grid(labels[0], self._requests, labels[1], self._writer, classes="form")
        yield self._model

    def buttons(self) -> Iterable[Button]:
        return button("Start", "start", primary=True), button("Cancel", "close")

    def on_input_submitted(self) -> None:
        self.action_start()

    def action_start(self) -> None:
        workspace, named = self._workspace, self._writer.value.strip()
        route, design = self._routes[max(0, self._model.pressed_index)], workspace.live.design
        try:
            requests = whole_number(self._requests.value, "requests", MAX_TRIALS)
            writer = lineup.choose_one(named, workspace.config) if named else None
            lineup.require_keys([route, *filter(None, [writer])])
            if writer and lineup.to_download([writer]):
                raise SemdecError(f"{writer.model.name} is not downloaded: ctrl+l does that")
            stimuli, design = (
                workspace.sentences.stimuli,
                replace(design, wordings=design.wordings[:1]),
            )
            job = HuntJob.new(stimuli, design, route, workspace.live.options, requests, writer)
        except SemdecError as error:
            self.explain(error)
        else:
            self.finish(job)
