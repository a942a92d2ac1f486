import re
from dataclasses import replace

import pytest

from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.model import Model
from semdec_tui.experiment.probe import Probe, Word
from semdec_tui.experiment.wording import WORDINGS
from semdec_tui.reports.share import page_of
from tests.factories import FRANCE, make_session, make_trial, save_session

HOSTILE = "</script><img src=x onerror=alert(1)> **40896**"


@pytest.fixture
def page(cli, tmp_path):
    remote = Model("a", "a", url="http://10.1.2.3:8000/v1")
    own_file = Model("local//home/someone/my models/tiny.gguf")
    trials = [make_trial(model=remote, response=HOSTILE), make_trial(None, model=own_file)]
    trials[1] = replace(trials[1], error="cannot connect to http://10.1.2.3:8000/v1")
    session = save_session(tmp_path / "s.toml", trials, title=HOSTILE, source="/home/someone/x")
    assert cli("share", session, "--out", "talk.html").code == 0
    return (tmp_path / "talk.html").read_text()


def test_the_page_holds_no_address_or_path_and_text_stays_text(page):
    assert not re.search("10.1.2.3|someone|http[s:]|<img", page) and page.count("</script>") == 1
    assert "&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; <" in page and "tiny.gguf" in page


def test_a_page_never_overwrites_its_session(cli, page):
    assert "never overwritten" in cli("share", "s.toml", "--out", "s.toml").err


def test_namesakes_on_two_servers_stay_apart_with_no_address():
    models = [Model("m", "m", url=f"http://10.1.2.{n}:8000/v1") for n in (3, 4)]
    page = page_of([make_session([make_trial(model=each) for each in models])])
    assert "10.1.2" not in page and step(page, "tally").count("1 verdict") == 2


def test_one_page_holds_a_talk_and_what_was_asked_live(cli, tmp_path):
    save_session(tmp_path / "talk.toml", [make_trial("RtS")])
    save_session(tmp_path / "live.toml", [make_trial(stimulus=fit("who wrote the odyssey ?"))])
    page = cli("share", "talk.toml", "live.toml").out
    assert "France" in step(page, "1-verdicts") and "a from talk" in step(page, "1-verdicts")
    assert "odyssey" in step(page, "2-verdicts") and "a from live" in step(page, "2-verdicts")
    assert "1 from live" in step(page, "tally") and "typed in" in step(page, "levels")


def test_a_worked_example_is_labelled_apart_from_the_prompt():
    page = page_of([make_session([make_trial(wording=WORDINGS["example"])])])
    example, prompt = step(page, "1-table").split("Then came the prompt")
    assert "1 worked example, with another table" in example and "“fig”" in example
    assert "“fig”" not in prompt and "“France”" in prompt


def test_a_probe_says_what_was_misread():
    session = make_session([trial := make_trial()])
    words = [Word(word, glyph, 0.9, glyph) for word, glyph in FRANCE.decoding]
    words[5] = Word("France", "+", 0.1, "7")
    session.add_probe(Probe(trial.model, trial.slot.prompt, tuple(words), None))
    assert "“France” as 7" in step(page_of([session]), "1-probe")


def step(page, address):
    """Its words."""
    [section] = re.findall(rf'(?s)<section id="{address}".*?</section>', page)
    return " ".join(re.sub("<[^>]*>", "", section).split())
