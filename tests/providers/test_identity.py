"""A model is what is sent to it, whatever it was called."""

import tomllib

import pytest

from semdec_tui import paths
from semdec_tui.experiment.model import Alias, Model
from semdec_tui.experiment.model_names import base_names, model_names
from semdec_tui.providers.catalog import PROVIDERS
from semdec_tui.runs.lineup import choose, choose_stored
from semdec_tui.store.config import Config

URL = "http://127.0.0.1:1/v1"
DISABLED = {"thinking": {"type": "disabled"}}
CONFIG = Config(
    {
        "cold": Alias("m", url=URL, params={"temperature": 0}),
        "warm": Alias("m", url=URL, params={"temperature": 1}),
        "keyed": Alias("m", url=URL, headers={"X-Api-Token": "anything"}),
        "routed": Alias("m", url=URL, headers={"X-Backend": "big"}),
        "responds": Alias("m", url=URL, api="responses"),
        "spelled": Alias("x", "deepseek", params={"extra_body": DISABLED}),
        "thinker": Alias("smollm3-3b-thinking", "local"),
    }
)


def model(typed, **shared):
    [route] = choose([typed.replace("URL", URL)], CONFIG, shared)
    return route.model


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        ("m@URL (temperature=0)", "m@URL", {"temperature": 0}),
        ("m@URL (temperature=0.0)", "cold", {}),
        ("m@URL (a=1, b=2)", "m@URL (b=2)", {"a": 1}),
        ("m@URL (max_completion_tokens=9)", "m@URL", {"max_tokens": 9}),
        ("m@URL (reasoning_effort=none)", "m@URL", {"thinking": "off"}),
        ("m@URL (thinking=on)", "m@URL", {"thinking": "medium"}),
        ("m@http://LOCALHOST:1/v1/", "m@URL", {}),
        ("m@http://ann:secret@127.0.0.1:1/v1", "keyed", {}),
        ("spelled", "deepseek/x", {"thinking": "off"}),
        ("local/smollm3-3b-thinking", "local/SmolLM3-3B", {"thinking": "on"}),
        ("local/smollm3-3b-thinking", "thinker", {}),
        ("local/smollm3-3b", "local/smollm3-3b-thinking", {"thinking": "off"}),
        ("local/smollm2-360m", "local/HuggingFaceTB/SmolLM2-360M-Instruct", {"thinking": "off"}),
    ],
)
def test_the_same_request_is_one_model(first, second, shared):
    assert model(first).key == model(second, **shared).key


@pytest.mark.parametrize(
    "other",
    [
        "m@http://127.0.0.1:2/v1",
        "m@URL?deployment=b",
        "M@URL",
        "cold",
        "routed",
        "responds",
        "m@URL (thinking=off)",
    ],
)
def test_another_request_is_another_model(other):
    assert model("m@URL").key != model(other).key


def test_a_providers_usual_url_may_be_spelled_out():
    usual = Config({"usual": Alias("x", "deepseek", PROVIDERS["deepseek"].url + "/")})
    assert len(choose(["usual", "DeepSeek/x"], usual)) == 1


def test_stored_ids_stay_valid():
    records = [
        record
        for path in paths.shipped_recordings()
        for record in tomllib.loads(path.read_text("utf-8"))["model"]
    ]
    keys = ("name", "requested", "provider", "url", "params")
    ids = [Model(**{key: each[key] for key in keys if key in each}).id for each in records]
    assert ids and ids == [record["id"] for record in records]


def test_an_earlier_thinking_twin_is_the_model_with_thinking_on():
    switch = {"chat_template_kwargs": {"enable_thinking": True}}
    stored = Model("local/smollm3-3b-thinking", "smollm3-3b-thinking", "local", params=switch)
    assert stored.key == model("local/smollm3-3b (thinking=on)").key
    for names in ([], [stored.name]):
        [route] = choose_stored([stored], CONFIG, names)
        assert (route.model.id, route.token_limit) == (stored.id, 4096)
        assert model(route.spec.label).key == stored.key


@pytest.mark.parametrize(
    ("models", "names"),
    [
        ([("m@URL (top_p=1)", {}), ("m@URL", {"top_p": 1})], ["m (top_p=1)"]),
        (
            [("m@URL (temperature=0)", {"top_p": 1}), ("m@URL", {"temperature": 1, "top_p": 1})],
            ["m (temperature=0)", "m (temperature=1)"],
        ),
        ([("cold", {}), ("m@URL", {"temperature": 1})], ["cold", "m (temperature=1)"]),
        (
            [("local/smollm3-3b", {}), ("local/smollm3-3b", {"thinking": "low"})],
            ["local/smollm3-3b (thinking=off)", "local/smollm3-3b (thinking=low)"],
        ),
        (
            [("m@URL", {}), ("m@http://127.0.0.1:2/v1", {})],
            ["m (server=127.0.0.1:1)", "m (server=127.0.0.1:2)"],
        ),
        (
            [("m@URL (thinking=off)", {}), ("m@URL (enable_thinking=false)", {})],
            ["m (reasoning_effort=none)", "m (enable_thinking=false)"],
        ),
    ],
)
def test_a_name_says_what_tells_a_model_from_the_others(models, names):
    assert list(model_names(model(typed, **shared) for typed, shared in models).values()) == names


def test_two_aliases_of_one_model_share_its_own_name():
    cold, warm, other = model("cold"), model("warm"), model("spelled")
    assert base_names([cold, warm, other]) == {cold.base_key: "m", other.base_key: "spelled"}
