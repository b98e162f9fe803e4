"""WCAG 2.1 AA by axe, on a phone and a laptop, light and dark."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.conftest import LAPTOP, PHONE

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
# A scheme changes nothing but colours, so each width needs the other rules only once.
COLOURS = ["color-contrast", "link-in-text-block"]
LOOKS = [(PHONE, "light", WCAG), (PHONE, "dark", COLOURS), (LAPTOP, "dark", COLOURS), (LAPTOP, "light", WCAG)]

VIOLATIONS = """async (runOnly) => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
OVERFLOW = "[document.documentElement, ...document.querySelectorAll('dialog')].map(e => e.scrollWidth - e.clientWidth)"


def resize(page, viewport):
    page.set_viewport_size(viewport)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def faults(page, rules):
    found = page.evaluate(VIOLATIONS, rules)
    if max(page.evaluate(OVERFLOW)) > 0:
        found.append("it scrolls sideways")
    return found


def audit(page):
    """No violation and no sideways scrolling. The page is left light, and at the size that it had."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    size = page.viewport_size
    for viewport, scheme, rules in LOOKS:
        page.emulate_media(color_scheme=scheme)
        if viewport != page.viewport_size:
            resize(page, viewport)
        found = faults(page, rules)
        assert not found, f"{page.url}, {viewport['width']} wide, {scheme}: {found}"
    if size != page.viewport_size:
        resize(page, size)
