"""One short walk through each page in Firefox, and in WebKit, which most phones run."""

import shutil

import pytest

from semdec_tui.reports.build import build_report
from semdec_tui.reports.formats.page import render
from semdec_tui.reports.share import page_of
from tests.browser import drivers
from tests.browser.sessions import HOSTILE, hard_session
from tests.browser.test_report_page import CLIPPED, UNFOLD
from tests.browser.test_shared_page import STEP, WALK

pytestmark = pytest.mark.xdist_group("browser")

SHOWN = """[...document.querySelectorAll("article")].filter((each) => each.offsetParent).length"""


@pytest.fixture(scope="module", params=["Firefox", "WebKit"])
def other(request, tmp_path_factory):
    if request.param == "Firefox":
        if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
            pytest.skip("Firefox is not installed: on Debian, it is the package firefox-esr")
        started = drivers.firefox(program, tmp_path_factory.mktemp("firefox"))
    else:
        if not all(programs := [shutil.which("WebKitWebDriver"), shutil.which("Xvfb")]):
            pytest.skip("WebKit is not installed: on Debian, it needs webkit2gtk-driver and xvfb")
        started = drivers.webkit(*programs)
    with started as browser:
        browser.send("SetWindowRect", {"width": 390, "height": 800})  # or as narrow as it goes
        yield browser


def visit(browser, html, path):
    path.write_text(html, encoding="utf-8")
    browser.open(path.as_uri())
    assert browser.value("document.title") == HOSTILE and browser.value("innerWidth") < 720


def test_the_shared_page_is_told_by_keys_and_its_answers_stream(other, tmp_path):
    visit(other, page_of([hard_session()]), tmp_path / "talk.html")
    step = f'document.querySelector("{STEP}")'
    for key in ("c", "ArrowDown", "Enter", " ", "ArrowRight", "ArrowRight"):
        other.press(key)
    assert other.value(f"{step}.id") == "1-answers"
    other.wait_for(f'{step}.innerText.includes("Answering")')
    other.value('location.hash = "start"')
    other.wait_for(f'{step}.id === "start"')
    assert other.value(f"({WALK})()") == []


def test_the_report_fits_and_opens_filters_and_closes_its_responses(other, tmp_path):
    visit(other, render(build_report([hard_session()])), tmp_path / "report.html")
    other.value(UNFOLD)
    assert other.value(f"({CLIPPED})()") == [] and other.value(SHOWN) == 0
    other.value("""document.querySelector("a[href='#all']").focus()""")
    other.press("Enter")
    other.wait_for(f"{SHOWN} === 9")
    other.value('document.querySelectorAll("[id^=only-]").forEach((each) => each.click())')
    assert other.value(SHOWN) == 5
    assert other.value('document.querySelector("#all h2").innerText') == "5 of 9 responses"
    other.press("Escape")
    other.wait_for(f'{SHOWN} === 0 && document.activeElement.hash === "#all"')
