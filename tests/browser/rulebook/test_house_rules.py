import pytest
from playwright.sync_api import expect

from tests.browser.audit import audit
from tests.server import PASSWORD


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    # What is typed before the next page's scripts have loaded is kept as no draft.
    page.wait_for_load_state()


def retype(page, label, text):
    page.get_by_label(label).select_text()
    page.keyboard.type(text)


@pytest.mark.long
def test_the_rulebook_pages_keep_what_is_typed_and_are_accessible_and_fit_a_phone(server, window):
    promote = "from campaign.models import User; User.objects.update(is_superuser=True)"
    server.demo().manage("shell", "-c", promote)
    server.start()
    page = window("gm")
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/c/demo/rulings/")
    audit(page)
    click(page, "House rules")
    page.wait_for_url("**/change/")
    book = page.url.removesuffix("change/")

    click(page, "Range bands", "link")
    page.get_by_label("Long: Name").fill("W" * 80)
    page.get_by_label("Long: Range ×").fill("3")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_label("Extreme: Range ×")).to_be_focused()
    with page.expect_navigation():
        click(page, "Save")
    page.get_by_label("Extreme: Range ×").fill("3")
    click(page, "Save")
    expect(page.get_by_role("alert").first).to_contain_text("overlap")
    audit(page)

    page.goto(book + "tables/range_bands/")
    with page.expect_navigation():
        click(page, "Discard it")
    retype(page, "Close: Shift", "two")
    retype(page, "Close: Damage ×", "2,5")
    click(page, "Save")
    expect(page.get_by_role("alert").first).to_contain_text("“two” is not a number")
    expect(page.get_by_label("Close: Shift")).to_have_value("two")
    retype(page, "Close: Shift", "2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Damage × 2 → 2.5, Shift 3 → 2")

    page.goto(book + "tables/body-human/")
    retype(page, "Leg: Called", "−4")
    retype(page, "Foot: From", "8")
    page.get_by_label("Remove Leg").check()
    click(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Leg removed: From 8, To 9, Wound Light; Foot: From 10 → 8")
    page.go_back()
    click(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Nothing was changed")

    page.goto(book + "tables/fire_modifiers/")
    click(page, "Add a modifier")
    page.keyboard.type("Дым")
    page.keyboard.press("Tab")
    page.keyboard.type("-2")
    page.context.clear_cookies(name="sessionid")
    click(page, "Save")
    page.get_by_label("User name").fill("gm")
    page.get_by_label("Password").fill(PASSWORD)
    click(page, "Sign in")
    expect(page.get_by_label("New modifier: Name")).to_have_value("Дым")
    click(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Дым added: −2")

    page.goto(book + "history/")
    click(page, "Revert change 5", "link")
    click(page, "Revert")
    expect(page.get_by_role("status")).to_contain_text("Change 5 reverted")

    page.goto("/c/demo/settings/")
    page.get_by_label("Always a stray hit").check()
    click(page, "Save")
    expect(page.locator(".notice.success")).to_contain_text("Roll on the table → Always a stray hit")

    for path in (
        *(book + end for end in ("change/", "tables/wounds/", "history/", "reset/", "load/")),
        *(
            "/c/demo/settings/",
            "/c/demo/rules/",
            "/admin/",
            "/admin/combat/entry/",
            "/admin/campaign/user/",
            "/admin/campaign/user/add/",
        ),
    ):
        assert page.goto(path).ok
        audit(page)
