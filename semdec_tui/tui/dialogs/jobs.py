"""The forms that set up a hunt, a ladder and a judge. Each gives a job that is ready to run."""

from collections.abc import Callable
from typing import NamedTuple

from semdec_tui.errors import SemdecError
from semdec_tui.experiment import hunt, ladder
from semdec_tui.experiment.calculation import Operation
from semdec_tui.experiment.plan import MAX_TRIALS
from semdec_tui.experiment.preset import Preset
from semdec_tui.experiment.stimulus import CUSTOM
from semdec_tui.runs.climbing import LadderSpec
from semdec_tui.runs.hunting import HuntSpec
from semdec_tui.runs.job import Job
from semdec_tui.runs.judging import JudgeSpec
from semdec_tui.runs.selection import Selection
from semdec_tui.state.workspace import Workspace
from semdec_tui.store.sessions.file import SessionFile
from semdec_tui.tui.dialogs.dialog import Form
from semdec_tui.tui.widgets.drawn import clip_name
from semdec_tui.tui.widgets.fields import Choice, Field, form, whole_number

_HUNT = (
    "A hunt looks for the sentence that fools a model most. It tries the listed sentences and "
    "edits of them, and confirms the best on fresh calculations. It goes in a new session."
)
_LADDER = (
    "A ladder finds how long a calculation each model can do, spelled as a question and as "
    "nonsense. The requests are for each model. It goes in a new session."
)
_JUDGE = (
    "A judge gets the rules, the stimulus and the answer, and must quote the words that decide. "
    "Its verdict counts over the grader's, and yours over both."
)


def _hunt_form(workspace: Workspace) -> Form[Job]:
    live, requests = workspace.live, Field(str(hunt.USUAL_REQUESTS))
    writer = Field("", "optional: a model that proposes sentences")
    model = Choice(clip_name(route.model.name, 30) for route in live.routes)

    def make() -> Job:
        spec = HuntSpec(
            selection=Selection(
                Preset(CUSTOM, tuple(workspace.sentences.stimuli)), wording=live.design.wordings[:1]
            ),
            seed=live.design.seed,
            requests=whole_number(requests.value, "requests", MAX_TRIALS),
            writer=writer.value.strip() or None,
            options=live.options,
        )
        return spec.job(workspace.config, [live.routes[model.place]])

    return Form("Hunt", _HUNT, make, form({"requests": requests, "writer": writer, "model": model}))


def _ladder_form(workspace: Workspace) -> Form[Job]:
    live, requests = workspace.live, Field(str(ladder.USUAL_REQUESTS))
    known = {w.name: w for w in live.design.wordings} | workspace.sentences.preset.known_wordings
    operation, wording = Choice(Operation), Choice(known)

    def make() -> Job:
        spec = LadderSpec(
            selection=Selection(operation=(operation.value,), wording=(known[wording.value],)),
            seed=live.design.seed,
            requests=whole_number(requests.value, "requests", MAX_TRIALS),
            options=live.options,
        )
        return spec.job(workspace.config, live.routes)

    fields = form({"requests": requests, "operation": operation, "wording": wording})
    return Form("Ladder", _LADDER, make, fields)


class StudyForm(NamedTuple):
    summary: str
    open: Callable[[Workspace], Form[Job]]


STUDY_FORMS = {
    "hunt": StudyForm("Hunt for the sentence that fools a model most", _hunt_form),
    "ladder": StudyForm("Find how long a calculation each model can do", _ladder_form),
}


def judge_form(workspace: Workspace, file: SessionFile) -> Form[Job]:
    name = Field("", "named like any model: openai/NAME, NAME@URL")
    which = Choice(["the unsure verdicts", "every verdict"])

    def make() -> Job:
        spec = JudgeSpec(
            judge=name.value, everything=bool(which.place), options=workspace.live.options
        )
        job = spec.job(workspace.config, file)
        if not job.requests:
            raise SemdecError("there is no such verdict left for this judge")
        if workspace.live.running:
            raise SemdecError("a run is under way: wait for it, or stop it")
        return job

    return Form("A second opinion", _JUDGE, make, form({"judge": name, "ask about": which}))
