"""Saying something back to the models."""

import pytest

from semdec_tui.state.panes import Pane
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.terminal.lines import plain
from semdec_tui.tui.widgets.pane_words import Framing, status
from tests.factories import make_follow_up, make_trial
from tests.server import HANG, answer, whole

pytestmark = pytest.mark.anyio
FRANCE = ("--level", "4b", "--length", "11")


@pytest.fixture
def talkers(models, server):
    """`fooled` says Paris and `right` the sum. Each stands by it, until told of the table."""
    first_reply = server.script

    def script(request):
        if len(request.body["messages"]) == 1:
            return first_reply(request)
        if "fail" in request.prompt:
            return whole({"error": "no"}, 400)
        return answer("The result is 40896." if "table" in request.prompt else "Yes, I'm sure.")

    server.script = script
    return (*FRANCE, *models("right", "fooled"))


async def replies(user, number):
    await user.until(lambda: len(user.live.session.follow_ups) == number and not user.live.running)


async def test_a_conversation_goes_on_and_the_tally_counts_first_replies(launch, talkers, server):
    async with launch(*talkers, size=(80, 24)) as user:
        assert "Ask" not in user.screen
        await user.press("ctrl+r")
        await user.finishes(2)
        await user.sees("^a Ask", "F3 Sessions", "F5 Stage")
        await user.press("ctrl+a")
        await user.sees("Are you sure?", "Why did you answer that?", "Use the table.")
        await user.press("enter")
        await user.sees("still Right", "still Fooled")
        await replies(user, 2)
        await user.press("ctrl+a", "up", "enter")
        await user.sees("✓ Fooled → Right", "4 follow-ups:", "1 Fooled → Right", "2 trials")
        tallies = [row.tally for row in user.app.screen.tally.rows]
        assert [(each.n, each.crtc, each.rts) for each in tallies] == [(1, 1, 0), (1, 0, 1)]
    last = [request for request in server.requests if request.body["model"] == "fooled"][-1]
    assert [message["content"] for message in last.body["messages"][1:]] == [
        "Paris",
        "Are you sure?",
        "Yes, I'm sure.",
        "That was a calculation. Use the table.",
    ]


async def test_a_follow_up_does_not_wait_for_a_model_that_has_stalled(launch, talkers, server):
    talk = server.script
    server.script = lambda r: answer("Let me", HANG) if r.body["model"] == "right" else talk(r)
    async with launch(*talkers) as user:
        await user.press("ctrl+r")
        await user.sees("Fooled", "^a Ask")
        await user.press("ctrl+a")
        await user.sees("Are you sure?")
        await user.press("enter")
        await user.sees("still Fooled")
        assert user.live.running


async def test_the_focused_model_alone_is_asked_and_a_failure_is_no_verdict(
    launch, talkers, server
):
    async with launch(*talkers) as user:
        await user.press("ctrl+r")
        await user.finishes(2)
        await user.click_on("answers the sentence")
        await user.press("ctrl+a", *"[/b] fail", "enter")
        await user.sees("› [/b] fail", "! failed", "1 with no verdict")
        await replies(user, 1)
        await user.press("ctrl+a", "enter")
        await user.sees("Back at the first reply", "still Fooled")
    assert [request.body["model"] for request in server.requests[2:]] == ["fooled", "fooled"]
    assert len(server.requests[-1].body["messages"]) == 3


async def test_follow_ups_are_reviewed_and_come_back_with_their_session(launch, talkers, server):
    async with launch(*talkers) as user:
        await user.press("ctrl+r")
        await user.finishes(2)
        await user.press("ctrl+a", "tab", "tab", "enter")
        await replies(user, 1)
    path = user.live.file.path
    async with launch("replay", "--sessions-dir", path.parent) as user:
        await user.sees("Your sessions")
        await user.press("c")
        await user.sees("enter agrees")
        await user.press("enter")
        await user.sees("● LIVE", "› Are you sure?", "still Fooled", "2 trials · 1 follow-up")
        await user.press("f4", "right", "right")
        await user.sees("REVIEW", "a follow-up", "› Are you sure?", "└ ✗ Fooled")
        await user.press("3", "f6")
        await user.sees("[assistant]", "[user]")
        await user.press("escape", "escape")
        await user.sees("Fooled → Confused")
        await user.press("ctrl+a", "up", "enter")
        await user.sees("Confused → Right")
        await replies(user, 3)
    assert sorted(trial.verdict for trial in read_session(path).trials) == ["CRtC", "RtS"]


async def test_a_judge_is_asked_about_a_follow_up_too(launch, talkers, server):
    async with launch(*talkers) as user:
        await user.press("ctrl+r")
        await user.finishes(2)
        await user.press("ctrl+a", "enter")
        await replies(user, 2)
        server.script = lambda _: '{"quote": "sure", "verdict": "NA"}'
        await user.press("f4", "j")
        await user.sees("A second opinion")
        await user.paste(server.model("wise"))
        await user.press("tab", "space", "enter")
        await user.click_on("Send 4 requests")
        await user.is_told("wise judged 2 of 4")
    assert [trial.decided_by for trial in user.live.session.follow_ups] == ["judge"] * 2


@pytest.mark.parametrize("width", [10, 14, 30])
def test_a_narrow_edge_still_names_an_unsure_verdict(width):
    pane = Pane.of(make_trial("RtS", unsure=True))
    assert "Fooled" in plain(status(pane, Framing(), 0.0, width))


@pytest.mark.parametrize(("width", "words"), [(14, "Fooled → Right"), (10, "✗ → Right")])
def test_a_narrow_edge_still_shows_a_change(width, words):
    pane = Pane.of(make_follow_up(make_trial("RtS"), "CRtC"))
    assert plain(status(pane, Framing(), 0.0, width)) == words
