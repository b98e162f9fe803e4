"""A form's own write makes its page out of date. Loading that page again must not overtake the form's reply."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import FIGHT, opened


def delay_reply(page, action, milliseconds):
    """The write is made at once. Its reply comes late enough for the page to have heard of it."""

    def hold(route):
        reply = route.fetch(max_redirects=0)
        page.wait_for_timeout(milliseconds)
        route.fulfill(response=reply)

    page.route(action, hold, times=1)


@pytest.mark.long
def test_a_slow_form_leads_where_it_should_from_a_running_forecast_and_from_a_live_page(server, window):
    server.demo().start()
    gm = window("gm")
    gm.goto(f"{FIGHT}forecast/")
    delay_reply(gm, "**/apply/", 2000)
    gm.get_by_role("button", name="Apply 1 × Guard").click()
    expect(gm).to_have_url(re.compile(r"/forecast/\?kind=Guard$"))
    expect(gm.get_by_role("status")).to_contain_text("now has 1 × Guard")

    opened(gm)
    delay_reply(gm, "**/logout/", 5000)
    gm.locator(".menu summary").click()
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
