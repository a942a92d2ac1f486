"""From the experiment's objects to the records of a session file."""

from dataclasses import asdict
from typing import Any

from semdec_tui.experiment.hunt import Candidates, Hunt
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import RunningOrder, Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.experiment.verdict import Grade, Label, Opinion, Trace
from semdec_tui.store.sessions.records import FORMAT, VERSION, encode_record


def header(session: Session) -> bytes:
    return encode_record(
        "",
        {
            "format": FORMAT,
            "version": VERSION if session.hunt else 1,
            "id": session.id,
            "kind": session.kind,
            "created": session.created,
            "app_version": session.app_version,
            "source": session.source or None,
        },
    )


def model(model: Model) -> bytes:
    return encode_record("model", _filled({"id": model.id, **asdict(model)}))


def stimulus(prompt: Prompt) -> bytes:
    stimulus = prompt.stimulus
    fields = {
        "id": prompt.id,
        "level": stimulus.level,
        "condition": stimulus.condition,
        "sentence": stimulus.sentence,
        "control_of": stimulus.control_of,
        "calculation": str(stimulus.calculation),
        "lures": stimulus.lures,
        # A TOML table has no order, and the prompt's rows do.
        "row_order": "".join(stimulus.table.symbols),
        "wording": prompt.wording,
        "wording_id": prompt.wording_id,
        "typed": stimulus.typed,
        "table": stimulus.table.symbols,
        "tags": dict(stimulus.tags),
        "messages": [message._asdict() for message in prompt.messages],
    }
    return encode_record("stimulus", _filled(fields))


def plan(plan: Plan) -> bytes:
    fields = {
        "id": plan.id,
        "seed": plan.seed,
        "fresh": plan.fresh,
        "after": plan.after or None,
        "phase": plan.phase,
        "models": [model.id for model in plan.models],
        "sentences": plan.sentences,
        "steps": [
            " ".join([str(step.repeat), *(prompt.id for prompt in step.prompts)])
            for step in plan.steps
        ],
    }
    return encode_record("plan", fields)


def trial(trial: Trial) -> bytes:
    fields = {
        "id": trial.id,
        "attempt": trial.attempt,
        "round": trial.slot.round,
        "model": trial.model.id,
        "stimulus": trial.slot.prompt.id,
        "repeat": trial.slot.repeat,
        "phase": trial.slot.phase,
        "status": trial.status,
        "error": trial.error,
        "started": round(trial.started, 3),
        "seconds": round(trial.seconds, 3),
        "served_model": trial.served_model,
        "finish_reason": trial.finish_reason,
        "reasoning": trial.reasoning,
        "response": trial.response,
        "raw": trial.raw,
        "timing": trial.timing,
        "logprobs": trial.logprobs,
        "limit_raised": trial.limit_raised or None,
        "budget_ended": trial.budget_ended or None,
        "system_text": trial.system_text,
        "sent": trial.sent,
        "usage": trial.usage,
    }
    return encode_record("trial", _filled(fields) | _judgement(trial.grade, trial.trace))


def first_grade(grade: Grade, trace: Trace | None) -> bytes:
    """More of the trial record just before it, which was saved ahead of its grading."""
    return encode_record("", {"trial": _judgement(grade, trace)})


def regrade(trial_id: str, grade: Grade, trace: Trace | None) -> bytes:
    return encode_record("regrade", {"trial": trial_id, **_judgement(grade, trace)})


def label(trial_id: str, label: Label | None) -> bytes:
    """With no verdict, the record withdraws the label."""
    return encode_record("label", {"trial": trial_id, **(_filled(asdict(label)) if label else {})})


def opinion(trial_id: str, opinion: Opinion) -> bytes:
    return encode_record("opinion", {"trial": trial_id, **_filled(asdict(opinion))})


def bookmark(trial_id: str, marked: bool) -> bytes:
    return encode_record("bookmark", {"trial": trial_id, "marked": marked})


def order(order: RunningOrder) -> bytes:
    return encode_record("order", order._asdict())


def probe(probe: Probe) -> bytes:
    fields = {
        "model": probe.model.id,
        "stimulus": probe.prompt.id,
        "method": probe.method,
        "likeliest": "".join(word.likeliest for word in probe.words),
        "p": [word.p for word in probe.words],
        "pull": probe.pull,
        "system_text": probe.system_text,
    }
    return encode_record("probe", _filled(fields))


def hunt(hunt: Hunt) -> bytes:
    fields = {
        "model": hunt.model.id,
        "writer": hunt.writer and hunt.writer.id,
        "seed": hunt.seed,
        "requests": hunt.requests,
        "budget": hunt.budget,
        "screened": hunt.screened,
        "candidates": list(map(_candidates, hunt.candidates)),
    }
    return encode_record("hunt", fields)


def _candidates(each: Candidates) -> dict[str, Any]:
    ids = " ".join(prompt.id for prompt in each.prompts)
    return _filled({"source": each.source, "stimuli": ids, "reply": each.reply, "cost": each.cost})


def title(text: str) -> bytes:
    return encode_record("title", {"text": text})


def _judgement(grade: Grade | None, trace: Trace | None) -> dict[str, Any]:
    return {"grade": grade and vars(grade), "trace": trace and vars(trace)}


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value or isinstance(value, int | float)}
