import re
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

import semdec_tui
from semdec_tui import paths
from semdec_tui.experiment.stimulus import LEVELS
from semdec_tui.store.presets.files import SHIPPED
from semdec_tui.store.sessions.decode import read_session

ROOT = Path(__file__).parents[1]


def test_the_wheel_carries_what_ships_and_nothing_of_the_users(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    names = zipfile.ZipFile(wheel).namelist()
    wanted = [f"presets/{name}.toml" for name in SHIPPED]
    wanted += [f"sessions/{path.name}" for path in paths.shipped_recordings()]
    assert sorted(
        n.removeprefix("semdec_tui/shipped/") for n in names if n.endswith(".toml")
    ) == sorted(wanted)
    assert {Path(name).suffix for name in names} >= {".tcss", ".html", ".css", ".typed"}


def test_each_recording_is_a_whole_run_of_embedded_models():
    sessions = {path.stem: read_session(path) for path in paths.shipped_recordings()}
    assert len(sessions) == 11
    for session in sessions.values():
        assert session.kind == "run" and not session.notices
        assert len(session.trials) == sum(len(plan.slots) for plan in session.plans)
        assert {model.provider for model in session.models.values()} == {"local"}
    seen = {(trial.stimulus.condition, trial.verdict) for trial in sessions["deceived"].trials}
    assert ("sentence", "RtS") in seen and "nonsense" in dict(seen)
    assert len(sessions["probe-smollm3"].probes) == 40


def test_the_thinking_recording_has_reasoned_answers_and_few_that_are_cut_off():
    trials = read_session(paths.locate(Path("thinking-smollm3"))).trials
    assert sum(bool(trial.reasoning) and trial.status == "done" for trial in trials) >= 30
    assert 20 * sum(trial.status == "cut_off" for trial in trials) < len(trials)


def test_the_readme_has_the_row_that_the_ladder_recording_gives():
    [found] = semdec_tui.report("ladder-smollm3")["ladders"]
    row = "{nonsense_length:.1f} | {sentence_length:.1f} | {ratio:.2f} [{low:.2f}, {high:.2f}]"
    assert row.format(**found) in (ROOT / "README.md").read_text("utf-8")


def test_the_results_have_the_counts_that_the_recording_of_the_papers_stimuli_gives():
    session = read_session(paths.locate(Path("paper-smollm3")))
    results = (ROOT / "docs" / "results.md").read_text("utf-8")
    for wording in ("paper", "plain"):
        own = [t for t in session.trials if t.slot.prompt.wording == wording and t.verdict]
        levels = [[t.verdict for t in own if t.stimulus.level == level] for level in LEVELS]
        right = " | ".join(f"{each.count('CRtC')} of {len(each)}" for each in levels if each)
        fooled = " | ".join(str(each.count("RtS")) for each in levels if each)
        assert f"| `{wording}`, Right | {right} |" in results
        assert f"| `{wording}`, Fooled | {fooled} |" in results
    for trial in session.trials:
        assert trial.verdict not in ("CRtC", "RtS") or len(session.follow_ups_to(trial.id)) == 2
    assert {label.reviewer for t in session.replies for label in t.labels} == {
        "model-labelled, blind"
    }


def test_every_link_in_the_docs_leads_to_a_file():
    pages = [ROOT / "README.md", ROOT / "sessions" / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / target
        for page in pages
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert links and [link for link in links if not link.exists()] == []
