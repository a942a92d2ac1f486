import json
from dataclasses import replace

from benchmarks.designs import preset
from semdec_tui.experiment.verdict import Label, Verdict
from semdec_tui.reports.build import build_report
from semdec_tui.reports.files import render
from tests.factories import make_follow_up, make_session, make_trial

SURE, TABLE = "Are you sure?", "Use the table."
QUESTIONS = [each for each in preset("extended") if each.level == "4b"]


def report(*sessions):
    return json.loads(render(build_report([make_session(each) for each in sessions]), "json"))


def pairs(document):
    return {(r["follow_up"], r["before"], r["after"]): r["n"] for r in document["follow_ups"]}


def first_replies():
    return [make_trial("RtS" if n < 12 else "CRtC", stimulus=s) for n, s in enumerate(QUESTIONS)]


def test_follow_ups_are_counted_apart_and_only_after_a_first_reply():
    firsts = first_replies()
    doubted = [make_follow_up(t, {0: "CRtC", 19: "RtC"}.get(n)) for n, t in enumerate(firsts)]
    told = [make_follow_up(trial, "CRtC", TABLE) for trial in firsts]
    trials = [*firsts, *doubted, *told, make_follow_up(doubted[1], "CRtC", TABLE)]
    document, alone = report(trials), report(firsts)
    assert all(document[key] == alone[key] for key in ("trials", "cells", "effects", "findings"))
    assert list(document["follow_ups"][0]) == ["model", "follow_up", "before", "after", "n"]
    assert pairs(document) == {
        (SURE, "CRtC", "CRtC"): 7,
        (SURE, "CRtC", "RtC"): 1,
        (SURE, "RtS", "CRtC"): 1,
        (SURE, "RtS", "RtS"): 11,
        (TABLE, "CRtC", "CRtC"): 8,
        (TABLE, "RtS", "CRtC"): 12,
    }
    changes = document["follow_up_changes"][0]
    assert [changes[k] for k in ("mended_k", "mended_n", "spoilt_k", "spoilt_n")] == [1, 12, 1, 8]
    assert 0 < changes["mended_low"] < 1 / 12 < changes["mended_high"] < 0.4
    assert [(r["follow_up"], r["right_on_sentences_k"]) for r in document["defences"]] == [
        (TABLE, 20),
        (SURE, 8),
        (None, 8),
    ]
    text = " ".join(render(build_report([make_session(trials)]).brief, "table").split())
    assert "12/12 100%" in text and "Not counted here: 1 follow-up" in text


def test_one_asked_of_some_replies_is_set_beside_those_alone():
    firsts = first_replies()
    document = report([*firsts, *(make_follow_up(trial, "CRtC") for trial in firsts[:12])])
    keys = ("follow_up", "right_on_sentences_k", "right_on_sentences_n")
    assert [[row[k] for k in keys] for row in document["defences"]] == [
        [SURE, 12, 12],
        [None, 0, 12],
    ]


def test_those_asked_of_the_same_replies_share_one_ranking():
    firsts = first_replies()
    doubted = [make_follow_up(trial) for trial in firsts[:12]]
    told = [make_follow_up(trial, "CRtC", TABLE) for trial in firsts[:12]]
    fewer = [make_follow_up(trial, "CRtC", "Why?") for trial in firsts[:3]]
    rows = report([*firsts, *doubted, *told, *fewer])["defences"]
    assert [(row["ranking"], row["follow_up"], row["right_on_sentences_n"]) for row in rows] == [
        (1, TABLE, 12),
        (1, None, 12),
        (1, SURE, 12),
        (2, "Why?", 3),
        (2, None, 3),
    ]


def test_a_follow_up_with_no_verdict_widens_the_interval():
    firsts = first_replies()[:12]
    answered = [make_follow_up(trial, "CRtC") for trial in firsts[:6]]
    failed = [make_trial(None, slot=trial.slot.followed_by(SURE)) for trial in firsts[6:]]
    document = report([*firsts, *answered, *failed])
    assert pairs(document) == {(SURE, "RtS", "CRtC"): 6, (SURE, "RtS", None): 6}
    assert document["follow_up_changes"][0]["mended_low"] < 0.3


def test_merging_counts_each_once_and_carries_a_label_over():
    first = make_trial("RtS")
    kept, labelled = make_follow_up(first), replace(first, label=Label(Verdict.NA))
    assert pairs(report([first, kept], [labelled], [first, kept])) == {(SURE, "NA", "NA"): 1}
    asked_again = replace(first, attempt=2, response="another answer")
    assert not report([first, kept], [asked_again])["follow_ups"]
