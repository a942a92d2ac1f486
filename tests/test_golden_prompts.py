"""A sentence that fitted in an earlier release keeps its table, prompt, id and seeds."""

import json
from pathlib import Path

import pytest

from semdec_tui.experiment.digest import digest
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.plan import make_plan
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.store.presets.files import load_preset

GOLDEN = json.loads((Path(__file__).parent / "golden" / "prompt-ids.json").read_text("utf-8"))


@pytest.mark.parametrize("name", GOLDEN["presets"])
def test_a_shipped_preset(name):
    stimuli, pinned = load_preset(name).stimuli, GOLDEN["presets"][name]
    assert " ".join(Prompt.of(each).id for each in stimuli) == pinned["paper"]
    wordings = [WORDINGS[each] for each in ("paper", "warning", "decode-first", "example")]
    for fresh in (False, True):
        design = {"wordings": wordings, "controls": True, "fresh": fresh, "seed": 7}
        plan = make_plan(stimuli, [Model("a")], repeats=2, **design)
        assert digest([slot.prompt.id for slot in plan.slots]) == pinned[f"fresh={fresh}"]


def test_typed_sentences():
    assert {each: Prompt.of(fit(each)).id for each in GOLDEN["typed"]} == GOLDEN["typed"]
