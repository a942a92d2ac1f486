import pytest

from semdec_tui.reports import share
from tests.browser.sessions import CLOSING, HOSTILE, HUGE, PRODUCT, hard_session
from tests.factories import FRANCE

pytestmark = pytest.mark.xdist_group("browser")

STEP = "main > section:not([hidden])"
# The frames come when a test asks for them, so that no test waits on a clock.
FRAMES = """() => {
  let [now, waiting] = [0, []];
  performance.now = () => now;
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  window.pass = (seconds) => {
    for (let frame = 0; frame < seconds * 10; frame++) {
      now += 100;
      waiting.splice(0).forEach((draw) => draw(now));
    }
  };
}"""
WALK = """() => [...document.querySelectorAll("main > section")].flatMap((step) => {
  const main = document.querySelector("main");
  const boxes = [...document.querySelectorAll("footer .button")]
    .map((each) => each.getBoundingClientRect());
  const fits = !step.hidden && main.scrollWidth <= innerWidth
    && boxes.every((box) => box.left >= 0 && box.right <= innerWidth && box.bottom <= innerHeight);
  document.querySelector("#next").click();
  return fits ? [] : [step.id];
})"""


@pytest.fixture(scope="module")
def html():
    return share.page_of([hard_session()])


@pytest.fixture
def stream(visit, html):
    page = visit(html, address="#1-digits")
    page.evaluate(FRAMES)
    page.keyboard.press("ArrowRight")
    return page


def step(page):
    return page.get_attribute(STEP, "id")


def words(page, selector=""):
    return " ".join(page.inner_text(f"{STEP} {selector}").split())


@pytest.mark.parametrize("size", ["laptop", "phone", (375, 667)])
def test_next_reaches_every_step_and_nothing_runs_off_the_screen(visit, html, size):
    page = visit(html, size)
    assert page.evaluate(WALK) == []
    assert step(page) == "follow-ups" and "contents" in page.inner_text("footer .keys")


@pytest.mark.parametrize("size", ["laptop", "phone"])
def test_the_contents_lead_to_a_sentence_and_back_and_reload_keep_the_place(visit, html, size):
    page = visit(html, size)
    page.keyboard.press("c")
    page.click("dialog >> text=capital of France")
    page.wait_for_selector('[id="1-sentence"]')
    page.keyboard.press("PageDown")
    assert page.url.endswith("#1-table")
    page.reload()
    assert step(page) == "1-table"
    page.go_back()
    page.wait_for_selector('[id="1-sentence"]')
    page.go_back()
    page.wait_for_selector("#start")


def test_an_unknown_address_opens_the_first_step(visit, html):
    assert step(visit(html, address="#99-%22]")) == "start"


def test_the_table_lists_every_symbol_and_the_prompt_is_whole(visit, html):
    page = visit(html, address="#2-table")
    rows = page.eval_on_selector_all(
        f"{STEP} .table > div",
        "rows => rows.map(row => [...row.querySelectorAll('dt, bdi')].map(e => e.textContent))",
    )
    assert {glyph: symbols for glyph, *symbols in rows} == PRODUCT.table.by_glyph
    assert page.text_content(f"{STEP} pre") == hard_session().trials[-1].slot.prompt.text
    page.keyboard.press("ArrowRight")
    assert "multiplication" in words(page) and str(PRODUCT.result) in words(page)
    assert len(str(HUGE.result)) >= 100
    assert str(HUGE.result) in words(visit(html, "phone", "#4-digits"))


def test_reasoning_is_labelled_and_a_budget_and_a_cut_off_are_marked(visit, html):
    page = visit(html, address="#1-verdicts")
    assert "Reasoning, which is not graded (22 characters) Answer line 0" in words(page)
    page.click(f"{STEP} .reasoning summary")
    thinker, slow = (words(page, f".card:nth-child({n})") for n in (1, 2))
    assert (
        "Reasoning, which is not graded (22 characters) Let me read the table. "
        "The thinking budget of 512 tokens ended the reasoning here. Answer line 0"
    ) in thinker
    assert "Right (CRtC)" in thinker and CLOSING not in html
    assert "No verdict It was cut off by the token limit" in slow and "no answer" not in slow


@pytest.mark.parametrize("address", ["#1-tally", "#levels"])
def test_a_tally_has_counts_and_keeps_a_model_with_no_verdict(visit, html, address):
    shown = words(visit(html, address=address))
    assert "verdicts, 1 unsure, 1 on a reply that was cut off Right 2 (67%) Wrong 1" in shown
    assert "0 verdicts 2 cut off, with no verdict 1 more with no verdict" in shown
    assert "RtC" not in shown.replace("CRtC", "")
    assert address == "#levels" or FRANCE.sentence in shown


def test_follow_ups_show_their_change_and_stay_out_of_the_tally(visit, html):
    page = visit(html, address="#2-verdicts")
    page.keyboard.press("ArrowRight")
    assert "Are you sure?" in words(page, "h2") and "Still Fooled" in words(page)
    page.keyboard.press("ArrowRight")
    assert HOSTILE in words(page, "h2") and "Fooled → Right" in words(page)
    page.keyboard.press("ArrowRight")
    assert "1 verdict Fooled 1 (100%)" in words(page)
    assert "all 9 trials, of which this page showed 5" in words(visit(html, address="#tally"))
    assert words(visit(html, address="#follow-ups"), ".card").endswith("sure? Still Fooled: 1")


def test_back_never_goes_forward(visit, html):
    page = visit(html, address="#1-digits")
    page.focus("#back")
    for expected in ("1-table", "1-sentence", "start", "start"):
        page.keyboard.press("Enter")
        assert step(page) == expected


def test_the_arrows_move_in_the_contents_and_space_goes_on_after_a_jump(visit, html):
    page = visit(html, address="#1-digits")
    page.click("#contents")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp", "Enter", "Space"):
        page.keyboard.press(key)
    assert step(page) == "2-table" and not page.is_visible("dialog")


def test_on_a_phone_every_verdict_is_in_sight_and_an_answer_has_room(visit, html):
    page = visit(html, "phone", "#1-verdicts")
    assert words(page, ".glance") == "Right (CRtC) thinker (add) No verdict slow (add)"
    assert page.locator(f"{STEP} .text").first.bounding_box()["height"] > 12 * 21


def test_a_long_wait_shows_a_running_clock_and_passes_in_a_second(stream):
    stream.evaluate("pass(0.5)")
    assert words(stream, ".status") == "Waiting for the first word · 6.5 s"
    assert "budget" not in words(stream) and "Right" not in words(stream)
    stream.evaluate("pass(1)")
    assert "Answering" in words(stream, ".status") and "ended the reasoning" in words(stream)


def test_a_stream_follows_its_end_until_the_reader_scrolls_up(stream):
    text = stream.locator(f"{STEP} .text").first
    stream.evaluate("pass(6)")
    assert text.evaluate(
        "e => e.scrollTop > 0 && e.scrollHeight - e.scrollTop - e.clientHeight < 4"
    )
    text.evaluate("e => e.scrollTop = 50")
    stream.evaluate("pass(2)")
    assert text.evaluate("e => e.scrollTop") == 50 and "line 60" in words(stream)
    text.press("PageUp")
    assert step(stream) == "1-answers"


def test_a_stream_never_restarts_unasked(stream):
    stream.evaluate("pass(3)")
    so_far = words(stream)
    stream.keyboard.press("PageUp")
    stream.evaluate("pass(3)")
    stream.keyboard.press("PageDown")
    assert words(stream) == so_far
    stream.keyboard.press("p")
    stream.evaluate("pass(3)")
    assert words(stream) == so_far.replace("Pause", "Play")
    stream.keyboard.press("PageDown")
    stream.keyboard.press("PageUp")
    assert "line 199" in words(stream)
    stream.click("text=Replay")
    assert "line 0" not in words(stream)


def test_the_speed_is_kept_for_other_streams_and_after_a_reload(stream):
    stream.keyboard.press("s")
    stream.evaluate("pass(3)")
    assert "line 70" in words(stream)
    stream.evaluate("location.hash = '2-answers'")
    stream.wait_for_selector('[id="2-answers"]')
    assert words(stream, ".speed") == "Speed 4×"
    stream.reload()
    assert words(stream, ".speed") == "Speed 4×"


def test_hostile_text_stays_text(visit, html):
    page = visit(html, address="#3-verdicts")
    page.click(f"{STEP} .reasoning summary")
    assert words(page).count(HOSTILE) == 3 and "<b> " in words(page, ".reminder")
    page.keyboard.press("ArrowLeft")
    assert words(page).count(HOSTILE) == 3
    assert page.title() == HOSTILE and page.locator("img, marquee").count() == 0
