"""One Chromium for all the tests of the web pages, which it opens as local files."""

import os
import shutil

import pytest

_QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
SIZES = {"laptop": (1280, 800), "phone": (390, 720)}


@pytest.fixture(scope="package")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("the web pages are tested in Chromium: install it, or set CHROMIUM to its path")
    from playwright.sync_api import sync_playwright

    # Playwright turns the sandbox off unless it is asked not to. As root, it has to be off.
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=_QUIET, chromium_sandbox=not is_root
        )


@pytest.fixture(scope="package")
def tab(browser):
    return browser.new_page(offline=True, reduced_motion="reduce")


@pytest.fixture
def visit(tab, tmp_path):
    """Open a page. The test fails if the page makes a request, or its script reports an error."""
    faults = []
    listeners = {
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
    }

    def open_page(html, size="laptop", address="", theme="light"):
        width, height = SIZES.get(size, size)
        tab.set_viewport_size({"width": width, "height": height})
        tab.emulate_media(color_scheme=theme)
        path = tmp_path / f"page-{len(list(tmp_path.glob('*.html')))}.html"
        path.write_text(html, encoding="utf-8")
        tab.goto(path.as_uri() + address)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults
