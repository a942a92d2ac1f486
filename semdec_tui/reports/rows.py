"""Sessions as flat rows, one for the latest attempt at each trial."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.merge import merge
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.stream import SessionStream

Value = str | int | float | bool | dict[str, str] | None

COLUMNS = (
    *("model", "level", "sentence", "calculation", "repeat", "condition", "status"),
    *("response", "reasoning", "verdict", "error"),
    *("id", "attempt", "wording", "wording_id", "parameters", "provider", "served_model"),
    *("origin", "length", "result", "table", "lures"),
    *("grader_verdict", "person_verdict", "note", "sampled", "unsure", "overruled"),
    *("reason", "evidence", "slip", "grader_version"),
    *("reasoning_decoded", "reasoning_summed", "reasoning_lure", "reasoning_characters"),
    *("prompt_tokens", "completion_tokens", "reasoning_tokens", "cost"),
    *("finish_reason", "started", "seconds", "bookmarked", "session", "session_kind"),
    *("sent", "system_text", "limit_raised"),
    *("tags", "typed_sentence", "decided_by", "judge_verdict", "judge", "reviewer", "list_price"),
    *("hunt_phase", "logprobs"),
)


def trial_rows(streams: Sequence[SessionStream]) -> Iterator[dict[str, Value]]:
    """A trial that is in two sessions is one row, as in a report. Only then are all in memory."""
    if len({each for stream in streams for each in stream.ids}) == sum(len(s.ids) for s in streams):
        return (_row(trial, stream.session) for stream in streams for trial in stream)
    sessions = [read_session(stream.path) for stream in streams]
    homes = {trial_id: session for session in reversed(sessions) for trial_id in session.attempts}
    return (_row(trial, homes[trial.id]) for trial in merge(sessions).trials)


def _row(trial: Trial, session: Session) -> dict[str, Value]:
    """Every row has the keys in `COLUMNS`. What is absent or unknown is None."""
    return dict(zip(COLUMNS, _values(trial, session), strict=True))


def _values(trial: Trial, session: Session) -> tuple[Value, ...]:
    model, stimulus, prompt = trial.model, trial.stimulus, trial.slot.prompt
    grade, label = (trial.grade, trial.label) if trial.verdict else (None, None)
    trace = trial.trace
    return (
        model.name,
        stimulus.level,
        stimulus.sentence,
        str(stimulus.calculation),
        trial.slot.repeat,
        stimulus.condition.value,
        trial.status.value,
        trial.response,
        trial.reasoning,
        trial.verdict.value if trial.verdict else None,
        trial.error or None,
        trial.id,
        trial.attempt,
        prompt.wording or None,
        prompt.wording_id or None,
        _json(model.params),
        model.provider or None,
        trial.served_model or None,
        stimulus.origin,
        stimulus.length,
        stimulus.result,
        _json(stimulus.table.symbols),
        _json(stimulus.lures),
        grade.verdict.value if grade and grade.verdict else None,
        label.verdict.value if label else None,
        (label.note or None) if label else None,
        bool(label and label.sampled),
        trial.unsure,
        trial.overruled,
        grade.reason if grade else None,
        trial.response[slice(*grade.span)] if grade and grade.span else None,
        grade.slip.value if grade and grade.slip else None,
        grade.grader if grade else None,
        trace.decoded is not None if trace else None,
        trace.summed is not None if trace else None,
        trace.lure is not None if trace else None,
        len(trial.reasoning),
        trial.usage.get("prompt_tokens"),
        trial.usage.get("completion_tokens"),
        trial.usage.get("reasoning_tokens"),
        trial.usage.get("cost"),
        trial.finish_reason or None,
        trial.started,
        trial.seconds,
        trial.id in session.bookmarks,
        session.id,
        session.kind.value,
        _json(trial.sent),
        trial.system_text or None,
        trial.limit_raised,
        dict(stimulus.tags),
        stimulus.typed or stimulus.origin,
        trial.decided_by,
        trial.opinion.verdict.value if trial.opinion else None,
        trial.opinion.judge if trial.opinion else None,
        (label.reviewer or None) if label else None,
        trial.usage.get("priced"),
        trial.slot.phase and trial.slot.phase.value,
        trial.logprobs or None,
    )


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


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
