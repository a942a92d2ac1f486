"""Sessions as flat rows, one for the latest attempt at each trial."""

import json
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.status import Status
from semdec_tui.experiment.trial import Trial
from semdec_tui.stats.merge import merge
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.stream import SessionStream

Value = str | int | float | bool | dict[str, str] | None


def _at(path: str, show: Callable[[Any], Value] = lambda value: value) -> Callable[[Trial], Value]:
    """What a dotted path of attributes leads to. What is absent or empty on the way is None."""

    def read(trial: Trial) -> Value:
        found: Any = trial
        for name in path.split("."):
            found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
        return None if found in (None, "") else show(found)

    return read


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


# A column that is None here comes from the session.
_COLUMNS: dict[str, Callable[[Trial], Value] | None] = {
    "model": _at("model.name"),
    "level": _at("stimulus.level"),
    "sentence": _at("stimulus.sentence"),
    "calculation": _at("stimulus.calculation", str),
    "repeat": _at("slot.repeat"),
    "condition": _at("stimulus.condition", str),
    "status": _at("status", str),
    **{name: attrgetter(name) for name in ("response", "reasoning")},
    "verdict": _at("verdict", str),
    **{name: _at(name) for name in ("error", "id", "attempt")},
    **{name: _at(f"slot.prompt.{name}") for name in ("wording", "wording_id")},
    "parameters": _at("model.params", _json),
    "provider": _at("model.provider"),
    "served_model": _at("served_model"),
    **{name: _at(f"stimulus.{name}") for name in ("origin", "length", "result")},
    "table": _at("stimulus.table.symbols", _json),
    "lures": _at("stimulus.lures", _json),
    "grader_verdict": _at("grade.verdict", str),
    "person_verdict": _at("label.verdict", str),
    "note": _at("label.note"),
    "sampled": lambda t: bool(t.label and t.label.sampled),
    **{name: _at(name) for name in ("unsure", "overruled")},
    "reason": _at("grade.reason"),
    "evidence": lambda t: t.response[slice(*t.grade.span)] if t.grade and t.grade.span else None,
    "slip": _at("grade.slip", str),
    "grader_version": _at("grade.grader"),
    "reasoning_decoded": _at("trace", lambda trace: trace.decoded is not None),
    "reasoning_summed": _at("trace", lambda trace: trace.summed is not None),
    "reasoning_lure": _at("trace", lambda trace: trace.lure is not None),
    "reasoning_characters": lambda t: len(t.reasoning),
    **{f"{k}_tokens": _at(f"usage.{k}_tokens") for k in ("prompt", "completion", "reasoning")},
    "cost": _at("usage.cost"),
    **{name: _at(name) for name in ("finish_reason", "started", "seconds")},
    **dict.fromkeys(("bookmarked", "session", "session_kind")),
    "sent": _at("sent", _json),
    **{name: _at(name) for name in ("system_text", "limit_raised")},
    "tags": _at("stimulus.tags", dict),
    "typed_sentence": lambda t: t.stimulus.typed or t.stimulus.origin,
    "decided_by": _at("decided_by"),
    "judge_verdict": _at("opinion.verdict", str),
    "judge": _at("opinion.judge"),
    "reviewer": _at("label.reviewer"),
    "list_price": _at("usage.priced"),
    "hunt_phase": _at("slot.phase", str),
    "logprobs": _at("logprobs"),
    "operation": _at("slot.series.operation", str),
    "terms": _at("slot.series.terms"),
    "thinking_budget": lambda t: t.thinking_budget or None,
    "budget_ended": _at("budget_ended"),
    "open": lambda t: t.status is not Status.CANCELLED and len(t.possible) > 1,
}
COLUMNS = tuple(_COLUMNS)


def trial_rows(streams: Sequence[SessionStream]) -> Iterator[dict[str, Value]]:
    """A trial that is in two sessions is one row, as in a report. Only then are all in memory."""
    if len({each for stream in streams for each in stream.ids}) == sum(len(s.ids) for s in streams):
        return (_row(trial, stream.session) for stream in streams for trial in stream)
    sessions = [read_session(stream.path) for stream in streams]
    homes = {trial_id: session for session in reversed(sessions) for trial_id in session.attempts}
    return (_row(trial, homes[trial.id]) for trial in merge(sessions).trials)


def _row(trial: Trial, session: Session) -> dict[str, Value]:
    return {name: read and read(trial) for name, read in _COLUMNS.items()} | {
        "bookmarked": trial.id in session.bookmarks,
        "session": session.id,
        "session_kind": session.kind.value,
    }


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
