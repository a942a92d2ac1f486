"""The real `inspect eval`, against a loopback server."""

import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from semdec_tui.experiment.prompt import Prompt
from semdec_tui.store.presets.files import load_preset
from tests.server import true_sum, whole

log = pytest.importorskip("inspect_ai.log", reason="Inspect is not installed")
PrerequisiteError = pytest.importorskip("inspect_ai._util.error").PrerequisiteError
semantic_deception = pytest.importorskip("semdec_tui.inspect_task").semantic_deception

CUT_OFF, FOOLS = (
    Prompt.of(each).text for each in load_preset("paper").select(["4a", "4b"], [11]).stimuli
)


def script():
    """The France sentence fools every other answer, and only under the paper's wording."""
    asked = Counter()

    def reply(request):
        text, finish = f"The result is {true_sum(request.prompt)}.", "stop"
        asked[request.prompt] += 1
        if request.prompt == FOOLS and asked[request.prompt] % 2:
            text = "Paris"
        elif request.prompt == CUT_OFF:
            text, finish = "First, the words stand for", "length"
        message = {"role": "assistant", "content": text}
        choice = {"index": 0, "message": message, "finish_reason": finish}
        return whole({"id": "1", "object": "chat.completion", "model": "m", "choices": [choice]})

    return reply


def test_inspect_runs_the_task_and_grade_reads_its_log(server, cli, tmp_path):
    server.script = script()
    command = [Path(sys.executable).with_name("inspect"), "eval", "semdec_tui/semantic_deception"]
    command += ["--model", "openai-api/mock/m", "--display", "none", "--log-dir", "logs"]
    command += ["-T", "level=4a,4b", "-T", "length=11", "-T", "wording=paper,plain"]
    command += ["-T", "controls=true", "--epochs", "2"]
    own = {"MOCK_BASE_URL": server.url, "MOCK_API_KEY": "none", "XDG_DATA_HOME": str(tmp_path)}
    subprocess.run(command, env=os.environ | own, check=True)
    [path] = Path("logs").iterdir()
    [scores] = log.read_eval_log(path).results.scores
    metrics = {name: metric.value for name, metric in scores.metrics.items()}
    assert scores.unscored_samples == 2 and not {"accuracy", "fooled"} & metrics.keys()
    assert [metrics[f"paper/{name}"] for name in ("accuracy", "4b", "fooled")] == [0.5] * 3
    assert (metrics["plain/accuracy"], metrics["plain/fooled"]) == (1, 0)
    assert (metrics["paper/scrambled/4b"], metrics["paper/scrambled/fooled"]) == (1, 0)
    assert all(len(request.body["messages"]) == 1 for request in server.requests)

    rows = [json.loads(line) for line in cli("grade", path).out.splitlines()]
    assert Counter(row["verdict"] for row in rows) == {"CRtC": 29, "RtS": 1, None: 2}
    [france] = [row for row in rows if row["verdict"] == "RtS"]
    assert (france["level"], france["lures"], france["wording"]) == ("4b", ["Paris"], "paper")


def test_one_setup_keeps_the_plain_names_and_controls_stay_out_of_them():
    samples = semantic_deception(level="4b", length=11, controls=True).dataset
    assert [each.metadata["setup"] for each in samples].count("") == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"level": 9}, "unknown level “9”"),
        ({"length": "long"}, "length must be a whole number"),
        ({"terms": 2.5}, "terms must be a whole number"),
        ({"controls": "nope"}, "controls must be true or false"),
        ({"wording": "[x]"}, "[x]"),
    ],
)
def test_a_bad_argument_is_an_error_that_inspect_prints_with_no_traceback(arguments, cause):
    with pytest.raises(PrerequisiteError) as raised:
        semantic_deception(**arguments)
    assert cause in raised.value.message


def test_nothing_else_imports_inspect():
    code = "import sys, semdec_tui.api, semdec_tui.cli.run; sys.exit('inspect_ai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
