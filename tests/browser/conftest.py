import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import Visitor

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}
# Painting is an eighth of Chromium's work. A transparent page is laid out and clicked as any other.
UNPAINTED = """{
    window.unpainted = new CSSStyleSheet();
    unpainted.replaceSync("@media screen { html { opacity: 0 } }");
    document.adoptedStyleSheets = [unpainted];
}"""

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def chromium(chromium_path):
    # Not for the whole session: Playwright's event loop would make the ORM refuse to run in other tests.
    with sync_playwright() as playwright:
        # No page lives long enough to repay the slower of the optimising compilers.
        browser = playwright.chromium.launch(executable_path=chromium_path, args=["--js-flags=--no-turbofan"])
        yield browser
        browser.close()


@pytest.fixture
def window(chromium, server):
    """Opens a blank page, signed in if given a user name. A script error or a CSP violation fails the test.

    Pass `routed` if the test adds a route to a page that has already loaded. Chromium is slow to begin intercepting,
    so the next request could slip past. With `routed` it intercepts from the start, which costs time.
    """
    contexts, errors = [], []

    def open_window(user=None, viewport=LAPTOP, routed=False, **options):
        contexts.append(chromium.new_context(base_url=server.url, viewport=viewport, **options))
        contexts[-1].add_init_script(UNPAINTED)
        if routed:
            contexts[-1].route("/no-such-request", lambda route: route.abort())
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        if user:
            cookies = Visitor(server).sign_in(user).cookies.items()
            page.context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in cookies])
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert errors == []
