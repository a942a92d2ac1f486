"""The record of each kind of study. It names models and stimuli by their ids."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from semdec_tui.experiment.hunt import Hunt
from semdec_tui.experiment.ladder import Ladder
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import Expense
from semdec_tui.experiment.study import Study
from semdec_tui.store.sessions.encode import own_fields, record
from semdec_tui.store.sessions.records import StoredRecord, text_in
from semdec_tui.store.validate import validated

Models = Mapping[str, Model]
Prompts = Mapping[str, Prompt]


class StudyRecord(NamedTuple):
    write: Callable[[Any], bytes]
    read: Callable[[StoredRecord, Models, Prompts], Study]


def _write_hunt(hunt: Hunt) -> bytes:
    candidates = [
        own_fields(each, prompts=None, stimuli=" ".join(prompt.id for prompt in each.prompts))
        for each in hunt.candidates
    ]
    writer = hunt.writer and hunt.writer.id
    return record(hunt.name, hunt, model=hunt.model.id, writer=writer, candidates=candidates)


def _read_hunt(stored: StoredRecord, models: Models, prompts: Prompts) -> Hunt:
    candidates = [
        each | {"prompts": [prompts[prompt] for prompt in text_in(each, "stimuli").split()]}
        for each in validated(stored.get("candidates", []), list[StoredRecord])
    ]
    named = {key: models[text_in(stored, key)] for key in ("model", "writer") if key in stored}
    return validated(stored | named | {"candidates": candidates}, Hunt)


def expenses_in(study: Study) -> list[Expense]:
    """Format version 2 has a writer's costs in the hunt's own record."""
    candidates = study.candidates if isinstance(study, Hunt) else ()
    return [Expense("writer", each.cost) for each in candidates if each.cost]


def _write_ladder(ladder: Ladder) -> bytes:
    models, stimuli = [m.id for m in ladder.models], " ".join(p.id for p in ladder.prompts)
    return record(ladder.name, ladder, models=models, prompts=None, stimuli=stimuli)


def _read_ladder(stored: StoredRecord, models: Models, prompts: Prompts) -> Ladder:
    climbers = [models[each] for each in validated(stored.get("models"), list[str])]
    questions = [prompts[each] for each in text_in(stored, "stimuli").split()]
    if not (climbers and questions):
        raise ValueError("it has no model or no question")
    return validated(stored | {"models": climbers, "prompts": questions}, Ladder)


STUDY_RECORDS = {
    Hunt.name: StudyRecord(_write_hunt, _read_hunt),
    Ladder.name: StudyRecord(_write_ladder, _read_ladder),
}
