import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import PASSWORD

LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 390, "height": 844}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def chromium(chromium_path):
    # One module at a time: Playwright's event loop would make the ORM refuse to run in other tests.
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        yield browser
        browser.close()


@pytest.fixture
def window(chromium, server):
    """Opens a page, signed in if given a user name. A script error or a CSP violation fails the test."""
    contexts, errors = [], []

    def open_window(user=None, viewport=LAPTOP, **options):
        contexts.append(chromium.new_context(base_url=server.url, viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))
        if user:
            page.goto("/accounts/login/")
            page.get_by_label("User name").fill(user)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Sign in").click()
            page.wait_for_url("/")
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert errors == []
