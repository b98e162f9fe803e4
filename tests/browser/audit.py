"""WCAG 2.1 AA by axe, on a phone and a laptop, light and dark."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.conftest import LAPTOP, PHONE

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
# A scheme changes nothing but colours, so two looks cover both widths and both schemes.
LOOKS = [(PHONE, "dark"), (LAPTOP, "light")]

VIOLATIONS = """async (runOnly) => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
OVERFLOW = "[document.documentElement, ...document.querySelectorAll('dialog')].map(e => e.scrollWidth - e.clientWidth)"


def resize(page, viewport):
    page.set_viewport_size(viewport)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def faults(page):
    found = page.evaluate(VIOLATIONS, WCAG)
    if max(page.evaluate(OVERFLOW)) > 0:
        found.append("it scrolls sideways")
    return found


def audit(page):
    """No violation and no sideways scrolling. The page is left light, and at the size that it had."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    size = page.viewport_size
    for viewport, scheme in LOOKS:
        page.emulate_media(color_scheme=scheme)
        if viewport != page.viewport_size:
            resize(page, viewport)
        found = faults(page)
        assert not found, f"{page.url}, {viewport['width']} wide, {scheme}: {found}"
    if size != page.viewport_size:
        resize(page, size)
