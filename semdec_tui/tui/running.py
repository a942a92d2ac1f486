"""From a key press to a run: choosing models, agreeing to downloads, resuming, falling back."""

import gc
from functools import partial

from anyio import to_thread
from textual.app import App

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.providers.routes import Route
from semdec_tui.runs import lineup
from semdec_tui.runs.job import Job
from semdec_tui.runs.trials import TrialsJob
from semdec_tui.state.fallback import find_fallbacks, in_need
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.remembered import remember_models
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import Confirm
from semdec_tui.tui.dialogs.saving import begin, tell


class Running:
    """Dialogs are imported when they are first needed, which keeps the launch quick."""

    def __init__(self, app: App[None], workspace: Workspace) -> None:
        self._app, self._workspace, self._live = app, workspace, workspace.live
        self._live.on_note = partial(tell, app)

    def use(self, routes: list[Route]) -> None:
        self._live.use(routes)
        remember_models(route.spec.label for route in routes)
        self.warm()

    def warm(self) -> None:
        async def load() -> None:
            await self._live.warm()
            gc.freeze()  # or every full collection would walk the SDK, in mid-stream

        begin(self._app, load())

    async def choose_models(self) -> None:
        from semdec_tui.tui.dialogs.models import ModelsDialog

        await self._app.push_screen_wait(ModelsDialog(self._workspace, self.use))

    async def ready(self) -> bool:
        """Whether there are models to run, after any choice and download that this takes."""
        if not self._live.routes:
            await self.choose_models()
        if lineup.to_download(self._live.routes):
            if (routes := await self._downloaded(self._live.routes, may_swap=True)) is None:
                return False
            self.use(routes)
        return bool(self._live.routes)

    async def run_once(self) -> None:
        self._require_valid_table()
        if await self.ready():
            await self._run([self._live.stimulus], 1, None)

    async def run_many(self, whole_preset: bool = False) -> None:
        from semdec_tui.tui.dialogs.plan import PlanDialog

        self._require_valid_table()
        if not await self.ready():
            return
        if order := await self._app.push_screen_wait(PlanDialog(self._workspace, whole_preset)):
            if len({stimulus.level for stimulus in order.stimuli}) > 1 and not whole_preset:
                self._app.call_later(self._app.run_action, "grid")
            await self._run(*order)

    async def switch_probe(self, focused: str) -> None:
        if not self._workspace.is_live or await self.ready():
            self._workspace.probing.switch(self._workspace.source, focused)

    async def search(self, kind: str) -> None:
        """A hunt or a ladder."""
        from semdec_tui.tui.dialogs.jobs import hunt_form, ladder_form

        if not await self.ready():
            return
        form = (hunt_form if kind == "hunt" else ladder_form)(self._workspace)
        if (job := await self._app.push_screen_wait(form)) and await self._agreed(job):
            self._workspace.begin(job.file)
            await self._run_job(job)

    async def judge(self, file: SessionFile) -> None:
        from semdec_tui.tui.dialogs.jobs import judge_form
        from semdec_tui.tui.dialogs.judge import Judging

        job = await self._app.push_screen_wait(judge_form(self._workspace, file))
        if job and await self._agreed(job):
            self._app.push_screen(Judging(self._workspace, job))

    async def _agreed(self, job: Job) -> bool:
        """To its requests and their likely cost, and then to any download."""
        question = Confirm("Send", job.describe(), f"Send {count(job.requests, 'request')}")
        return bool(await self._app.push_screen_wait(question)) and (
            not lineup.to_download(job.routes) or bool(await self._downloaded(job.routes, False))
        )

    async def _run_job(self, job: Job) -> None:
        if not isinstance(job, TrialsJob):
            self._app.call_later(self._app.run_action, "grid")
        await self._live.run_job(job)

    async def resume(self, file: SessionFile) -> None:
        from semdec_tui.runs.resuming import resumed

        session, config = file.session, self._workspace.config
        if session.kind is not Kind.RUN:
            raise SemdecError(
                "This session holds imported or chosen trials, so new ones cannot be added to it. "
                "Replay it, and press ctrl+g to run its sentences in a new session."
            )
        routes = lineup.choose_stored(session.models.values(), config)
        places = "\n".join(f"{r.model.name}, {lineup.whereabouts(r)}" for r in routes)
        if not await self._app.push_screen_wait(Confirm("Carry on", places, "Carry on")):
            return
        self._workspace.resume(file, routes)
        await self._app.run_action("home")
        self.warm()
        job = resumed(file, config, self._live.options)
        if job.requests and not job.finished and await self._agreed(job):
            await self._run_job(job)

    async def fall_back(self) -> None:
        """Bring in recorded trials where they are needed or, if some are in, take them out."""
        live = self._live
        panes = live.panes
        if [pane for pane in panes if live.fallbacks.pop(pane.slot.id, None)]:
            return
        if not (slots := in_need(panes, live.clock())):
            raise SemdecError("No pane here is waiting for an answer.")
        found = await to_thread.run_sync(
            lambda: find_fallbacks(slots, self._workspace.recorded_files)
        )
        if not found:
            raise SemdecError("No saved or shipped session holds a trial of this exact prompt.")
        live.fallbacks |= found

    async def _downloaded(self, routes: list[Route], may_swap: bool) -> list[Route] | None:
        from semdec_tui.tui.dialogs.download import DownloadDialog

        return await self._app.push_screen_wait(DownloadDialog(self._workspace, routes, may_swap))

    async def _run(self, stimuli: list[Stimulus], repeats: int, concurrency: int | None) -> None:
        self._workspace.keep_edit()
        await self._live.run(stimuli, repeats, concurrency)

    def _require_valid_table(self) -> None:
        if problem := self._live.draft.problem:
            raise SemdecError(f"The table cannot run yet: {problem}.")
