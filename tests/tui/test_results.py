from pathlib import Path

import pytest

pytestmark = pytest.mark.anyio


async def test_the_papers_tables_are_a_click_away_and_a_count_opens_its_answers(launch, recording):
    async with launch("replay", recording, size=(200, 50)) as user:
        await user.press("f2")
        await user.sees("RESULTS", "Verdicts by level", "counts alone")
        assert "Findings" not in user.screen and "Fisher" not in user.screen
        await user.press("a")
        await user.sees("Findings", "Figures", "Fisher")
        await user.click_on("Counts")
        await user.sees("Table 4")
        link = user.app.screen.query_one("ReportView").link
        await user.press("enter")
        await user.sees("REVIEW", f"1 of {len(link.group.trials)}")
        await user.press("escape")
        await user.click_on("Figures")
        await user.sees("Figure 2")
        await user.press("t")
        await user.sees("the paper's test")
        await user.press("p")
        await user.sees("GPT-4o")


async def test_saving_a_page_replaces_no_file(launch, recording):
    Path("semdec-report.html").write_text("mine")
    async with launch("replay", recording, size=(80, 24)) as user:
        await user.press("f2")
        await user.sees("Save page")
        await user.press("s")
        await user.is_told("semdec-report-2.html")
    assert Path("semdec-report.html").read_text() == "mine"
    assert "odyssey" in Path("semdec-report-2.html").read_text()


async def test_an_empty_session_says_so(launch, models):
    async with launch(*models("a")) as user:
        await user.press("f2")
        await user.sees("There are no results yet")
        await user.press("tab", "t", "enter", "s", "escape")
        await user.sees("● LIVE")
