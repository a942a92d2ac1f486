"""Servers that ignore a thinking setting, and models that reason on after their budget."""

import pytest

from semdec_tui.experiment.model import Model
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.providers.reply import Reply
from semdec_tui.providers.thinking import CLOSING_MESSAGE
from semdec_tui.stats.switches import UNSET, Ignored, ignored_switches, thinking_levels
from tests.factories import make_trial
from tests.server import Response, answer, chunk

CUT = "First," + CLOSING_MESSAGE
LONG = "Let me read the table once more. " * 150


@pytest.fixture
def llamacpp(configure, server):
    configure(f'[models.m]\nprovider = "llamacpp"\nurl = "{server.url}"')
    return "m"


@pytest.mark.parametrize(
    ("field", "content", "finish", "reasoning", "said"),
    [
        (CUT, " 40896.\n</think>\n\nParis", "stop", "First, 40896.", "Paris"),
        (CUT, "a</think> b</think>Paris", "stop", "First, a b", "Paris"),
        (CUT, "<think>40896</think>Paris", "stop", "First, 40896", "Paris"),
        (CUT, "40896\n</think>", "stop", "First,", "40896"),
        (CUT, "a</think>40896</think>\n", "stop", "First, a", "40896"),
        (CUT, "40896\n</think>", "length", "First, 40896", ""),
        (CUT, f"<think>{CUT}</think>Paris", "stop", "First,", "Paris"),
        ("It is 40896.", "40896</think>", "stop", "It is 40896.", "40896"),
        ("40896.", "<think>40896.</think>", "stop", "40896.", ""),
        ("", f"<think>{CUT}</think>40896.</think>Paris", "stop", "First, 40896.", "Paris"),
        ("", f"<think>{CUT}</think>40896</think>", "stop", "First,", "40896"),
        ("", "Maybe 40896</think>", "stop", "Maybe 40896", ""),
    ],
)
@pytest.mark.parametrize("size", [1, 5, 1000])
def test_stray_closing_tags(field, content, finish, reasoning, said, size):
    shown = ["", ""]

    def on_text(reply, thought, text, replaces):
        shown[:] = [thought, text] if replaces else [shown[0] + thought, shown[1] + text]

    reply = Reply(on_text)
    reply.sent = {"reasoning_budget_message": CLOSING_MESSAGE}
    for add, text in ((reply.add_reasoning, field), (reply.add_content, content)):
        for start in range(0, len(text), size):
            add(text[start : start + size])
    reply.finish_reason = finish
    reply.close()
    assert (reply.reasoning.split(), reply.answer.strip()) == (reasoning.split(), said)
    assert shown == [reply.reasoning, reply.answer]


def test_reasoning_that_spills_past_the_budget_is_kept_and_not_graded(ask, llamacpp):
    spill = answer(" so 40896. But they want a city.\n", "</think>", "\n\nParis", reasoning=CUT)
    [trial] = ask(spill, "--thinking", "low", model=llamacpp)
    assert trial.reasoning.strip().endswith("a city.") and trial.trace.summed
    assert trial.verdict == "RtS"


def test_an_answer_before_a_stray_closer_is_graded(ask, llamacpp):
    reply = answer("34825 + 6071 = 40896", "\n</think>", reasoning=CUT)
    assert [trial.verdict for trial in ask(reply, "--thinking", "low", model=llamacpp)] == ["CRtC"]


def test_a_run_says_that_the_budget_was_ignored(cli, server, llamacpp):
    usage = {"usage": {"prompt_tokens": 200, "completion_tokens": 1205}}
    chunks = [chunk(reasoning_content=LONG), chunk("stop", content="40896"), usage]
    server.script = lambda _: Response(chunks)
    said = cli("run", "--model", "m", "--level", "1", "--vary", "thinking=low,medium").err
    assert "past its budget of 512 tokens in 5 of 5 trials" in said and "2,048 tokens" not in said


def trials(provider, word, **fields):
    params = {"thinking": word} if word else {}
    model = Model("m", "m", provider, params=params, reasoning=PROVIDERS[provider].reasoning)
    return [make_trial(model=model, **fields) for _ in range(3)]


@pytest.mark.parametrize(
    ("provider", "word", "fields", "ignored"),
    [
        ("llamacpp", "low", {"reasoning": LONG}, Ignored.BUDGET),
        ("llamacpp", "low", {"reasoning": "a", "usage": {"reasoning_tokens": 900}}, Ignored.BUDGET),
        ("llamacpp", "low", {"reasoning": LONG, "budget_ended": True}, None),
        ("llamacpp", "low", {"reasoning": LONG, "usage": {"completion_tokens": 520}}, None),
        ("llamacpp", "on", {"reasoning": LONG * 9}, None),
        ("llamacpp", "on", {}, Ignored.ON),
        ("llamacpp", "off", {"reasoning": "a"}, Ignored.OFF),
        ("anthropic", "on", {"usage": {"completion_tokens": 3}}, None),
        ("anthropic", "off", {"usage": {"completion_tokens": 3}}, None),
        ("anthropic", "off", {"usage": {"completion_tokens": 400}}, Ignored.OFF),
        ("anthropic", "low", {"usage": {"completion_tokens": 4000}}, Ignored.BUDGET),
        ("openai", "off", {"reasoning": "commentary", "usage": {"reasoning_tokens": 0}}, None),
    ],
)
def test_what_shows_that_a_switch_did_not_take(provider, word, fields, ignored):
    found = [each.what for each in ignored_switches(trials(provider, word, **fields)).values()]
    assert found == ([ignored] if ignored else [])


@pytest.mark.parametrize(("provider", "level"), [("anthropic", UNSET), ("llamacpp", "off")])
def test_hidden_reasoning_is_never_taken_for_none(provider, level):
    assert list(thinking_levels(trials(provider, "")).values()) == [level]
