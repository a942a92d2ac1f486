"""No success is claimed, and no traceback shown, when the system refuses."""

import resource
import tracemalloc
from pathlib import Path

import pytest

from semdec_tui.store.imports import file as imports
from semdec_tui.store.sessions.decode import read_session
from tests.factories import make_trial, save_session


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))


def test_a_run_finishes_when_nobody_reads_its_messages(spawn, server):
    process = spawn("run", "--model", server.model(), "--yes", "--out", "s.toml")
    process.stderr.close()
    assert process.wait(60) == 0 and len(read_session(Path("s.toml")).trials) == 25
    process.stderr = None


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_an_export_that_does_not_fit_says_so(spawn, monkeypatch, unbuffered, format):
    monkeypatch.setenv("PYTHONUNBUFFERED", unbuffered)
    with Path("out").open("w") as out:
        process = spawn("export", "deceived", "--format", format, stdout=out, preexec_fn=small_disk)
    assert process.stderr.read() == "semdec-tui: cannot write the output: File too large\n"
    assert process.wait() == 2


def test_a_refused_report_leaves_the_earlier_one(spawn, tmp_path):
    Path("r.md").write_text("earlier")
    process = spawn("report", "deceived", "--out", "r.md", "--force", preexec_fn=small_disk)
    assert "File too large" in process.communicate()[1] and process.returncode == 2
    assert Path("r.md").read_text() == "earlier" and not list(tmp_path.glob(".*"))


@pytest.mark.parametrize("command", ["export", "report", "replay", "regrade", "grade"])
def test_a_name_that_is_too_long_is_one_line(cli, command):
    code, _, err = cli(command, "x" * 300)
    assert (code, err.count("\n")) == (2, 1) and "too long" in err


def test_a_huge_number_in_a_preset_is_named(cli):
    Path("p.toml").write_text(f'[[stimulus]]\nsentence = "a b c d"\nlevel = 0x{"f" * 5000}')
    assert "too large" in cli("prompt", "--preset", "p.toml").err


def test_too_many_rows_are_refused_before_any_is_read(cli, monkeypatch):
    monkeypatch.setattr(imports, "read_row", lambda *_: pytest.fail("a row was read"))
    Path("r.jsonl").write_text("{}\n" * 200_001)
    assert "over the limit of 200,000 rows" in cli("grade", "r.jsonl").err


def test_an_export_holds_one_trial_at_a_time(cli, tmp_path, monkeypatch):
    path = save_session(tmp_path / "s.toml", [make_trial(response="x" * 9000) for _ in range(100)])
    monkeypatch.setattr("semdec_tui.cli.export.write", lambda _: None)
    tracemalloc.start()
    assert "100 trials" in cli("export", path, "--format", "csv").err
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < path.stat().st_size / 2
