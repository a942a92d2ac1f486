import pytest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.model import Alias
from semdec_tui.providers.gateway import Gateway
from semdec_tui.providers.keys import forget_keys, key_in
from semdec_tui.runs.lineup import choose_one
from semdec_tui.store.config import Config

URL = "http://127.0.0.1:1/v1"
HEX = "0f3a9c1be47d52a6c8e90b1d7f4a2c65"
UUID = "3f2504e0-4f89-41d3-9a0c-0305e82c3301"


@pytest.fixture(autouse=True)
def forgotten():
    yield
    forget_keys()


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("sk-proj-Ab12Cd34", "sk-proj-Ab12Cd34"),
        ("claudesk-ant-api03-Ab12", "sk-ant-api03-Ab12"),
        ("AIzaSyAb12Cd34", "AIzaSyAb12Cd34"),
        (f"mistral {HEX}", HEX),
        (UUID, UUID),
        ("aBcDeFgHiJkLmNoPqRsTuVwXyZ", "aBcDeFgHiJkLmNoPqRsTuVwXyZ"),
        ("export MY_TOKEN='letmein'", "letmein"),
        ("claude-sonnet-4-5-20250929", ""),
        (f"local/blobs/{HEX}.gguf", ""),
        ("task-specific internationalisation", ""),
        ("chat_template_kwargs.enable_thinking=false, max_tokens=300", ""),
    ],
)
def test_what_looks_like_a_key(typed, key):
    assert key_in(typed) == key


@pytest.mark.parametrize("pasted", [f" {HEX}\r\n", f"“{HEX}”", f"Bearer {HEX}", f"\u200b{HEX}"])
def test_a_typed_key_goes_to_one_server_and_one_account(pasted):
    config = Config({"team": Alias("m", url=URL, key_variable="TEAM_KEY")})
    Gateway().take_key(choose_one(f"a@{URL}", config), pasted)
    names = [f"b@{URL}/", "a@http://127.0.0.1:2/v1", "team", "openai/m"]
    assert [choose_one(name, config).key for name in names] == [HEX, "", "", ""]
    with pytest.raises(SemdecError, match="a key cannot be one"):
        choose_one("openai/m", config, {"user": HEX})


@pytest.mark.parametrize("pasted", ["", "two words", "clé"])
def test_what_cannot_be_a_key_is_refused_unquoted(pasted):
    with pytest.raises(SemdecError, match=r"paste (the key first|it again)$"):
        Gateway().take_key(choose_one(f"a@{URL}", Config()), pasted)
