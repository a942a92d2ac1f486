"""What a trial of an embedded model records."""

import pytest

from semdec_tui.experiment.prompt import Message
from semdec_tui.providers.embedded import find
from semdec_tui.providers.embedded.llama import added_system_text
from semdec_tui.providers.faults import Fault
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.reply import Reply
from semdec_tui.runs.lineup import choose_one
from semdec_tui.store.config import Config
from tests.providers.embedded import tiny


@pytest.fixture(autouse=True)
def tiny_weights(isolated):
    for name in ("local/smollm3-3b", "local/smollm2-135m"):
        find(name).path.parent.mkdir(parents=True, exist_ok=True)
        find(name).path.write_bytes(tiny.gguf_bytes())


def sampling(trial):
    return [trial.sent[key] for key in ("temperature", "top_p", "top_k", "min_p")]


def test_the_recommended_sampling_and_the_system_text_are_recorded(ask):
    trials = ask(
        None, "--model", "local/smollm3-3b", "--repeats", 3, model="local/smollm3-3b-thinking"
    )
    assert {t.model.name: (t.reasoning, t.response) for t in trials} == {
        "local/smollm3-3b (thinking=on)": ("hmm", "Paris"),
        "local/smollm3-3b": ("", "Paris"),
    }
    for trial in trials:
        assert sampling(trial) == [0.6, 0.95, 0, 0] and trial.system_text == "You are tiny."
    assert ask.outcome.err.count("tokens a second") == 1
    assert "got nothing right" in ask.outcome.err and "--wording plain" in ask.outcome.err


def test_the_servers_own_sampling_is_recorded_under_the_users(ask):
    [trial] = ask(None, "--param", "top_k=7", "--thinking", "off", model="local/smollm2-135m")
    assert sampling(trial) == [0.8, 0.95, 7, 0.05]
    assert "chat_template_kwargs" not in trial.sent and trial.model.params == {"top_k": 7}


def test_thinking_on_has_a_higher_cap(ask):
    [trial] = ask(None, "--thinking", "on", model="local/smollm3-3b")
    assert (trial.model.name, trial.reasoning) == ("local/smollm3-3b", "hmm")
    assert trial.sent["max_tokens"] == 4096


@pytest.mark.anyio
async def test_a_conversation_that_outgrows_the_context_says_so(tmp_path):
    (folder := tmp_path / "short").mkdir()
    file = tiny.convert(tiny.checkpoint(max_position_embeddings=256), folder)
    route = choose_one(f"local/{file} (ignore_eos=true, thinking=off)", Config())
    gateway, reply = Gateway(), Reply()
    try:
        async with gateway.connect(route) as connection:
            await connection.ask(1, [Message("user", "a" * 200)], reply, None)
            assert reply.cut_off and "outgrown the model's context" in reply.shortfall
            with pytest.raises(Fault, match=r"outgrown .* and the model holds 256"):
                await connection.ask(1, [Message("user", "a" * 300)], Reply(), None)
    finally:
        await gateway.aclose()


@pytest.mark.parametrize(
    ("rendered", "added"),
    [
        ("<|im_start|>user\nadd<|im_end|>", ""),
        ("<s>[INST] add [/INST]", ""),
        ("<bos><start_of_turn>user\nadd", ""),
        ("<|im_start|>system\nBe a user's aid.\n<|im_start|>user\nadd", "Be a user's aid."),
    ],
)
def test_only_added_words_count_as_system_text(rendered, added):
    assert added_system_text(rendered, [Message("user", "add")]) == added
