import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semdec_tui.experiment.think import ThinkSplitter, split_thinking

CASES = [
    ("Paris", "", "Paris"),
    ("<think>34825</think>Paris", "34825", "Paris"),
    ("<thinking>a</thinking>b", "a", "b"),
    ("<think>never ends", "never ends", ""),
    ("opened by the template</think>answer", "opened by the template", "answer"),
    ("<think>a</think>b<think>c</think>d", "ac", "bd"),
    ("<think>a<think>b</think>c</think>d", "a<think>b", "c</think>d"),
    ("1 < 2 and <b>bold</b> <thin", "", "1 < 2 and <b>bold</b> <thin"),
]
PIECES = ["<think>", "</think>", "<thinking>", "</thought>", "<", "</", "think", ">", "a", "\n"]


def streamed(chunks):
    splitter = ThinkSplitter()
    reasoning = answer = ""
    for split in [*map(splitter.feed, chunks), splitter.flush()]:
        if split.was_reasoning:
            reasoning, answer = reasoning + answer, ""
        reasoning, answer = reasoning + split.reasoning, answer + split.answer
    return reasoning, answer


@pytest.mark.parametrize(("content", "reasoning", "answer"), CASES)
def test_whole_or_cut_at_any_character(content, reasoning, answer):
    assert split_thinking(content) == streamed(content) == (reasoning, answer)
    for cut in range(len(content)):
        assert streamed([content[:cut], content[cut:]]) == (reasoning, answer)


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES)).map("".join), st.lists(st.integers(0, 80)))
def test_where_the_chunks_are_cut_makes_no_difference(content, cuts):
    cuts = sorted(cuts)
    chunks = [content[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
    assert streamed(chunks) == split_thinking(content)


def test_only_what_may_begin_a_tag_is_held_back():
    splitter = ThinkSplitter()
    assert splitter.feed("a < b </th").answer == "a < b "
    assert splitter.feed("e").answer == "</the"
