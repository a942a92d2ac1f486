import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semdec_tui.experiment.think import ThinkSplitter, split_thinking

HARMONY = "<|channel|>analysis<|message|>a<|end|><|start|>assistant<|channel|>final<|message|>b"
CASES = [
    ("Paris", "", "Paris"),
    ("<think>34825</think>Paris", "34825", "Paris"),
    ("<thinking>a</thinking>b", "a", "b"),
    ("<think>never ends", "never ends", ""),
    ("opened by the template</think>answer", "opened by the template", "answer"),
    ("<think>a</think>b<think>c</think>d", "ac", "bd"),
    ("<think>a<think>b</think>c</think>d", "a<think>b", "c</think>d"),
    ("1 < 2 and <b>bold</b> <thin", "", "1 < 2 and <b>bold</b> <thin"),
    ("<think>hm</think>40896.</think>", "hm", "40896.</think>"),
    ("[THINK]a[/THINK]b", "a", "b"),
    ("<seed:think>a</seed:think>b", "a", "b"),
    ("◁think▷a◁/think▷b", "a", "b"),
    ("<Reasoning>a</Reasoning>b", "a", "b"),
    ("<|begin_of_thought|>a<|end_of_thought|><|begin_of_solution|>b<|end_of_solution|>", "a", "b"),
    ("<|channel>thought\na<channel|>b", "\na", "b"),
    ("<|channel|>analysis<|message|>a", "a", ""),
    (HARMONY, "a", "b"),
    ("<|channel|>final<|message|>b", "", "b"),
    ("analysisWe add.assistantfinal40896", "We add.", "40896"),
    ("analysis of the table gives 3", "", "analysis of the table gives 3"),
    ("Thinking...\na\n...done thinking.\n\nb", "\na\n", "\n\nb"),
    ("Thinking: a. b\n\nc", "Thinking: a. b", "c"),
    ("Thinking: it is 15", "", "Thinking: it is 15"),
    ("I am Thinking: a\n\nb", "", "I am Thinking: a\n\nb"),
]
PIECES = ["<think>", "</think>", "<thinking>", "</thought>", "<", "</", "think", ">", "a", "\n"]
PIECES += ["[THINK]", "[/THINK]", "analysis", "We", "assistantfinal", "Thinking:", "<|end|>"]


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
    assert splitter.feed("e end").answer == "</the end"
