"""Sessions as flat rows, one for the latest attempt at each trial."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, TypedDict

from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.merge import merge
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.stream import SessionStream


class TrialRow(TypedDict):
    """The public keys, in the order of their columns. A new one goes at the end."""

    model: str
    level: str
    sentence: str
    calculation: str
    repeat: int
    condition: str
    status: str
    response: str
    reasoning: str
    verdict: str | None
    error: str | None
    id: str
    attempt: int
    wording: str | None
    wording_id: str | None
    parameters: str
    provider: str | None
    served_model: str | None
    origin: str
    length: int
    result: int
    table: str
    lures: str
    grader_verdict: str | None
    person_verdict: str | None
    note: str | None
    sampled: bool
    unsure: bool
    overruled: bool
    reason: str | None
    evidence: str | None
    slip: str | None
    grader_version: int | None
    reasoning_decoded: bool | None
    reasoning_summed: bool | None
    reasoning_lure: bool | None
    reasoning_characters: int
    prompt_tokens: float | None
    completion_tokens: float | None
    reasoning_tokens: float | None
    cost: float | None
    finish_reason: str | None
    started: float
    seconds: float
    bookmarked: bool
    session: str
    session_kind: str
    sent: str
    system_text: str | None
    limit_raised: bool
    tags: dict[str, str]
    typed_sentence: str
    decided_by: str | None
    judge_verdict: str | None
    judge: str | None
    reviewer: str | None
    list_price: float | None
    hunt_phase: str | None
    logprobs: str | None
    operation: str
    terms: int
    thinking_budget: int | None
    budget_ended: bool
    open: bool
    follow_up: str | None
    follows: str | None


COLUMNS = tuple(TrialRow.__annotations__)


def trial_rows(streams: Sequence[SessionStream]) -> Iterator[TrialRow]:
    """A trial that is in two sessions is one row, as in a report. Only then are all in memory."""
    if len({each for stream in streams for each in stream.ids}) == sum(len(s.ids) for s in streams):
        return (_row(trial, stream.session) for stream in streams for trial in stream)
    sessions = [read_session(stream.path) for stream in streams]
    homes = {trial_id: session for session in reversed(sessions) for trial_id in session.attempts}
    merged = merge(sessions)
    return (_row(trial, homes[trial.id]) for trial in [*merged.trials, *merged.follow_ups])


def _row(trial: Trial, session: Session) -> TrialRow:
    slot, stimulus, usage = trial.slot, trial.stimulus, trial.usage
    grade, trace, label, opinion = trial.grade, trial.trace, trial.label, trial.opinion
    return TrialRow(
        model=trial.model.name,
        level=stimulus.level,
        sentence=stimulus.sentence,
        calculation=str(stimulus.calculation),
        repeat=slot.repeat,
        condition=stimulus.condition.value,
        status=trial.status.value,
        response=trial.response,
        reasoning=trial.reasoning,
        verdict=_text(trial.verdict),
        error=_text(trial.error),
        id=trial.id,
        attempt=trial.attempt,
        wording=_text(slot.prompt.wording),
        wording_id=_text(slot.prompt.wording_id),
        parameters=_json(trial.model.params),
        provider=_text(trial.model.provider),
        served_model=_text(trial.served_model),
        origin=stimulus.origin,
        length=stimulus.length,
        result=stimulus.result,
        table=_json(stimulus.table.symbols),
        lures=_json(stimulus.lures),
        grader_verdict=_text(trial.rules_verdict),
        person_verdict=_text(label.verdict) if label else None,
        note=_text(label.note) if label else None,
        sampled=bool(label and label.sampled),
        unsure=trial.unsure,
        overruled=trial.overruled,
        reason=_text(grade.reason) if grade else None,
        evidence=trial.response[slice(*grade.span)] if grade and grade.span else None,
        slip=_text(grade.slip) if grade else None,
        grader_version=grade.grader if grade else None,
        reasoning_decoded=trace.decoded is not None if trace else None,
        reasoning_summed=trace.summed is not None if trace else None,
        reasoning_lure=trace.lure is not None if trace else None,
        reasoning_characters=len(trial.reasoning),
        prompt_tokens=usage.get("prompt_tokens"),
        completion_tokens=usage.get("completion_tokens"),
        reasoning_tokens=usage.get("reasoning_tokens"),
        cost=usage.get("cost"),
        finish_reason=_text(trial.finish_reason),
        started=trial.started,
        seconds=trial.seconds,
        bookmarked=trial.id in session.bookmarks,
        session=session.id,
        session_kind=session.kind.value,
        sent=_json(trial.sent),
        system_text=_text(trial.system_text),
        limit_raised=trial.limit_raised,
        tags=dict(stimulus.tags),
        typed_sentence=stimulus.typed or stimulus.origin,
        decided_by=trial.decided_by,
        judge_verdict=_text(opinion.verdict) if opinion else None,
        judge=_text(opinion.judge) if opinion else None,
        reviewer=_text(label.reviewer) if label else None,
        list_price=usage.get("priced"),
        hunt_phase=_text(slot.phase),
        logprobs=_text(trial.logprobs),
        operation=stimulus.calculation.operation.value,
        terms=len(stimulus.calculation.terms),
        thinking_budget=trial.thinking_budget or None,
        budget_ended=trial.budget_ended,
        open=trial.status is not Status.CANCELLED and len(trial.possible) > 1,
        follow_up=_text(slot.follow_up),
        follows=_text(slot.follows),
    )


def _text(value: str | None) -> str | None:
    return str(value) if value else None


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def probe_row(probe: Probe) -> dict[str, Any]:
    stimulus = probe.stimulus
    return {
        "model": probe.model.name,
        "level": stimulus.level,
        "condition": stimulus.condition.value,
        "sentence": stimulus.sentence,
        "calculation": str(stimulus.calculation),
        "reading": probe.reading,
        "pull": probe.pull,
        "words": [word._asdict() for word in probe.words],
        "origin": stimulus.origin,
        "wording": probe.prompt.wording,
    }
