import pytest

from semdec_tui.experiment.model import Model
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.runs.advice import Advice
from tests.factories import make_session, make_trial

SMALL = Model("local/small", "small", "local")


@pytest.mark.parametrize(
    ("verdict", "wording", "told"),
    [
        ("RtS", "paper", True),
        ("CRtC", "paper", False),
        ("CRtC", "plain", False),
        ("RtC", "plain", False),
    ],
)
def test_another_wording_is_advised_only_where_none_was_tried_and_nothing_was_right(
    verdict, wording, told
):
    trials = [make_trial("RtC", model=SMALL) for _ in range(3)]
    trials.append(make_trial(verdict, model=SMALL, wording=WORDINGS[wording]))
    notes = []
    Advice(notes.append).at_the_end(make_session(trials))
    assert ["got nothing right" in note.text for note in notes] == ([True] if told else [])
