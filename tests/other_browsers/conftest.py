"""Firefox and WebKit, through WebDriver. WebKit needs a display:

xvfb-run --auto-servernum python3 manage.py test -n 0 tests/other_browsers
"""

import os
import shutil

import pytest
from selenium import webdriver

from tests.other_browsers.window import Window


def _program(*names):
    for name in names:
        if found := shutil.which(name):
            return found
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {names[0]} on PATH")


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    # The server is at 127.0.0.1, and Firefox's own services have no business in a test.
    options.set_preference("network.dns.disabled", True)
    options.set_preference("network.proxy.type", 0)
    # Given the driver's path, Selenium does not try to download one.
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


def _webkit():
    # With no graphics card, compositing only costs time.
    environment = {**os.environ, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService(_program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(scope="session", params=[_firefox, _webkit], ids=["firefox", "webkit"])
def driver(request):
    with request.param() as driver:
        yield driver


@pytest.fixture
def window(driver, server):
    yield Window(driver, server.demo().start())
    driver.get("about:blank")
