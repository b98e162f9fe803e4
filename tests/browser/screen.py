"""Steps that the browser tests share."""

from contextlib import contextmanager

from playwright.sync_api import expect

FIGHT = "/c/demo/encounters/1/"
# Not by its button, which a form for a jammed or empty weapon does not have.
MY_DICE_OFF = """() => {
    delete localStorage.gmTypesDice;
    document.body.classList.remove("real-dice");
    document.querySelector("#my-dice")?.setAttribute("aria-pressed", false);
    document.activeElement.blur();
}"""


def opened(page, path=FIGHT):
    page.goto(path)
    expect(page.locator("#live")).to_have_text("live")
    return page


def settled(page):
    """Waits until the page is idle: every press, and every other request of htmx, has had its answer."""
    expect(page.locator("body.writing, .htmx-request")).to_have_count(0)


@contextmanager
def held(page, path):
    """The next request to this path waits until the block ends. Then the page settles. It must be `routed`."""
    waiting, holding = [], True
    page.route(f"**/{path}", lambda route: waiting.append(route) if holding else route.continue_(), times=1)
    with page.expect_request(f"**/{path}"):
        yield
    holding = False
    for route in waiting:
        route.continue_()
    settled(page)


def keys(page, typed):
    """Presses them all within one task of the page, so that no reply can come between them. Then the page settles."""
    press = "(key) => document.body.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))"
    page.evaluate(f"(typed) => [...typed].forEach({press})", typed)
    settled(page)


def rolls(page):
    return page.locator("#log .entry.roll")


def newest(page):
    return page.locator("#log .entry").first


def up(page):
    return page.locator("#tracker [aria-current] .name")


def choose(page, kind):
    tab = page.get_by_role("button", name=kind, exact=True)
    tab.click()
    expect(tab).to_have_attribute("aria-pressed", "true")


def type_dice(page, **faces):
    """As one handful, in the order given, with My dice on for this roll alone. `collision=[93, 56]` gives two dice."""
    handful = [face for given in faces.values() for face in (given if isinstance(given, list) else [given])]
    settled(page)
    page.locator("#my-dice").click()
    expect(page.locator("#handful")).to_be_focused()
    page.keyboard.type(" ".join(map(str, handful)) + "\n")
    settled(page)
    expect(page.locator(".dice.entering")).to_have_count(0)
    page.evaluate(MY_DICE_OFF)


def unfold(page, summary):
    """Opens a fold of the dialog."""
    page.locator("#dialog summary", has_text=summary).click()


def gm_note(page):
    """The Say or roll box, set to take GM notes."""
    page.get_by_label("Who reads it").select_option(label="GM note")
    return page.get_by_label("Say or roll")


def token(page, label):
    return page.locator(f'.token[data-label="{label}"]')


def spot(page, column, row):
    """Where a hex's centre is on the screen."""
    return page.evaluate(
        """([x, y]) => {
            const point = new DOMPoint(x, y).matrixTransform(document.querySelector("#map-ground svg").getScreenCTM());
            return [point.x, point.y];
        }""",
        [20 + 30 * column, 34.641 * (row + (1 + column % 2) / 2)],
    )


def drag(page, start, end):
    settled(page)
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end), steps=4)
    page.mouse.up()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def with_my_die(phone, face, verb):
    phone.get_by_label("My dice").check()
    phone.locator("#p-handful").fill(face)
    button(phone, verb).tap()
