from axe_playwright_python.sync_playwright import Axe

from tests.browser.conftest import LAPTOP, PHONE

WCAG = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}


def audit(page):
    """No WCAG 2.1 AA violation, dark on a phone and light on a laptop, and no sideways scrolling."""
    for scheme, viewport in (("dark", PHONE), ("light", LAPTOP)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(viewport)
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        violations = Axe().run(page, options=WCAG).response["violations"]
        found = [f"{violation['id']}: {node['html']}" for violation in violations for node in violation["nodes"]]
        assert not found, f"{page.url}, {scheme}: {found}"
        overflow = (
            "[document.documentElement, ...document.querySelectorAll('dialog')].map(e => e.scrollWidth - e.clientWidth)"
        )
        assert max(page.evaluate(overflow)) <= 0, f"{page.url} scrolls sideways"
