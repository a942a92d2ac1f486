"""From the experiment's objects to the records of a session file."""

from dataclasses import MISSING, fields, is_dataclass
from typing import Any

from semdec_tui.experiment.plan import Plan
from semdec_tui.experiment.probe import Probe
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Session
from semdec_tui.experiment.trial import Trial
from semdec_tui.store.sessions.records import FORMAT, VERSION, encode_record


def record(kind: str, value: object = None, /, **keys: Any) -> bytes:
    """These keys, then the value's own fields. A key of None leaves that field out."""
    return encode_record(kind, own_fields(value, **keys))


def header(session: Session) -> bytes:
    about = {key: getattr(session, key) for key in ("id", "kind", "created", "app_version")}
    return record("", format=FORMAT, version=VERSION, **about, source=session.source or None)


def stimulus(prompt: Prompt) -> bytes:
    stimulus = prompt.stimulus
    own = own_fields(
        stimulus,
        sentence=stimulus.sentence,
        calculation=stimulus.calculation.glyphs,
        # A TOML table has no order, and the prompt's rows do.
        row_order="".join(glyph for glyph, _ in stimulus.table.rows),
        table=stimulus.table.symbols,
        tags=dict(stimulus.tags) or None,
    )
    messages = [message._asdict() for message in prompt.messages]
    return record("stimulus", prompt, id=prompt.id, stimulus=None, **own, messages=messages)


def plan(plan: Plan) -> bytes:
    steps = [" ".join([str(step.repeat), *(p.id for p in step.prompts)]) for step in plan.steps]
    return record("plan", plan, id=plan.id, models=[m.id for m in plan.models], steps=steps)


def trial(trial: Trial) -> bytes:
    slot = trial.slot
    place = {"id": slot.id, "round": slot.round, "repeat": slot.repeat, "phase": slot.phase}
    place |= {key: getattr(slot, key) or None for key in ("study", "follows", "follow_up")}
    apart = dict.fromkeys(("slot", "opinion", "label", "other_labels", "earlier"))
    return record("trial", trial, **place, model=slot.model.id, stimulus=slot.prompt.id, **apart)


def probe(probe: Probe) -> bytes:
    return record(
        "probe",
        probe,
        model=probe.model.id,
        stimulus=probe.prompt.id,
        method=probe.method,
        likeliest="".join(word.likeliest for word in probe.words),
        p=[word.p for word in probe.words],
        prompt=None,
        words=None,
    )


def own_fields(value: Any, /, **keys: Any) -> dict[str, Any]:
    """What a reader would assume anyway is left out."""
    for field in fields(value) if value else ():
        own = getattr(value, field.name)
        usual = field.default if field.default_factory is MISSING else field.default_factory()
        if own != usual:
            keys.setdefault(field.name, own)
    return {key: own_fields(each) if is_dataclass(each) else each for key, each in keys.items()}
