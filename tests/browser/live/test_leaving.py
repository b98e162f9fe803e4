"""A form's own write makes its page out of date. Loading that page again must not overtake the form's reply."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import FIGHT, opened

# Playwright sees nothing of a page that is on its way out, so the page tells another tab of each reply that it gets.
TELL_OF_REPLIES = """
const replies = new BroadcastChannel("replies");
new PerformanceObserver((list) => list.getEntries().forEach(({ name }) => replies.postMessage(name)))
    .observe({ type: "resource" });
"""
SHOW_REPLIES = """(part) => {
    window.replies = new BroadcastChannel("replies");
    replies.onmessage = ({ data }) => data.includes(part) && document.body.append(document.createElement("hr"));
}"""


def delay_reply(page, action, asking, times):
    """The write is made at once. Its reply waits until the page has asked the server for news so many times."""
    witness = page.context.new_page()
    witness.goto("/healthz")

    def hold(route):
        reply = route.fetch(max_redirects=0)
        witness.evaluate(SHOW_REPLIES, asking)
        expect(witness.locator("hr").nth(times - 1)).to_be_attached()
        route.fulfill(response=reply)

    page.route(action, hold, times=1)


@pytest.mark.long
def test_a_slow_form_leads_where_it_should_from_a_running_forecast_and_from_a_live_page(server, window):
    server.demo().start()
    gm = window("gm", routed=True)
    gm.add_init_script(TELL_OF_REPLIES)
    gm.goto(f"{FIGHT}forecast/")
    # One answer may be older than the write, the next brings the news, and the last shows that the page has stayed.
    delay_reply(gm, "**/apply/", "figures/", times=3)
    gm.get_by_role("button", name="Apply 1 × Guard").click()
    expect(gm).to_have_url(re.compile(r"/forecast/\?kind=Guard&party=skirmish$"))
    expect(gm.get_by_role("status")).to_contain_text("now has 1 × Guard")

    opened(gm)
    delay_reply(gm, "**/logout/", "?poll", times=2)
    gm.locator(".menu summary", has_text="gm").click()
    gm.get_by_role("button", name="Sign out").click()
    expect(gm).to_have_url("/accounts/login/")


@pytest.mark.long
def test_a_running_forecast_starts_again_when_another_page_changes_the_fight(server, window):
    server.demo().start()
    looking, changing = window("gm"), window("gm")
    looking.goto(f"{FIGHT}forecast/")
    expect(looking.locator(".present")).to_contain_text("3 × Guard")
    changing.goto(f"{FIGHT}forecast/")
    changing.get_by_role("button", name="Apply 1 × Guard").click()
    expect(looking.locator(".present")).to_contain_text("1 × Guard")
