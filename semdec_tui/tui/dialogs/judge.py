"""Name a judge, see how many answers it will get, and watch it work."""

from collections.abc import Iterable

from textual import work
from textual.widget import Widget
from textual.widgets import Button, Checkbox, ProgressBar

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import Event, Progressed
from semdec_tui.runs import lineup
from semdec_tui.runs.judging import JudgeJob
from semdec_tui.runs.runner import Runner
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import Dialog, button, prose
from semdec_tui.tui.dialogs.download import DownloadDialog
from semdec_tui.tui.saving import change, save_elsewhere, tell
from semdec_tui.tui.widgets.fields import Field

_ABOUT = (
    "A judge gets the rules, the stimulus and the answer, and must quote the words that decide. "
    "Its verdict counts over the grader's, and yours over both."
)


class JudgeDialog(Dialog[None]):
    HINT = "enter sends · esc stops"

    def __init__(self, workspace: Workspace, file: SessionFile) -> None:
        super().__init__("A second opinion")
        self._workspace, self._file = workspace, file
        self._name_field = Field("", "the judge, named like any model: openai/NAME, NAME@URL")
        self._everything = Checkbox("every verdict, and not only the unsure ones", compact=True)
        self._bar = ProgressBar(show_eta=False)
        self._bar.display = False
        self._send = button("Send", "send", primary=True)

    def body(self) -> Iterable[Widget]:
        return prose(_ABOUT, "about"), self._name_field, self._everything, self._bar

    def buttons(self) -> Iterable[Button]:
        return self._send, button("Cancel", "close")

    def on_input_changed(self) -> None:
        self._judging(quietly=True)

    on_checkbox_changed = on_input_changed

    def on_input_submitted(self) -> None:
        self.action_send()

    def action_send(self) -> None:
        if not self._bar.display and (judging := self._judging()):
            self._bar.display = True
            self._judge(judging)

    def _judging(self, quietly: bool = False) -> JudgeJob | None:
        try:
            route = lineup.choose_one(self._name_field.value, self._workspace.config)
            lineup.require_keys([route])
            job = JudgeJob(self._file, route, self._everything.value, self._workspace.live.options)
            if not job.requests:
                raise SemdecError("there is no such verdict left for this judge")
            if self._workspace.live.running:
                raise SemdecError("a run is under way: wait for it, or stop it")
        except SemdecError as error:
            self.explain("" if quietly else error)
            return None
        self.explain("")
        self._bar.update(total=job.requests)
        self._send.label = f"Send {count(job.requests, 'request')}"
        self._send.refresh(layout=True)
        return job

    @work
    async def _judge(self, judging: JudgeJob) -> None:
        app, workspace, routes = self.app, self._workspace, judging.routes
        if lineup.to_download(routes):
            await app.push_screen_wait(DownloadDialog(workspace, routes, may_swap=False))
        if lineup.to_download(routes):
            self._bar.display = False
            return
        change(app, workspace, self._file)
        runner = Runner(self._file, self._advance, gateway=workspace.live.gateway)
        try:
            await judging.run(runner)
        finally:
            workspace.after_change(self._file)
            tell(app, " ".join(judging.outcome()), error=not judging.finished)
        self.finish()
        if runner.refusal:
            save_elsewhere(app, workspace, self._file, runner.refusal)

    def _advance(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self._bar.advance()
