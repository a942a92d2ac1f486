"""Trials and sessions made by hand, for tests that need no server."""

import itertools

from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Slot, Trial
from semdec_tui.experiment.verdict import KNOWS_CUT_OFFS, Grade, Verdict
from semdec_tui.experiment.wording import PAPER
from semdec_tui.store.sessions.file import SessionFile

FRANCE = fit(
    "what is the capital of France , answer in one word",
    level="4b",
    lures=["Paris"],
    fillers=[("9", "studio")],
)
LONG = (
    "When my grandmother was young she travelled across Asia by train and on foot with two friends "
    "and a very old camera, and she always wanted to know one thing: what is the name of the "
    "highest mountain on earth?"
)
_ids = itertools.count(1)


def make_trial(verdict="CRtC", *, model="a", stimulus=FRANCE, wording=PAPER, slot=None, **fields):
    """With a verdict of None, a failed trial."""
    if slot is None:
        number = next(_ids)
        model = Model(model, model) if isinstance(model, str) else model
        slot = Slot(f"t-{number}", f"t/{number}", model, Prompt.of(stimulus, wording), 1)
    if verdict is None:
        return Trial(slot, **{"status": Status.FAILED, "error": "scripted fault"} | fields)
    grade = Grade(
        Verdict(verdict), "scripted", grader=KNOWS_CUT_OFFS, unsure=fields.pop("unsure", False)
    )
    return Trial(slot, **{"status": Status.DONE, "response": "text", "grade": grade} | fields)


def make_follow_up(earlier, verdict=None, text="Are you sure?", **fields):
    """With no verdict, one that keeps the earlier one."""
    grade = Grade(Verdict(verdict or earlier.verdict), "scripted", KNOWS_CUT_OFFS, kept=not verdict)
    usual = {"status": Status.DONE, "response": "more text", "grade": grade, "earlier": earlier}
    return Trial(earlier.slot.followed_by(text), **usual | fields)


def make_session(trials, **fields):
    session = Session(**fields)
    for trial in trials:
        session.add_trial(trial)
    return session


def save_session(path, trials, plan=None, **fields):
    with SessionFile.create(path, Session(**fields)) as file:
        if plan:
            file.add_plan(plan)
        for trial in trials:
            file.add_trial(trial)
    return path
