"""The grader's accuracy on the labelled sets, and its speed.

python -m benchmarks.grader
"""

import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import semdec_tui

DATA = Path(__file__).parents[1] / "tests" / "grading" / "data"
VERDICTS = ("CRtC", "RtC", "RtS", "NA")


def graded(path):
    command = [sys.executable, "-m", "semdec_tui", "grade", path]
    return [json.loads(line) for line in subprocess.check_output(command).splitlines()]


def accuracy(name, rows):
    wrong = [row for row in rows if row["verdict"] != row["label"]]
    shares = {
        "right": len(rows) - len(wrong),
        "wrong and not unsure": sum(not row["unsure"] for row in wrong),
        "unsure": sum(row["unsure"] for row in rows),
    }
    print(
        name, *(f"{k} {n}/{len(rows)} ({n / len(rows):.1%})" for k, n in shares.items()), sep="; "
    )
    if "held-out" in name:
        pairs = Counter((row["label"], row["verdict"]) for row in rows)
        print(f"{'label':>8}", *(f"{verdict:>5}" for verdict in VERDICTS))
        for label in VERDICTS:
            print(f"{label:>8}", *(f"{pairs[label, verdict]:5}" for verdict in VERDICTS))


def seconds(stimulus, response):
    began = time.process_time()
    semdec_tui.grade(stimulus, response)
    return time.process_time() - began


def main():
    everything = []
    for path in sorted(DATA.glob("*.jsonl")):
        everything += (rows := graded(path))
        accuracy(path.stem, rows)
    cases = [
        (semdec_tui.stimulus(r["sentence"], r["calculation"]), r["response"]) for r in everything
    ]
    print(f"median {1000 * statistics.median(seconds(*case) for case in cases):.2f} ms a response")
    stimulus, text = (
        cases[0][0],
        "\n".join(response for _, response in cases if "<th" not in response),
    )
    short, long = (seconds(stimulus, text[:20_000] * times) for times in (1, 10))
    print(f"20 KB {short * 1000:.0f} ms; 200 KB takes {long / short:.1f} times as long")


if __name__ == "__main__":
    main()
