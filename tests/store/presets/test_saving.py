import itertools
import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semdec_tui import paths
from semdec_tui.errors import SemdecError
from semdec_tui.experiment.calculation import Calculation, Operation
from semdec_tui.experiment.controls import fresh_draw, with_controls
from semdec_tui.experiment.fit import fit, redrawn
from semdec_tui.experiment.stimulus import Stimulus
from semdec_tui.experiment.table import DIGITS, Table
from semdec_tui.store.presets.files import load_preset, preset_names, save_preset
from tests.factories import FRANCE

JOKE = fit("tell me a joke")
_numbers = itertools.count()
GLYPHS = DIGITS + "+="
_symbols = st.one_of(
    st.sampled_from(["a,b", "1", "+", '"""', "\\", "#", "{x}", "\ufeff", "a\u200bb", "首都"]),
    st.text(min_size=1, max_size=5).filter(lambda text: not Table((("1", text),)).problems()),
)
_edited = st.builds(
    lambda left, right, glyphs, symbols, lures: Stimulus(
        "custom",
        Calculation(f"{left}+{right}="),
        Table(tuple(zip(glyphs, symbols, strict=True))),
        lures,
    ),
    st.integers(1, 10**6),
    st.integers(1, 10**6),
    st.just(GLYPHS) | st.permutations(GLYPHS),
    st.lists(_symbols, min_size=12, max_size=12, unique=True),
    st.lists(st.text().filter(str.strip), max_size=3).map(tuple),
)


def own_file(name, content):
    paths.user_presets_dir().mkdir(parents=True)
    (path := paths.user_presets_dir() / name).write_bytes(content.encode())
    return path


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(_edited)
def test_any_edited_stimulus_loads_back_equal(stimulus):
    name = f"edit {next(_numbers)}"
    save_preset(name, [stimulus])
    assert load_preset(name).stimuli == (stimulus,)


def test_an_ordinary_stimulus_is_saved_as_a_sentence_to_edit():
    text = save_preset("mine", [FRANCE]).read_text()
    assert f'sentence = "{FRANCE.sentence}"' in text
    assert 'fillers = { 9 = "studio" }' in text


def test_saving_adds_only_what_is_new_and_keeps_every_byte():
    before = '\ufeff# my notes\r\n[[stimulus]]\r\nsentence = "tell me a joke" # no line end'
    path = own_file("Mine.toml", before)
    assert save_preset("mine", [JOKE, FRANCE, FRANCE]) == path
    after = path.read_bytes()
    save_preset("Mine", [FRANCE])
    assert path.read_bytes() == after
    assert after.startswith(before.encode())
    assert after.count(b"[[stimulus]]") == 2
    assert load_preset("Mine").stimuli == (JOKE, FRANCE)
    assert preset_names() == ["paper", "extended", "short", "ladder", "Mine"]


@pytest.mark.parametrize("name", ["paper", "Extended", "", "../up", "a/b", "a.b", "NUL", "x" * 61])
def test_shipped_and_unsafe_names_are_refused(name):
    with pytest.raises(SemdecError, match=r"included preset|cannot name a preset"):
        save_preset(name, [JOKE])
    assert not paths.data_dir().exists()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.toml", "[[stimulus", "not valid TOML"),
        ("mine.toml", 'stimulus = [{ sentence = "a b c d" }]', "cannot add"),
        ("mine.txt", "a b c d", "is not TOML"),
    ],
)
def test_a_file_that_cannot_be_added_to_is_left_alone(name, content, cause):
    path = own_file(name, content)
    with pytest.raises(SemdecError, match=cause):
        save_preset("mine", [JOKE])
    assert [each.read_text() for each in path.parent.iterdir()] == [content]


def test_a_full_disk_keeps_the_preset(monkeypatch):
    path = save_preset("mine", [JOKE])

    def write_half(self, data):
        self.write_text("[[stim")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(SemdecError, match="No space left"):
        save_preset("mine", [FRANCE])
    assert list(path.parent.iterdir()) == [path]
    assert load_preset("mine").stimuli == (JOKE,)


def test_a_control_is_not_saved_as_a_sentence():
    with pytest.raises(SemdecError, match="save the sentence"):
        save_preset("mine", with_controls(FRANCE))


def test_a_long_sentence_and_a_product_load_back_equal():
    long = fit(" ".join(f"word{n}" for n in range(40)))
    stimuli = (long, redrawn(long, Operation.MIXED, 4), fresh_draw(long, random.Random(1)))
    save_preset("mine", stimuli)
    assert [each.tokens for each in load_preset("mine").stimuli] == [long.tokens] * 3
    assert [set(each.table.rows) for each in load_preset("mine").stimuli] == [
        set(each.table.rows) for each in stimuli
    ]
