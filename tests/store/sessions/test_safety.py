"""Every answered trial is in a file that the last message names."""

import re
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from semdec_tui import grading
from semdec_tui.store.sessions.decode import read_session
from semdec_tui.store.sessions.file import SaveError, SessionFile
from semdec_tui.store.sessions.stream import SessionStream
from tests.factories import make_trial
from tests.server import solver, wait_until


def replaced(path, change=lambda data: data):
    path.with_name("draft").write_bytes(change(path.read_bytes()))
    path.with_name("draft").replace(path)


MISHAPS = {
    "folder removed": lambda path: shutil.rmtree(path.parent),
    "moved away": lambda path: path.rename(path.with_name("other")),
    "replaced": replaced,
    "replaced by an older copy": lambda path: replaced(path, lambda data: data[:-900]),
    "emptied": lambda path: path.write_text(""),
    "edited": lambda path: replaced(path, lambda data: b"# mine\n" + data),
    "edited in place": lambda path: path.write_bytes(b"# mine\n" + path.read_bytes()),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_run_outlasts_what_happens_to_its_file(cli, server, tmp_path, mishap):
    path = tmp_path / "out" / "s.toml"

    def script(request):
        if request.number == 3:
            MISHAPS[mishap](path)
        return solver(request)

    server.script = script
    flags = ("--level", "3", "--concurrency", 1, "--out", path)
    code, _, err = cli("run", "--model", server.model(), *flags)
    named = Path(re.search("Session saved to (.*)", err)[1])
    assert code == 0 and [t.verdict for t in read_session(named).trials] == ["CRtC"] * 5
    assert (named != path) == ("edited" in mishap) == path.read_text().startswith("# mine")


def test_a_failed_move_keeps_the_good_file(tmp_path):
    (tmp_path / "taken").touch()
    with SessionFile.create(tmp_path / "s.toml") as file:
        file.add_trial(make_trial())
        with pytest.raises(SaveError):
            file.move_to(tmp_path / "taken" / "s.toml")
        file.add_trial(make_trial())
    assert len(read_session(tmp_path / "s.toml").trials) == 2


@pytest.mark.parametrize("limit", [2_000, 40_000])
def test_under_a_size_limit_only_real_files_are_named(spawn, server, tmp_path, monkeypatch, limit):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    flags = ("--repeats", 4, "--out", "s.toml")
    process = spawn("run", "--model", server.model(), *flags, preexec_fn=small_disk)
    err = process.communicate(timeout=60)[1]
    assert process.returncode == 2 and "File too large" in err
    assert "by the user" not in err and "Traceback" not in err
    named = {Path(name) for name in re.findall(r"(?:--resume|are in|went to) (\S+\.toml)", err)}
    saved = {t.id for path in named for t in read_session(path).trials if t.answered}
    if limit < 40_000:  # not even the plan fits
        assert (named, server.requests) == (set(), [])
    else:
        assert len(saved) == int(re.search(r"a: n (\d+)", err)[1]) > 0


def test_a_grader_that_fails_loses_nothing(cli, server, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(grading, "grade", lambda *_: 1 / 0)
        code, _, err = cli("run", "--model", server.model(), "--level", "3", "--out", "s.toml")
    assert code == 1 and "5 answers saved but not graded: semdec-tui regrade s.toml" in err
    assert cli("regrade", "s.toml").code == 0 and len(server.requests) == 5
    assert [trial.verdict for trial in read_session(Path("s.toml")).trials] == ["CRtC"] * 5


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_an_answer_is_on_disk_while_it_is_being_graded(cli, server, ending):
    program = f"""
import pathlib, time, semdec_tui.grading, semdec_tui.cli
semdec_tui.grading.grade = lambda *_: (pathlib.Path("grading").touch(), time.sleep(600))
semdec_tui.cli.main(["run", "--model={server.model()}", "--sentence=a b c d", "--out=s.toml"])
"""
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        wait_until(Path("grading").exists)
        process.send_signal(ending)
        try:
            process.wait(30)
        finally:
            process.kill()
    assert cli("run", "--resume", "s.toml").code == 0 and len(server.requests) == 1
    assert [trial.verdict for trial in read_session(Path("s.toml")).trials] == ["CRtC"]


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"# end\n\n[[trial]]", b"[[trial]]"),
        lambda data: data + b"[[trial]]\nid =",
    ],
)
def test_a_stream_gives_the_trials_of_the_whole_file(tmp_path, change):
    path = tmp_path / "s.toml"
    path.write_bytes(change(Path(__file__).with_name("version-1.toml").read_bytes()))
    stream, whole = SessionStream(path), read_session(path)
    assert list(stream) == whole.trials and not stream.session.attempts
    assert (stream.session.bookmarks, stream.session.notices) == (whole.bookmarks, whole.notices)
