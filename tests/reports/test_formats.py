"""Outside text stays text in every format."""

import csv
import io
import re
from html.parser import HTMLParser

import pytest

from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.session import Kind
from tests.factories import make_trial, save_session

HOSTILE = "=1+1 <script>x</script> \\input{x} $_$ | [bold] \x1b[2J"


@pytest.fixture
def session(tmp_path):
    stimulus = fit(["=x", "<marquee>", "\\y", "$"], level="3")
    trials = [
        make_trial(v, model=HOSTILE, stimulus=stimulus, response=HOSTILE) for v in ("RtC", "NA")
    ]
    return save_session(tmp_path / "s.toml", trials, title=HOSTILE, kind=Kind.SELECTION)


def test_the_page_is_self_contained_and_has_only_its_own_script(cli, session):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed(cli("report", session, "--format", "html").out)
    names = [tag for tag, _ in tags]
    assert names.count("script") == 1 and not {"link", "marquee"} & {*names}
    links = [value for _, each in tags for key, value in each.items() if key in ("src", "href")]
    assert links and all(link.startswith(("#", "data:")) for link in links)
    assert any("<script>x</script>" in text for text in texts)


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_spreadsheet_finds_no_formula(cli, session, command):
    rows = list(csv.reader(io.StringIO(cli(command, session, "--format", "csv").out)))
    assert rows[1][0].startswith("'=1+1")
    assert not any(value.startswith(("=", "+", "@")) for row in rows for value in row)


@pytest.mark.parametrize(
    ("format", "present", "absent"),
    [
        ("latex", "\\toprule", "\\input{"),
        ("md", "| level", "<script>"),
        ("table", "[bold]", "\x1b"),
    ],
)
def test_text_formats_are_escaped_and_say_that_it_is_a_selection(
    cli, session, format, present, absent
):
    out = cli("report", session, "--format", format).out
    out = re.sub(r"(?s)```text\n.*?\n```", "", out)  # a fenced chart is literal already
    assert present in out and absent not in out and "selection" in out.lower()


def test_figures_save_three_ways(cli, session, tmp_path):
    assert cli("report", session, "--figures", "figures").code == 0
    kinds = {path.suffix: path.read_bytes()[:5] for path in (tmp_path / "figures").iterdir()}
    assert kinds == {".svg": b"<?xml", ".png": b"\x89PNG\r", ".pdf": b"%PDF-"}


def test_a_report_never_overwrites_a_session(cli, session):
    before = session.read_bytes()
    assert cli("report", session, "--out", session).code == 2 and session.read_bytes() == before


def test_the_papers_counts_are_credited_and_marked_as_derived(cli, session):
    out = cli("report", session, "--paper").out
    assert "2512.20812" in out and "derived" in out


def test_a_chart_cuts_no_name_short(cli):
    out = cli("report", "paper-smollm2", "--only", "effects", "--format", "md").out
    charts = re.findall(r"(?s)```text\n.*?\n```", out)
    assert "model local/smollm2-1.7b vs local/smollm2-360m\n" in charts[0]
