import pytest

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias
from semdec_tui.store.config import Config, load_config

MODEL = '[models.m]\nprovider = "openai"\n'
SECRET = "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY"
FULL = """\
[models.fast]
provider = "OpenAI"
model = "gpt-4.1"
key_variable = "WORK_OPENAI_API_KEY_2"
api = "Responses"
params = { temperature = 0.7, max_tokens = 9, extra_body = { top_k = 20 } }
extra_body = { chat_template_kwargs = { enable_thinking = false } }
headers = { X-Title = "lab" }

[models."qwen2.5"]
url = "http://127.0.0.1:8080/v1"

[lineups]
both = ["fast", "qwen2.5"]
"""


def load(text):
    paths.config_file().parent.mkdir(exist_ok=True)
    paths.config_file().write_bytes(text.encode())
    return load_config()


def refusal(text):
    with pytest.raises(SemdecError, match=r"config\.toml") as caught:
        load(text)
    return str(caught.value)


@pytest.mark.parametrize("text", [FULL, "\ufeff" + FULL.replace("\n", "\r\n")], ids=["lf", "bom"])
def test_aliases_and_lineups(text):
    extra_body = {"top_k": 20, "chat_template_kwargs": {"enable_thinking": False}}
    params = {"temperature": 0.7, "max_tokens": 9, "extra_body": extra_body}
    fast = Alias(
        "gpt-4.1", "openai", "", "WORK_OPENAI_API_KEY_2", "responses", params, {"X-Title": "lab"}
    )
    assert load(text) == Config(
        {"fast": fast, "qwen2.5": Alias("qwen2.5", url="http://127.0.0.1:8080/v1")},
        {"both": ("fast", "qwen2.5")},
    )


def test_only_a_config_that_was_asked_for_must_exist(monkeypatch):
    assert load_config() == Config({}, {})
    monkeypatch.setenv("SEMDEC_TUI_CONFIG", "typo.toml")
    with pytest.raises(SemdecError, match=r"cannot read typo\.toml"):
        load_config()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[model.m]\nprovider = "openai"', "did you mean “models”"),
        ('[models.m]\nprovidr = "openai"', "[models.m]: unknown key “providr” (did you mean"),
        ('[models.m]\nmodel = "x"', "a provider, a url or both"),
        ('[models.m]\nurl = "localhost:8080"', "starts with http://"),
        ('[models.gpt-4.1]\nprovider = "openai"', 'write [models."gpt-4.1"]'),
        ('[models.v1.2.beta]\nprovider = "openai"', 'write [models."v1.2.beta"]'),
        ('[models]\nm = "openai/x"', "its own [models.NAME] line"),
        ('[[models]]\nprovider = "openai"', "must be a table"),
        (MODEL + "temperature = 0.7", "goes in params"),
        (MODEL + "[models.m.parms]\nseed = 1", "did you mean “params”"),
        (MODEL + 'api = "completions"', "chat or responses"),
        (MODEL + "model = 4.1", "must be text"),
        (MODEL + "params = { a = [2026-01-01] }", "“a” holds a date"),
        (MODEL + "params = { a = nan }", "JSON has none"),
        (MODEL + 'params = { model = "other" }', "cannot be a parameter"),
        (MODEL + "extra_body = { a = 1 }\nparams.extra_body.a = 2", "in both"),
        (MODEL + 'headers = { X-Title = "a\\nb" }', "one line of ASCII"),
        (MODEL + '[lineups]\nm = ["a"]', "has that name too"),
        ("[lineups]\nnone = []", 'NAME = ["model"'),
        ('[lineups]\nv1.2 = ["a"]', "a name that has a dot"),
    ],
)
def test_a_mistake_names_its_cause(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        'api_key = "{}"',
        MODEL + 'api_key = "{}"',
        MODEL + 'key = "{}"',
        MODEL + 'OPENAI_API_KEY = "{}"',
        MODEL + 'key_variable = "sk-{}"',
        MODEL + 'key_variable = "gsk_{}"',
        MODEL + 'key_variable = "{}"',
        MODEL + 'headers.Authorization = "Bearer {}"',
        MODEL + 'headers.x-api-key = "{}"',
        MODEL + 'extra_body.sources = [{{ apiKey = "{}" }}]',
    ],
)
def test_a_key_in_the_file_is_refused_and_never_repeated(text):
    message = refusal(text.format(SECRET))
    assert "environment variable" in message
    assert SECRET[:6] not in message


def test_a_syntax_error_does_not_repeat_its_line():
    message = refusal(f"{MODEL}api_key = {SECRET}\n")
    assert "line 3" in message
    assert SECRET[:6] not in message


def test_one_pass_names_every_entry():
    message = refusal('[models.a]\n[models.b]\nurl = "x"\n')
    assert "[models.a]" in message and "[models.b]" in message
