import re
from dataclasses import replace

import pytest

from semdec_tui.experiment.model import Model
from tests.factories import make_trial, save_session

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
