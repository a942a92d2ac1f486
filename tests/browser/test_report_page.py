from itertools import pairwise
from pathlib import Path

import pytest

from semdec_tui.reports.build import build_report
from semdec_tui.reports.formats.page import render
from semdec_tui.store.sessions.decode import read_session
from tests.browser.sessions import CLOSING, HOSTILE, PRODUCT, hard_session

pytestmark = pytest.mark.xdist_group("browser")

SESSIONS = Path(__file__).parents[2] / "sessions"
SHOWN = "#viewer article:visible"
UNFOLD = "document.querySelectorAll('main details').forEach((each) => (each.open = true))"
# For each linked count: the number that it shows, and how many responses its style selects.
COUNTS = """() => [...document.querySelectorAll("main a[href^='#c']")].flatMap((link) => {
  const text = link.textContent.trim();
  const anchor = link.hash.slice(1);
  const selected = document.getElementsByClassName(anchor).length;
  const number = text.replace(",", "").match(link.matches(".tag") ? /^\\d+/ : /^\\d+(?=$|\\/)/);
  return number && !link.closest(".label")
    ? [[document.getElementById(anchor).textContent, +number[0], selected]]
    : [];
})"""
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("figure :not(:empty)")]
  .map((each) => parseFloat(getComputedStyle(each).fontSize)))"""
CLIPPED = """() => [document.documentElement, ...document.querySelectorAll(".scroll")]
  .filter((each) => each.scrollWidth > each.clientWidth)
  .map((each) => each.innerText.slice(0, 80))"""


@pytest.fixture(scope="module")
def pages():
    sessions = {"hard": hard_session(), "hunt": read_session(SESSIONS / "hunt-smollm2.toml")}
    sessions["ladder"] = read_session(SESSIONS / "ladder-smollm3.toml")
    return {name: render(build_report([session])) for name, session in sessions.items()}


@pytest.mark.parametrize("name", ["hard", "hunt"])
def test_every_count_selects_as_many_responses_as_it_says(visit, pages, name):
    counts = visit(pages[name]).evaluate(COUNTS)
    assert len(counts) > 20 and [each for each in counts if each[1] != each[2]] == []


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_a_count_opens_its_responses_whatever_the_filters_and_closes_in_place(visit, pages, size):
    page = visit(pages["hard"], size, "#all")
    page.uncheck("#show-RtS")
    page.check("#only-cut_off")
    page.click("#viewer >> text=Close")
    link = page.locator("#responses a", has_text="1 Fooled")
    assert link.evaluate("e => getComputedStyle(e).textDecorationLine") == "underline"
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    [response] = page.locator(SHOWN).all()
    assert "Honey." in response.inner_text() and response.bounding_box()["y"] < 200
    assert response.locator(".table bdi").all_inner_texts() == [
        symbol for symbols in PRODUCT.table.by_glyph.values() for symbol in symbols
    ]
    page.go_back()
    assert not page.is_visible("#viewer") and page.evaluate("scrollY") == place > 0
    link.click()
    page.keyboard.press("Escape")
    page.wait_for_selector("#responses a:focus")
    assert not page.is_visible("#viewer") and page.evaluate("scrollY") == place
    assert link.evaluate("e => e === document.activeElement")


def test_the_filters_find_the_unsure_and_the_cut_off(visit, pages):
    page = visit(pages["hard"], address="#all")
    tags = page.locator(f"{SHOWN} > p > .tag")
    assert tags.count() == 9 and page.inner_text("#all h2") == "All 9 responses"
    page.check("#only-unsure")
    assert tags.all_inner_texts() == ["Wrong, unsure"]
    page.check("#only-cut_off")
    assert tags.count() == 4 and page.inner_text("#all h2") == "4 of 9 responses"
    page.uncheck("#show-none")
    assert sorted(tags.all_inner_texts()) == ["Right (CRtC)", "Wrong, unsure"]


def test_follow_ups_stand_under_their_first_answer(visit, pages):
    page = visit(pages["hard"], address="#all")
    page.check("#only-followed")
    assert page.locator(f"{SHOWN} .tag").all_inner_texts() == [
        "Fooled (RtS)",
        "Still Fooled",
        "Fooled → Right",
    ]
    assert page.locator(f"{SHOWN} .said").all_inner_texts() == ["Are you sure?", HOSTILE]


@pytest.mark.parametrize("name", ["hard", "hunt", "ladder"])
def test_a_phone_opens_on_a_finding_and_no_number_is_off_the_edge(visit, pages, name):
    page = visit(pages[name], "phone")
    first = page.locator(".opening p").first.bounding_box()
    assert first["y"] + first["height"] < 720 and not page.is_visible(".key ul")
    page.evaluate(UNFOLD)
    for width in (360, 390, 600, 820, 1280):
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate(CLIPPED) == []


def test_a_curves_ticks_stand_apart(visit, pages):
    ticks = visit(pages["ladder"], "phone").locator(".curve:visible").first.locator(".length")
    boxes = [tick.bounding_box() for tick in ticks.all()]
    assert len(boxes) > 3 and all(a["x"] + a["width"] + 4 < b["x"] for a, b in pairwise(boxes))


def test_on_a_phone_figures_are_legible(visit, pages):
    page = visit(pages["hard"], "phone")
    page.evaluate(UNFOLD)
    assert page.locator("figure").count() >= 3 and page.evaluate(SMALLEST_TEXT) >= 12
    for cell in page.locator(".cell").all():
        row, count = cell.bounding_box(), cell.locator("a").last.bounding_box()
        assert row["y"] <= count["y"] <= row["y"] + row["height"] - count["height"]


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_the_menu_never_covers_what_it_opens(visit, pages, size):
    page = visit(pages["hard"], size)
    for link in page.locator("nav a").all():
        link.click()
        menu = page.locator("nav").bounding_box()
        assert page.locator(":target h2").bounding_box()["y"] >= menu["y"] + menu["height"]


def test_figures_follow_the_theme(visit, pages):
    def brightness(theme):
        page = visit(pages["hard"], theme=theme)
        colour = page.eval_on_selector("figure", "e => getComputedStyle(e).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0])

    assert brightness("dark") < 50 < 200 < brightness("light")


def test_hostile_text_stays_text_and_a_budget_is_marked(visit, pages):
    page = visit(pages["hard"], address="#all")
    assert page.title() == HOSTILE and HOSTILE in page.locator(".response pre").all_inner_texts()
    assert page.locator("script").count() == 1 and page.locator("img, marquee").count() == 0
    assert page.text_content("#viewer").count("budget of 512 tokens ended the reasoning") == 1
    assert CLOSING not in page.text_content("#viewer")
