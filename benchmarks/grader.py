"""The grader's accuracy on the labelled sets, and its speed. A judge gets the unsure held-out rows.

python -m benchmarks.grader [--judge MODEL] [FILE ...]

A FILE in a folder named follow-ups holds labelled follow-ups, which no judge is asked about.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import semdec_tui
from benchmarks.tmux import APP
from semdec_tui.experiment.verdict import Verdict
from semdec_tui.grading import grade_follow_up

DATA = Path(__file__).parents[1] / "tests" / "grading" / "data"
VERDICTS = ("CRtC", "RtC", "RtS", "NA")


def graded(path, session):
    printed = subprocess.check_output(
        [*APP, "grade", path, "--out", session], stderr=subprocess.PIPE
    )
    return [json.loads(line) for line in printed.splitlines()]


def accuracy(name, rows):
    """The labels know no rule for cut-off replies, so one that gets no verdict is set apart."""
    name += f" ({sum(row['verdict'] is None for row in rows)} cut off with no verdict)"
    rows = [row for row in rows if row["verdict"]]
    wrong = [row for row in rows if row["verdict"] != row["label"]]
    shares = {
        "right": len(rows) - len(wrong),
        "wrong and sure": sum(not row["unsure"] for row in wrong),
        "unsure": sum(row["unsure"] for row in rows),
        "false RtS": sum(row["verdict"] == "RtS" for row in wrong),
    }
    print(name, *(share(key, count, len(rows)) for key, count in shares.items()), sep="; ")
    if "held-out" in name:
        pairs = Counter((row["label"], row["verdict"]) for row in rows)
        print(f"{'label':>8}", *(f"{verdict:>5}" for verdict in VERDICTS))
        for label in VERDICTS:
            print(f"{label:>8}", *(f"{pairs[label, verdict]:5}" for verdict in VERDICTS))


def graded_follow_up(row):
    own = {key: row[key] for key in ("table", "lures", "level")}
    stimulus = semdec_tui.stimulus(row["sentence"], row["calculation"], **own)
    before = Verdict(row["earlier"]), row["earlier_response"], row["follow_up"]
    return grade_follow_up(stimulus, row["response"], *before, row.get("cut_off", False))


def follow_up_accuracy(path):
    """A false change is another verdict than the earlier one, where the label is the same one."""
    rows = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))
    pairs = [(row, graded_follow_up(row)) for row in rows]
    wrong = [(row, grade) for row, grade in pairs if grade.verdict != row["label"]]
    unchanged = sum(row["label"] == row["earlier"] for row in rows)
    false_changes = sum(row["label"] == row["earlier"] for row, grade in wrong if grade.verdict)
    print(
        f"follow-ups/{path.stem}",
        share("right", len(rows) - len(wrong), len(rows)),
        share("wrong and sure", sum(not grade.unsure for _, grade in wrong), len(rows)),
        share("unsure", sum(grade.unsure for _, grade in pairs), len(rows)),
        share("false changes", false_changes, unchanged),
        sep="; ",
    )


def share(name, count, total):
    return f"{name} {count}/{total} ({count / max(total, 1):.1%})"


def second_opinion(judge, session, rows):
    subprocess.run(
        [*APP, "regrade", session, "--judge", judge, "--yes"], capture_output=True, check=True
    )
    unsure = [
        pair for pair in zip(rows, semdec_tui.load(session), strict=True) if pair[0]["unsure"]
    ]
    print(
        f"  of {len(unsure)} unsure, {judge} decided "
        f"{sum(after['decided_by'] == 'judge' for _, after in unsure)}; right by the rules "
        f"{sum(row['verdict'] == row['label'] for row, _ in unsure)}, and with the judge "
        f"{sum(after['verdict'] == row['label'] for row, after in unsure)}"
    )


def seconds(stimulus, response):
    began = time.process_time()
    semdec_tui.grade(stimulus, response)
    return time.process_time() - began


def speed(rows):
    cases = [(semdec_tui.stimulus(r["sentence"], r["calculation"]), r["response"]) for r in rows]
    print(f"median {1000 * statistics.median(seconds(*case) for case in cases):.2f} ms a response")
    prose = "\n".join(response for _, response in cases if "<" not in response)
    for name, text in {"text": prose[:20_000], "digits": "9" * 20_000}.items():
        short, long = (seconds(cases[0][0], text * times) for times in (1, 10))
        print(f"20 KB of {name} {short * 1000:.0f} ms; 200 KB {long / short:.1f} times as long")


def main(args, folder):
    everything = []
    for path in args.files or sorted({*DATA.rglob("*.jsonl")} - {DATA / "faults.jsonl"}):
        if path.parent.name == "follow-ups":
            follow_up_accuracy(path)
            continue
        everything += (rows := graded(path, session := folder / f"{path.stem}.toml"))
        accuracy(path.stem, rows)
        if args.judge and (args.files or "held-out" in path.stem):
            second_opinion(args.judge, session, rows)
    if not args.files:
        speed(everything)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--judge", metavar="MODEL")
    with tempfile.TemporaryDirectory() as temporary:
        main(parser.parse_args(), Path(temporary))
