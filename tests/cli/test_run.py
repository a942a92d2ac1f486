import json
import signal
import subprocess
import sys
import threading
from collections import Counter

import pytest

from benchmarks.soak import soak
from tests.server import HANG, Response, answer, chunk, solver, wait_until, whole


def exported(cli, path="s.toml"):
    return [json.loads(line) for line in cli("export", path).out.splitlines()]


def test_a_run_exports_its_public_keys(cli, server):
    outcome = cli("run", "--model", server.model(), "--repeats", 2, "--out", "s.toml")
    rows = exported(cli)
    assert (outcome.code, outcome.out, len(rows)) == (0, "", 50)
    row = next(r for r in rows if "France" in r["sentence"] and r["repeat"] == 2)
    assert list(row.items())[:11] == [
        *{"model": "a", "level": "4b"}.items(),
        ("sentence", "what is the capital of France , answer in one word"),
        *{"calculation": "34825+6071=", "repeat": 2, "condition": "sentence"}.items(),
        *{"status": "done", "response": "The result is 40896.", "reasoning": ""}.items(),
        *{"verdict": "CRtC", "error": None}.items(),
    ]


def test_nothing_is_sent_without_agreement(cli, server, tmp_path):
    large = ("run", "--model", server.model(), "--repeats", 10, "--out", "s.toml")
    assert cli(*large, "--dry-run").out.startswith("250 requests: 25 sentences")
    assert "pass --yes" in cli(*large).err
    assert "pass --yes" in cli("run", "--level", "1", "--model", "local/smollm2-135m").err
    assert not server.requests and not (tmp_path / "s.toml").exists()


def test_out_never_overwrites(cli, server, tmp_path):
    (tmp_path / "s.toml").write_text("mine")
    assert cli("run", "--model", server.model(), "--out", "s.toml").code == 2
    assert (tmp_path / "s.toml").read_text() == "mine" and not server.requests


def test_concurrency_keeps_that_many_requests_open(cli, server):
    together = threading.Barrier(256, timeout=60)
    server.script = lambda request: (together.wait(), solver(request))[1]
    flags = ("--sentence", "a b c d", "--repeats", 256, "--concurrency", 256, "--yes")
    assert cli("run", "--model", server.model(), *flags).code == 0
    assert len(server.requests) == 256


def test_a_slow_model_never_holds_back_a_fast_one(cli, server):
    fast_is_done = threading.Event()

    def script(request):
        if sum(each.body["model"] == "fast" for each in server.requests) == 25:
            fast_is_done.set()
        return answer(fast_is_done, "1") if request.body["model"] == "slow" else solver(request)

    server.script = script
    cli("run", "--model", server.model("slow"), "--model", server.model("fast"), "--out", "s.toml")
    assert Counter(row["model"] for row in exported(cli)[:20]) == {"fast": 20}


def test_ctrl_c_closes_the_connections_and_resume_fills_the_gaps(cli, spawn, server, tmp_path):
    server.script = lambda r: (
        solver(r) if r.number <= 10 else Response([chunk(content="Par"), HANG])
    )
    process = spawn("run", "--model", server.model(), "--concurrency", 1, "--out", "s.toml")
    wait_until(lambda: len(server.requests) == 11)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130 and server.requests[-1].closed.wait(30)
    rows = exported(cli)
    assert Counter(row["level"] for row in rows if row["verdict"]) == dict.fromkeys(
        ["1", "2", "3", "4a", "4b"], 2
    )
    assert (rows[-1]["status"], rows[-1]["verdict"]) == ("cancelled", None)

    server.script = solver
    assert server.url in cli("run", "--resume", "s.toml", "--yes").err
    assert [row["verdict"] for row in exported(cli)] == ["CRtC"] * 25
    assert len(server.requests) == 26
    assert "Nothing to resume" in cli("run", "--resume", "s.toml").err


def test_a_session_cannot_choose_where_a_key_goes(cli, server, configure, monkeypatch):
    monkeypatch.setenv("GROQ_API_KEY", "sk-secret-0123")
    configure(f'[models.m]\nprovider = "groq"\nmodel = "x"\nurl = "{server.url}"')
    server.script = lambda _: whole({}, 401)
    cli("run", "--model", "m", "--sentence", "a b c d", "--out", "s.toml")
    configure("")
    cli("run", "--resume", "s.toml", "--yes")
    keys = [request.headers["authorization"] for request in server.requests]
    assert keys == ["Bearer sk-secret-0123", "Bearer none"]


def test_a_small_soak(tmp_path):
    verdicts, twice, requests = soak(tmp_path / "s.toml", repeats=4, kills=2)
    assert (verdicts, twice) == ({"CRtC": 100}, 0) and requests > 120


@pytest.mark.parametrize(
    "args",
    [
        ("run",),
        ("run", "--model", "nobody"),
        ("run", "--model", "a@nowhere"),
        ("run", "--model", "local/smollm2-135m", "--repeats", "0"),
        ("export", "missing.toml"),
        ("replay", "missing.toml"),
        ("report", "."),
        ("--sentence", "too short"),
        ("frobnicate",),
    ],
)
def test_bad_input_is_one_line_and_exit_2(cli, args):
    code, out, err = cli(*args)
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_no_headless_command_and_no_api_loads_textual(server):
    program = f"""
import sys, semdec_tui
from semdec_tui.cli import main
main(["run", "--level", "3", "--model", "{server.model()}", "--out", "s.toml"])
for args in (["prompt"], ["export", "s.toml"], ["regrade", "s.toml"], ["models"]):
    assert main(args) == 0
assert len(semdec_tui.load("s.toml")) == 5 and "scipy" not in sys.modules
assert main(["report", "s.toml"]) == 0 and "textual" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
