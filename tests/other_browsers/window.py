"""Finds things as a person does, by their words, and waits for pages that redraw themselves."""

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.server import PASSWORD

LAPTOP = (1366, 768)
PHONE = (390, 844)

_IDLE = "return document.readyState === 'complete' && !document.querySelector('body.writing, .htmx-request')"
# An exact name wins over one that goes on, as "Next N" does with its key.
_NAMED = """
const [selector, name] = arguments;
const shown = [...document.querySelectorAll(selector)].filter((element) => element.getClientRects().length);
const names = (element) => [element.getAttribute("aria-label"), element.innerText, element.labels?.[0]?.innerText];
const named = (fits) => shown.find((element) => names(element).some((text) => text && fits(text.trim())));
return named((text) => text === name) ?? named((text) => text.startsWith(name));
"""


class Window:
    def __init__(self, driver, server):
        self.driver, self.server = driver, server

    def until(self, condition, what):
        return WebDriverWait(self.driver, 30, 0.1).until(lambda _: condition(), f"waiting for {what}")

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def resize(self, width, height):
        """Sizes the page rather than the window. A desktop browser may refuse to be as narrow as a phone."""
        frame_width, frame_height = self.script("return [outerWidth - innerWidth, outerHeight - innerHeight]")
        self.driver.set_window_size(width + frame_width, height + frame_height)

    def open(self, path):
        self.driver.get(self.server.url + path)

    def sign_in(self, name, size):
        self.open("/accounts/login/")
        self.resize(*size)
        self.field("User name").send_keys(name)
        self.field("Password").send_keys(PASSWORD)
        self.press("Sign in")
        self.until(lambda: self.driver.current_url == f"{self.server.url}/", "the list of campaigns")

    def find(self, selector):
        return self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector), selector)

    def field(self, label):
        return self.until(lambda: self.script(_NAMED, "input, textarea, select", label), f"the field {label}")

    def settled(self):
        """Waits until the page is idle: every press, and every other request of htmx, has had its answer."""
        self.until(lambda: self.script(_IDLE), "the page to be idle")

    def press(self, name):
        self.settled()
        buttons = "button:enabled, [role=button], summary"
        self.until(lambda: self.script(_NAMED, buttons, name), f"the button {name}").click()

    def text(self, selector="body"):
        return self.script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def shows(self, words, selector="body"):
        self.until(lambda: words in " ".join(self.text(selector).split()), f"“{words}” in {selector}")

    def is_live(self):
        self.until(lambda: self.text("#live").strip() == "live", "the stream")

    def box(self, selector):
        return self.script("return arguments[0].getBoundingClientRect().toJSON()", self.find(selector))
