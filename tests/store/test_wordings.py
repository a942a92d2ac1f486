import json
from dataclasses import replace
from pathlib import Path

import pytest

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.wording import PAPER, WORDINGS
from semdec_tui.store.wordings import find_wordings, save_wording, saved_wordings


@pytest.mark.parametrize("base", WORDINGS.values(), ids=WORDINGS)
def test_an_edited_wording_comes_back_as_it_was_saved(base):
    mine = replace(base, name="My own", system='Say "no" \\ to\n# end')
    assert save_wording(mine) == mine == saved_wordings()["My own"]
    assert find_wordings(["my own"]) == (mine,)


@pytest.mark.parametrize("name", ["plain", "Paper", "../up", "", "taken"])
def test_a_name_that_would_hide_or_replace_another_is_refused(name):
    first = save_wording(replace(PAPER, name="taken", system="One."))
    with pytest.raises(SemdecError):
        save_wording(replace(PAPER, name=name, system="Two."))
    assert saved_wordings() == {"taken": first}


def test_the_flag_takes_a_saved_name_or_either_kind_of_file(cli):
    save_wording(replace(PAPER, name="saved", system="A"))
    Path("terse.toml").write_text('system = "B"')
    Path("two.toml").write_text(
        '[[wording]]\nname = "c"\nsystem = "C"\n[[wording]]\nname = "plain"'
    )
    flags = [word for each in ("saved", "terse.toml", "two.toml") for word in ("--wording", each)]
    lines = cli("prompt", "--sentence", "a b c d", "--json", *flags).out.splitlines()
    rows = list(map(json.loads, lines))
    assert [row["wording"] for row in rows] == ["saved", "terse", "c", "plain"]
    assert [row["messages"][0]["content"] for row in rows[:3]] == ["A", "B", "C"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('template = "no fields"', "no {table}"),
        ('sistem = "B"', "did you mean “system”"),
        ('system = "B"\n[[wording]]\nname = "plain"', "belongs under a"),
        ("", "it needs a template"),
    ],
)
def test_a_file_that_cannot_work_says_why(cli, text, cause):
    Path("w.toml").write_text(text)
    outcome = cli("prompt", "--wording", "w.toml")
    assert outcome.code == 2 and cause in outcome.err and "w.toml" in outcome.err
