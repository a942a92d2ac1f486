"""From a key press to a run: agreeing to it, resuming it, and falling back on a recording."""

from collections.abc import Awaitable
from functools import partial
from typing import TYPE_CHECKING

from anyio import Event, to_thread
from textual.app import App

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.session import Kind
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.runs import lineup
from semdec_tui.state.fallback import find_fallbacks, in_need
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.text import count
from semdec_tui.tui.dialogs.dialog import Confirm, Dialog
from semdec_tui.tui.dialogs.saving import begin, tell
from semdec_tui.tui.readiness import Readiness

if TYPE_CHECKING:
    from semdec_tui.runs.job import Job


class Running(Readiness):
    def __init__(self, app: App[None], workspace: Workspace) -> None:
        super().__init__(app, workspace)
        self._live.on_note = partial(tell, app)
        self._live.gateway.on_key_refused = self._key_refused
        self._run_ended: Event | None = None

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

    async def start_study(self, kind: str) -> None:
        from semdec_tui.tui.dialogs.jobs import STUDY_FORMS

        if not await self.ready():
            return
        form = STUDY_FORMS[kind].open(self._workspace)
        if (job := await self._app.push_screen_wait(form)) and await self._agreed(job):
            self._workspace.begin(job.file)
            await self._run_job(job)

    async def judge(self, file: SessionFile) -> None:
        from semdec_tui.tui.dialogs.jobs import judge_form
        from semdec_tui.tui.dialogs.judge import Judging

        job = await self._app.push_screen_wait(judge_form(self._workspace, file))
        if job and await self._agreed(job):
            self._app.push_screen(Judging(self._workspace, job))

    async def _agreed(self, job: "Job") -> bool:
        """To its requests and their likely cost, after any key, and then to any download."""
        await self.ask_for_keys(job.routes)
        lineup.require_keys(job.routes)
        question = Confirm("Send", job.describe(), f"Send {count(job.requests, 'request')}")
        if not await self._app.push_screen_wait(question):
            return False
        return bool(await self.downloaded(job.routes, may_swap=False))

    async def _run_job(self, job: "Job") -> None:
        if job.session.study.chooses_trials:
            self._app.call_later(self._app.run_action, "grid")
        await self._live.run_job(job)

    async def resume(self, file: SessionFile) -> None:
        from semdec_tui.runs.studies import resumed

        session, config = file.session, self._workspace.config
        if session.kind is not Kind.RUN:
            raise SemdecError(
                "This session holds imported or chosen trials, so new ones cannot be added to it. "
                "Replay it, and press ctrl+g to run its sentences in a new session."
            )
        routes = lineup.choose_stored(session.models.values(), config)
        places = "\n".join(f"{r.model.name}, {lineup.whereabouts(r)}" for r in routes)
        if not await self._app.push_screen_wait(Confirm("Resume", places, "Resume")):
            return
        self._workspace.resume(file, routes)
        await self._app.run_action("home")
        self.warm()
        job = resumed(file, config, self._live.options)
        if job.has_work and await self._agreed(job):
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
            raise SemdecError("No saved or included session holds a trial of this exact prompt.")
        live.fallbacks |= found

    async def _run(self, stimuli: list[Stimulus], repeats: int, concurrency: int | None) -> None:
        self._workspace.keep_edit()
        await self._minding_keys(self._live.run(stimuli, repeats, concurrency))

    async def _minding_keys(self, run: Awaitable[None]) -> None:
        """If a server turns this run's key away, ask for another at once."""
        ended = self._run_ended = Event()
        try:
            await run
        finally:
            ended.set()

    def _key_refused(self) -> None:
        """Where a dialog is open, the user may be typing. The next run then asks for the key."""
        ended = self._run_ended
        if ended and not ended.is_set() and not isinstance(self._app.screen, Dialog):
            self._run_ended = None
            begin(self._app, self._send_again_with_key(ended))

    async def _send_again_with_key(self, run_ended: Event) -> None:
        from semdec_tui.runs.trials import TrialsJob

        live = self._live
        file, slots = live.file, live.session.plans[-1].slots
        routes = await self.ask_for_keys(live.routes)
        await run_ended.wait()
        models = {route.model.id for route in routes}
        gaps = [s for s in slots if s.model.id in models and not file.session.is_answered(s)]
        if gaps and file is live.file:
            job = TrialsJob(file, routes, [], live.options, gaps)
            await self._minding_keys(job.run(live.runner))

    def _require_valid_table(self) -> None:
        if problem := self._live.draft.problem:
            raise SemdecError(f"The table cannot run yet: {problem}.")
