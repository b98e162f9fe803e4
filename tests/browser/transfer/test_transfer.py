import pytest
from playwright.sync_api import expect

from combat.transfer.limits import MAX_SHEET_BYTES
from tests.browser.audit import audit
from tests.transfer.test_reading import EXAMPLES


def preview(page, file):
    page.get_by_label("Spreadsheet").set_input_files(file)
    page.get_by_role("button", name="Preview").click()


def csv(data):
    return {"name": "roster.csv", "mimeType": "text/csv", "buffer": data}


@pytest.mark.long
def test_choices_in_the_preview_outlast_a_reload_and_back_asks_nothing(server, window):
    server.demo().start()
    page = window("gm")
    page.goto("/c/demo/transfer/")
    preview(page, csv(b"Name,STR,Tracking\nAda,9,3\nBob,8,1\nCy,7,2"))
    page.get_by_label("Row 3").uncheck()
    page.get_by_label("Keep the column “Tracking” as a skill").click()
    expect(page.get_by_text("Tracking 3")).to_be_visible()
    page.get_by_role("button", name="Import 2 rows").click()
    expect(page.get_by_text("2 added")).to_be_visible()
    page.go_back()
    page.get_by_label("Row 3").check()
    page.get_by_role("button", name="Import 1 row").click()
    expect(page.get_by_text("1 added, 0 updated, 2 unchanged")).to_be_visible()


@pytest.mark.long
def test_a_gm_imports_a_roster_then_moves_the_campaign(server, window):
    server.demo().start()
    page = window("gm")
    page.goto("/c/demo/")
    page.get_by_role("link", name="Import & export").click()
    audit(page)

    preview(page, csv(b"x" * (MAX_SHEET_BYTES + 1)))
    expect(page.get_by_label("Spreadsheet")).to_have_js_property(
        "validationMessage", "The file is larger than the limit of 5 MB."
    )
    preview(page, EXAMPLES / "characters-bad.csv")
    expect(page.get_by_text("“strong” is not a number.")).to_be_visible()
    audit(page)
    page.get_by_role("link", name="Import & export").click()

    more = b"Vasquez;13;12;1;6;80;average\r\nOkafor;9\r\n" + b"W" * 80 + b";9;9;9;9;;poor\r\n"
    preview(page, csv((EXAMPLES / "characters-spreadsheet.csv").read_bytes() + more))
    expect(page.get_by_text("1 to update")).to_be_visible()
    audit(page)
    page.get_by_role("button", name="Import 5 rows").click()
    expect(page.get_by_role("link", name="José Núñez")).to_be_visible()

    page.get_by_role("link", name="Import & export").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the archive").click()
    page.get_by_role("link", name="Import one as a new campaign").click()
    page.get_by_label("Campaign archive").set_input_files(EXAMPLES / "expected.json")
    page.get_by_role("button", name="Import campaign").click()
    expect(page.get_by_text("This is not a Knockdown campaign archive")).to_be_visible()
    audit(page)
    page.get_by_label("Campaign archive").set_input_files(download.value.path())
    page.get_by_role("button", name="Import campaign").click()
    page.wait_for_url("/c/demo-2/")
    expect(page.get_by_role("link", name="José Núñez")).to_be_visible()
    for path in ("/", "/c/demo/armoury/"):
        page.goto(path)
        audit(page)
