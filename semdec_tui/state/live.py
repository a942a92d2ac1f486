"""The live side of the app: the sentence in hand, the chosen models, their runs and session."""

import contextlib
import importlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from anyio import sleep, to_thread

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.events import (
    Event,
    Note,
    SaveFailed,
    TrialEnded,
    TrialsDropped,
    TrialsPlanned,
)
from semdec_tui.experiment.follow_up import follow_up_slots
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import step_prompts
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.prompt import Prompt, wording_of
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.stimulus import CUSTOM, Condition, Stimulus
from semdec_tui.experiment.trial import MAX_PANES, Slot
from semdec_tui.experiment.wording import Wording
from semdec_tui.providers.routes import Route
from semdec_tui.runs.design import Design
from semdec_tui.runs.options import Options
from semdec_tui.runs.progress import Progress
from semdec_tui.runs.runner import Runner
from semdec_tui.runs.selection import Selection
from semdec_tui.state.draft import Draft
from semdec_tui.state.fallback import Fallback
from semdec_tui.state.panes import Pane, Phase, Rounds
from semdec_tui.stats.spending import Spending
from semdec_tui.store.config import Config
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.terminal.inline import load_libraries

if TYPE_CHECKING:
    from semdec_tui.runs.job import Job
    from semdec_tui.state.wordings import Wordings

_LOADED_AFTER_LAUNCH = ("semdec_tui.runs.trials", "semdec_tui.grading")
_MONEY = {"cost", "priced", "estimated"}
_HOLD = 1.2  # seconds on a round's verdicts before the view follows the run on


class LiveSession:
    is_live = True

    def __init__(
        self, folder: Path, stimulus: Stimulus, design: Design, timeout: float | None = None
    ) -> None:
        self.folder = folder
        self.options = Options(timeout=timeout, sessions_dir=folder)
        self.design = design
        self.draft = Draft(stimulus)
        self.routes: list[Route] = []
        self.wordings: Wordings | None = None  # on offer, once the editor has been opened
        self._met: dict[str, Route] = {}  # by model id, to ask in a round of earlier models
        file = SessionFile.create_in(folder)
        self.runner = Runner(file, self._emit, attended=True)
        self.gateway = self.runner.gateway
        self.rounds = Rounds()
        self.progress = Progress()  # of the latest run
        self.on_save_failed: Callable[[str], None] = lambda _: None
        self.on_note: Callable[[str], None] = lambda _: None
        self.ask_for_keys: Callable[[Sequence[Route]], Awaitable[object]] | None = None
        self.index: int | None = None  # of the round on screen; None before the sentence is run
        self.following = False
        self.spent = ""  # in words
        self.save_error = ""  # while the disk refuses the session
        self.fallbacks: dict[str, Fallback] = {}  # by the id of the slot that each stands in for
        self._settled_at: float | None = None

    @property
    def file(self) -> SessionFile:
        return self.runner.file

    @property
    def files(self) -> list[SessionFile]:
        return [self.file]

    @property
    def session(self) -> Session:
        return self.file.session

    def file_of(self, trial_id: str) -> SessionFile:
        return self.file

    def recording_of(self, trial_id: str) -> str:
        return ""

    def clock(self) -> float:
        return self.runner.recorder.clock()

    @property
    def stimulus(self) -> Stimulus:
        return self.draft.stimulus

    @property
    def prompt(self) -> Prompt:
        return Prompt.of(self.stimulus, self.design.wordings[0])

    @property
    def running(self) -> bool:
        return self.runner.running

    @property
    def panes(self) -> list[Pane]:
        """The round on screen or, before a run, the empty panes that it would fill."""
        if self.index is not None:
            return self.rounds[self.index]
        models = tuple(route.model for route in self.routes)
        controls = self.design.controls and not self.draft.problems
        return _empty_panes(
            self.stimulus, models, self.design.wordings, controls, self.design.fresh
        )

    async def warm(self) -> None:
        """Load the SDK, the grader and the embedded models now, so that a run starts at once."""
        if not self.running:
            self.gateway.expect(self.routes)
            for route in self.routes:
                await self.gateway.warm(route)
            for module in _LOADED_AFTER_LAUNCH:
                await to_thread.run_sync(importlib.import_module, module)
            await to_thread.run_sync(load_libraries)

    def renew(self, file: SessionFile | None = None) -> None:
        """Leave the session as it is, and go on in a new one."""
        self._take(file or self.options.new_file())

    def use(self, routes: Sequence[Route]) -> None:
        if len(routes) > MAX_PANES:
            raise SemdecError(
                f"the app shows up to {MAX_PANES} models and {len(routes)} were chosen: "
                "`semdec-tui run` takes any number"
            )
        self.routes = list(routes)
        self._met |= {route.model.id: route for route in routes}
        self.clear_panes()

    def use_wordings(self, wordings: tuple[Wording, ...]) -> None:
        """Several go side by side, in the place of any controls."""
        if wordings != self.design.wordings:
            self.design.wordings = wordings
            self.clear_panes()
        if len(wordings) > 1 and self.design.controls:
            self.switch_controls()

    def switch_controls(self) -> None:
        self.design.controls = not self.design.controls
        self.clear_panes()

    def clear_panes(self) -> None:
        """Clear the panes, because they no longer show what a run would do."""
        self.index, self.following = None, False

    def select(self, stimulus: Stimulus) -> None:
        """Take a sentence in hand, with its latest round if it has been run."""
        self.draft = Draft(stimulus)
        self.show_answers()

    def undo(self) -> None:
        self.draft.undo()
        self.show_answers()

    def show_answers(self) -> None:
        """The latest round of the sentence in hand or, if it has had none, empty panes."""
        self.clear_panes()
        for index, panes in enumerate(() if self.draft.problems else self.rounds):
            if panes[0].slot.prompt.stimulus == self.stimulus and panes[0].attempt:
                self.index = index

    def step(self, direction: int) -> None:
        """To the round before or after. Stepping onto the one under way follows the run again."""
        if rounds := self.rounds:
            index = len(rounds) - 1 if self.index is None else self.index + direction
            self._show(min(max(index, 0), len(rounds) - 1))
            self.following = not all(pane.settled for pane in self.panes)

    def tick(self) -> None:
        """Follow the run to its first unfinished round."""
        if not self.following or not all(pane.settled for pane in self.panes):
            self._settled_at = None
            return
        self._settled_at = self._settled_at or self.clock()
        if self.clock() - self._settled_at < _HOLD:
            return
        rounds = self.rounds
        later = range((self.index or 0) + 1, len(rounds))
        unfinished = (i for i in later if not all(pane.settled for pane in rounds[i]))
        attempted = (i for i in reversed(later) if any(pane.trial for pane in rounds[i]))
        index = next(unfinished, None) or next(attempted, None)
        self.following = index is not None
        if index is not None:
            self._show(index)

    async def run(
        self, stimuli: Sequence[Stimulus], repeats: int = 1, concurrency: int | None = None
    ) -> None:
        """Runs take turns, so one that is started during another waits for it."""
        from semdec_tui.runs.trials import RunSpec

        design = self.design
        spec = RunSpec(
            selection=Selection(Preset(CUSTOM, tuple(stimuli)), wording=design.wordings),
            controls=design.controls,
            fresh=design.fresh,
            seed=design.seed,
            repeats=repeats,
            side_by_side=True,
            options=replace(self.options, concurrency=concurrency),
        )
        job = spec.job(Config(), self.routes, self.file)
        first = len(self.rounds)
        self.rounds.apply(TrialsPlanned(job.slots))
        if not self.following or not self.running:
            self._show(first)
        self.following = True
        await job.run(self.runner)

    def follow_up_to(self, text: str, panes: Sequence[Pane] = ()) -> list[Slot]:
        """The trials that say this to the latest reply in these panes, or in all on screen."""
        if not (replies := [reply for pane in panes or self.panes if (reply := pane.to_follow)]):
            raise SemdecError("No model here has an answer to follow up yet.")
        slots = follow_up_slots(replies, text)
        if not (slots := [slot for slot in slots if not self.session.is_answered(slot)]):
            raise SemdecError("That has been asked already. Say something else.")
        return slots

    async def follow_up(self, text: str, panes: Sequence[Pane] = ()) -> None:
        await self._send(self.follow_up_to(text, panes))

    async def ask_again(self) -> None:
        """Stop the run, and send again whatever has no answer in the round on screen."""
        panes = [each for pane in self.panes if pane.slot.repeat for each in pane.conversation]
        self.stop()
        while self.running:
            await sleep(0.01)
        if slots := [pane.slot for pane in panes if not self.session.is_answered(pane.slot)]:
            await self._send(slots)

    async def _send(self, slots: Sequence[Slot]) -> None:
        """Trials that belong in the panes on screen, where the view then stays."""
        from semdec_tui.runs.trials import TrialsJob

        self._met |= {route.model.id: route for route in self.routes}
        if gone := [slot.model.name for slot in slots if slot.model.id not in self._met]:
            raise SemdecError(f"{gone[0]} is not among the models now: ctrl+l chooses it.")
        routes = [self._met[model_id] for model_id in dict.fromkeys(s.model.id for s in slots)]
        if self.ask_for_keys:  # a resumed session's models may have had none yet
            await self.ask_for_keys(routes)
        job = TrialsJob(self.file, routes, [], self.options, slots)
        self.rounds.apply(TrialsPlanned(slots))
        self.following = False
        await job.run(self.runner)

    def resume(self, file: SessionFile, routes: Sequence[Route]) -> None:
        """Make a saved session the live one, with its rounds and its tally."""
        self._take(file)
        session = file.session
        planned = [slot for plan in session.plans for slot in plan.slots]
        slots = {slot.id: slot for slot in (*planned, *(trial.slot for trial in session.replies))}
        self.rounds.apply(TrialsPlanned(list(slots.values())))
        for trial in session.replies:
            self.rounds.apply(TrialEnded(trial))
        self.rounds.apply(
            TrialsDropped([i for i in slots if i not in session.attempts], "not sent")
        )
        self.routes = list(routes[:MAX_PANES])
        self._met |= {route.model.id: route for route in routes}
        if session.plans and (steps := session.plans[-1].steps):
            asked = steps[-1].prompts
            controls = len({each.stimulus.condition for each in asked}) > 1
            sentences = asked[:1] if controls else asked
            self.design = replace(self.design, fresh=session.plans[-1].fresh, controls=controls)
            with contextlib.suppress(SemdecError):
                self.design.wordings = tuple(dict.fromkeys(map(wording_of, sentences)))
        if self.rounds:
            self._show(len(self.rounds) - 1)

    async def run_job(self, job: "Job") -> None:
        """A job on the live session, which the view follows from its start."""
        if self.rounds:
            self._show(0)
            self.following = True
        await job.run(self.runner)

    def stop(self) -> None:
        self.runner.stop()

    def _take(self, file: SessionFile) -> None:
        if file is not self.file:
            self.file.close()
        self.runner.take(file)
        self.save_error, self.spent = "", Spending.of([file.session]).words
        self.rounds.clear()
        self.clear_panes()

    def _emit(self, event: Event) -> None:
        if isinstance(event, TrialsPlanned) and not all(slot.follows for slot in event.slots):
            self.progress = Progress()
        self.rounds.apply(event)
        self.progress.apply(event)
        if isinstance(event, Note):
            self.on_note(event.text)
        if isinstance(event, TrialEnded) and event.trial.usage.keys() & _MONEY:
            self.spent = Spending.of([self.file.session]).words
        if isinstance(event, SaveFailed) and not self.save_error:
            self.save_error = event.reason
            self.on_save_failed(event.reason)
        elif isinstance(event, TrialEnded) and not self.file.behind:
            self.save_error = ""

    def _show(self, index: int) -> None:
        self.index, self._settled_at = index, None
        stimulus = self.rounds[index][0].slot.prompt.stimulus
        if stimulus != self.stimulus:
            self.draft = Draft(stimulus)


@lru_cache(maxsize=1)  # a screen asks ten times a second
def _empty_panes(
    stimulus: Stimulus,
    models: tuple[Model, ...],
    wordings: tuple[Wording, ...],
    controls: bool,
    fresh: bool,
) -> list[Pane]:
    prompts = step_prompts((stimulus,), wordings[0], tuple(Condition) if controls else ())
    if not controls and len(wordings) <= MAX_PANES:
        prompts = tuple(Prompt.of(stimulus, wording) for wording in wordings)
    return [
        Pane(Slot(f"{model.id}-{prompt.id}", "", model, prompt, 0, fresh=fresh), Phase.READY)
        for model in (models[:1] if len(prompts) > 1 else models)
        for prompt in prompts
    ]
