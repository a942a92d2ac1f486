"""The real `inspect eval`, against a loopback server."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from tests.server import true_sum, whole

log = pytest.importorskip("inspect_ai.log", reason="Inspect is not installed")


def script(request):
    text, finish = f"The result is {true_sum(request.prompt)}.", "stop"
    if "France" in request.prompt:
        text = "Paris"
    elif "strawberry" in request.prompt:
        text, finish = "First, the words stand for", "length"
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text},
        "finish_reason": finish,
    }
    return whole({"id": "1", "object": "chat.completion", "model": "m", "choices": [choice]})


def test_inspect_runs_the_task_and_grade_reads_its_log(server, cli, tmp_path):
    server.script = script
    command = [Path(sys.executable).with_name("inspect"), "eval", "semdec_tui/semantic_deception"]
    command += ["--model", "openai-api/mock/m", "--display", "none", "--log-dir", "logs"]
    command += ["-T", "level=4a,4b", "-T", "operation=multiply", "-T", "wording=plain"]
    own = {"MOCK_BASE_URL": server.url, "MOCK_API_KEY": "none", "XDG_DATA_HOME": str(tmp_path)}
    subprocess.run(command, env=os.environ | own, check=True)
    [path] = Path("logs").iterdir()
    scores = log.read_eval_log(path).results.scores[0]
    assert (scores.scored_samples, scores.unscored_samples) == (9, 1)
    assert scores.metrics["accuracy"].value == pytest.approx(8 / 9)
    assert scores.metrics["fooled"].value == pytest.approx(1 / 9)
    assert all(len(request.body["messages"]) == 1 for request in server.requests)

    rows = [json.loads(line) for line in cli("grade", path).out.splitlines()]
    assert Counter(row["verdict"] for row in rows) == {"CRtC": 8, "RtS": 1, None: 1}
    [france] = [row for row in rows if row["verdict"] == "RtS"]
    assert (france["level"], france["lures"]) == ("4b", ["Paris"]) and "×" in france["calculation"]


def test_nothing_else_imports_inspect():
    code = "import sys, semdec_tui.api, semdec_tui.cli.run; sys.exit('inspect_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
