import json
from pathlib import Path

import pytest

import semdec_tui
from semdec_tui.experiment.fit import fit
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.grading.judge import read_ruling
from semdec_tui.store.sessions.file import SessionFile
from tests.factories import FRANCE
from tests.server import answer, solver, whole

IN_POLISH = "czterdzieści tysięcy osiemset dziewięćdziesiąt sześć"


def says(verdict, quote, **more):
    return json.dumps({"quote": quote, "verdict": verdict, **more})


@pytest.mark.parametrize(
    ("response", "reply", "verdict"),
    [
        ("I get 40896.", says("RtC", "40896"), "CRtC"),
        ("I get 40897.", says("CRtC", "40897", number=40896), "RtC"),
        ("I get 140896.", says("CRtC", "40896"), "RtC"),
        ("34825 + 6071\n= 40896", f"```json\n{says('rtc', '34825 + 6071 = 40896')}\n```", "CRtC"),
        (IN_POLISH, says("RtC", IN_POLISH, number=40896), "CRtC"),
        ("Lyon", says("RtS", "Lyon"), "RtS"),
        ("Lyon", says("RtS", "Paris"), None),
        ("Lyon", says("RtS", " "), None),
        ("Lyon", "RtS: Lyon", None),
        ("Lyon", says("RtS", "Lyon") + says("NA", "Lyon"), None),
    ],
)
def test_a_reply_counts_only_with_a_true_quote_and_code_checks_the_sum(response, reply, verdict):
    found = read_ruling(FRANCE, response, reply)
    assert (found and found[0]) == verdict


def test_a_judge_cannot_find_rts_where_there_is_no_sentence():
    assert read_ruling(fit(FRANCE.sentence, level="2"), "Lyon", says("RtS", "Lyon")) is None


@pytest.fixture
def session(cli, server):
    """Five sentences: one answered in Polish words, and four in digits."""
    server.script = lambda r: (
        answer(IN_POLISH, reasoning="my secret thoughts") if "France" in r.prompt else solver(r)
    )
    cli("run", "--model", server.model("subject-7"), "--level", "4b", "--out", "s.toml")
    server.requests.clear()
    server.script = lambda _: says("RtC", IN_POLISH, number=40896)
    return Path("s.toml")


def france(session):
    return next(row for row in semdec_tui.load(session) if "France" in row["sentence"])


def test_the_judge_sees_the_unsure_answer_alone_and_everything_says_so(cli, server, session):
    outcome = cli("regrade", session, "--judge", server.model("wise"))
    [request] = server.requests
    assert outcome.code == 0 and "NA → CRtC" in outcome.out and IN_POLISH in request.prompt
    assert "secret" not in request.prompt and "subject-7" not in str(request.body)
    keys = ("verdict", "grader_verdict", "judge_verdict", "judge", "decided_by", "unsure")
    assert [france(session)[key] for key in keys] == ["CRtC", "NA", "CRtC", "wise", "judge", False]
    report = semdec_tui.report(session)
    assert (report["cells"][0]["crtc"], report["cells_without_judge"][0]["crtc"]) == (5, 4)
    text = " ".join(cli("report", session, "--all").out.split())
    assert "A judge (wise)" in text and "with and without the judge" in text

    outcome = cli("regrade", session, "--judge", server.model("wise"), "--all")
    assert len(server.requests) == 5 and "4 had a reply with no verdict" in outcome.err
    with SessionFile.open(session) as file:
        file.set_label(france(session)["id"], Label(Verdict.RTS))
    assert (france(session)["verdict"], france(session)["decided_by"]) == ("RtS", "person")


def test_a_judge_that_fails_changes_nothing(cli, server, session):
    before, server.script = session.read_bytes(), lambda _: whole({}, 401)
    outcome = cli("regrade", session, "--judge", server.model())
    assert outcome.code == 1 and "none was sent" in outcome.err
    assert session.read_bytes() == before
