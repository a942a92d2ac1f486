import pytest

from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.prompt import Prompt
from semdec_tui.experiment.session import RunningOrder
from semdec_tui.experiment.short_terms import with_short_terms
from semdec_tui.experiment.wording import WORDINGS, Wording
from semdec_tui.replay.player import Player
from semdec_tui.replay.playlist import Playlist
from semdec_tui.replay.script import script_of
from semdec_tui.replay.steps import instruction
from semdec_tui.state.panes import Rounds
from tests.factories import FRANCE, LONG, make_follow_up, make_session, make_trial

NONSENSE = fit("zz yy xx ww", level="1")


def names(steps):
    return [step.name for step in steps]


def test_a_script_opens_on_a_question_and_explains_the_verdicts_that_it_shows():
    session = make_session([make_trial("RtC", stimulus=NONSENSE), make_trial("RtS")])
    script = script_of(Playlist([session]))
    question, nonsense = script.tellings
    assert question.trials[0].stimulus == FRANCE
    assert names(question.steps) == ["sentence", "table", "digits", "answers", "verdicts", "tally"]
    assert question.steps[4].caption == "Fooled: it answered the sentence."
    assert names(script.closing) == ["models", "levels"]
    assert "Wrong:" in script.closing[0].caption and "Right:" not in script.closing[0].caption
    session.order = RunningOrder((nonsense.slots[0].id, question.slots[0].id), brief=True)
    full, brief = script_of(Playlist([session])).tellings
    assert full.slots == nonsense.slots and names(brief.steps) == [
        "sentence",
        "answers",
        "verdicts",
    ]


def test_each_turn_of_follow_ups_is_a_step_after_the_verdicts_and_plays_with_its_timing():
    first = make_trial("RtS", seconds=0.5)
    sure = make_follow_up(first, seconds=0.7)
    again, table = (
        make_follow_up(sure, seconds=0.2),
        make_follow_up(first, "CRtC", "Use the table."),
    )
    playlist = Playlist([make_session([first, sure, again, table])])
    [telling] = script_of(playlist).tellings
    assert names(telling.steps)[4:] == ["verdicts", *(f"follow-up-{n}" for n in "123"), "tally"]
    assert [turn.trials for turn in telling.turns] == [[sure], [again], [table]]
    player = Player(playlist, rounds := Rounds())
    start, end = player.timeline.span(0, turn=1)
    assert end - start == pytest.approx(0.7, abs=0.01)
    player.seek(player.timeline.span(0)[1])
    assert rounds.follow_ups == [] and rounds.trials == [first]
    player.seek(start + 0.3)
    assert rounds.panes[sure.id].seconds(player.clock()) == pytest.approx(0.3)


@pytest.mark.parametrize("wording", WORDINGS.values(), ids=WORDINGS)
def test_the_instruction_is_the_prompt_less_its_table_and_sentence(wording):
    told = instruction(Prompt.of(FRANCE, wording))
    assert told.count("[the table]") == told.count("[the sentence]") == 1
    assert "France" not in told and wording.template.split()[0] in told


def test_the_instruction_has_the_system_message_and_what_follows_the_table():
    wording = Wording("own", "{table}\n{calculation}\nAdd them up.", system="Be brief.")
    told = instruction(Prompt.of(FRANCE, wording))
    assert told == "Be brief. [the table] [the sentence] Add them up."


@pytest.mark.parametrize(
    "sentence",
    [
        LONG,
        "what is the name of the tallest building in the city of New York today ?",
        "the cat and the dog and the bird and the fish saw the cow and the pig",
        " ".join(f"w{n}" for n in range(200)),
    ],
)
def test_a_long_sentence_becomes_short_terms_with_the_same_words(sentence):
    long = fit(sentence)
    short = with_short_terms(long)
    assert max(long.calculation.terms) > 99_999 and max(short.calculation.terms) <= 999
    assert short.words[: long.length] == long.words and not short.table.problems()


def test_a_calculation_that_a_room_can_check_stays_as_it_is():
    assert with_short_terms(FRANCE) is FRANCE
