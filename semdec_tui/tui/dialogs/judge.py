"""Watch a judge work. Closing this stops it."""

from collections.abc import Iterable

from textual import work
from textual.widget import Widget
from textual.widgets import ProgressBar

from semdec_tui.experiment.events import Event, Progressed
from semdec_tui.runs.job import Job
from semdec_tui.runs.runner import Runner
from semdec_tui.state.workspace import Workspace
from semdec_tui.tui.dialogs.dialog import Dialog
from semdec_tui.tui.dialogs.saving import change, save_elsewhere, tell


class Judging(Dialog[None]):
    HINT = "esc stops"

    def __init__(self, workspace: Workspace, job: Job) -> None:
        super().__init__("A second opinion")
        self._workspace, self._job = workspace, job
        self._bar = ProgressBar(job.requests, show_eta=False)

    def body(self) -> Iterable[Widget]:
        yield self._bar

    @work
    async def on_mount(self) -> None:
        app, workspace, job = self.app, self._workspace, self._job
        change(app, workspace, job.file)
        runner = Runner(job.file, self._advance, gateway=workspace.live.gateway)
        try:
            await job.run(runner)
        finally:
            workspace.after_change(job.file)
            tell(app, " ".join(job.outcome()), error=not job.finished)
        self.finish()
        if runner.refusal:
            save_elsewhere(app, workspace, job.file, runner.refusal)

    def _advance(self, event: Event) -> None:
        if isinstance(event, Progressed):
            self._bar.advance()
