import random
from dataclasses import replace
from pathlib import Path

from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.session import Kind, RunningOrder
from semdec_tui.replay.order import as_saved, every_scene, scenes_in_order
from semdec_tui.replay.player import Player
from semdec_tui.replay.playlist import Playlist, names_of
from semdec_tui.state.panes import Rounds
from tests.factories import FRANCE, make_follow_up, make_session, make_trial

CAT, DOG = fit("which animal says meow ?", level="4b"), fit("which animal says woof ?", level="4b")


def session_of(model, *stimuli, **fields):
    return make_session([make_trial(model=model, stimulus=each) for each in stimuli], **fields)


def models_by_round(playlist):
    return [[slot.model.name for slot in slots] for slots in playlist.rounds]


def told(playlist):
    rounds = (playlist.rounds[scene.shown] for scene in scenes_in_order(playlist))
    return [slots[0].prompt.stimulus for slots in rounds]


def test_rounds_line_up_by_prompt_and_the_rest_follow():
    playlist = Playlist([session_of("a", CAT, CAT, FRANCE), session_of("b", DOG, CAT)], "xy")
    assert models_by_round(playlist) == [["a", "b"], ["a"], ["a"], ["b"]]
    assert [playlist.name_of(slot.id) for slot in playlist.rounds[0]] == ["x", "y"]
    assert told(playlist) == [CAT, FRANCE, DOG]


def test_one_session_is_itself_and_names_no_recording():
    session = session_of("a", CAT)
    playlist = Playlist([session], ["x"])
    assert playlist.session is session and playlist.name_of(session.trials[0].id) == ""


def test_files_of_one_name_are_told_apart_without_their_folders():
    files = map(Path, ["/home/me/s.toml", "/home/you/s.toml", "t.toml"])
    assert names_of(files) == ["s #1", "s #2", "t"]


def test_a_trial_in_two_sessions_is_shown_from_the_one_that_answered_it():
    failed, shared = make_trial(None), make_trial(stimulus=CAT)
    answered = make_trial(slot=failed.slot)
    playlist = Playlist([make_session([failed, shared]), make_session([answered, shared])])
    assert sorted(playlist.session.trials, key=lambda t: t.id == shared.id) == [answered, shared]
    assert (playlist.home_of(failed.id), playlist.home_of(shared.id)) == (1, 0)


def test_a_follow_up_never_passes_to_another_copys_answer():
    first = make_trial("RtS", response="Paris")
    other = replace(first, response="Lyon")
    playlist = Playlist([make_session([first]), make_session([other, make_follow_up(other)])])
    assert playlist.turns_in(0) == []


def test_a_selection_among_them_is_no_sample():
    sessions = [session_of("a", CAT), session_of("b", CAT, kind=Kind.SELECTION)]
    assert Playlist(sessions).session.kind is Kind.SELECTION


def test_a_live_answer_stands_beside_the_repeat_that_the_talk_shows():
    talk = session_of("a", CAT, CAT, CAT)
    talk.order = RunningOrder((Playlist([talk]).rounds[2][0].id,))
    playlist = Playlist([talk, session_of("b", CAT, DOG)])
    scene, audience = scenes_in_order(playlist)
    assert models_by_round(playlist)[scene.shown] == ["a", "b"]
    assert (scene.words, models_by_round(playlist)[audience.shown]) == (
        "repeat 3 of 3, chosen",
        ["b"],
    )


def test_a_live_sentence_is_told_even_if_the_talk_recorded_it_and_left_it_out():
    talk = session_of("a", CAT, DOG, FRANCE)
    talk.order = RunningOrder((talk.trials[0].id,))
    assert told(Playlist([talk, session_of("live", DOG)])) == [CAT, DOG]
    assert told(Playlist([talk, session_of("like", CAT, DOG, FRANCE)])) == [CAT]


def test_an_order_across_sessions_comes_back_and_the_first_still_plays_alone():
    first, second = session_of("a", CAT, FRANCE), session_of("b", DOG, CAT)
    playlist = Playlist([first, second])
    cat, _, dog = every_scene(playlist)
    for scenes, expected in (([dog, cat], [DOG, CAT]), ([cat], [CAT])):
        first.order = as_saved(scenes, playlist, brief=False)
        assert told(Playlist([first, second])) == expected
        assert told(Playlist([first])) == [CAT]


def test_any_sessions_show_every_reply_once_wherever_the_player_has_been():
    rng = random.Random(1)
    for _ in range(25):
        sessions = []
        for number in range(rng.randint(1, 9)):
            session = session_of(
                f"m{number}", *rng.choices([CAT, DOG, FRANCE], k=rng.randint(1, 4))
            )
            for _ in range(rng.randint(0, 3)):
                session.add_trial(
                    make_follow_up(rng.choice(session.replies), text=str(rng.random()))
                )
            sessions += [session] * rng.randint(1, 2)
        rounds = Rounds()
        player = Player(playlist := Playlist(sessions), rounds)
        for share in (rng.random(), rng.random(), 1):
            player.seek(share * player.timeline.duration)
        assert [[pane.slot for pane in panes] for panes in rounds] == playlist.rounds
        assert all(len({slot.prompt for slot in slots}) == 1 for slots in playlist.rounds)
        shown = [each.trial.id for panes in rounds for p in panes for each in p.conversation]
        assert sorted(shown) == sorted({t.id for session in sessions for t in session.replies})
