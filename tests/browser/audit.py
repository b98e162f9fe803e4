"""WCAG 2.1 AA by axe, on a phone and a laptop, light and dark."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.conftest import LAPTOP, PHONE

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
# A scheme changes nothing but colours, so two looks cover both widths and both schemes.
LOOKS = [(PHONE, "dark"), (LAPTOP, "light")]

# Contrast is most of axe's work, so it is checked for one of each set of texts that look alike.
VIOLATIONS = """async (runOnly) => {
    const behind = (element) => {
        if (!element) return "";
        const { backgroundColor, backgroundImage, opacity, position } = getComputedStyle(element);
        const own = [backgroundColor, backgroundImage, opacity, position, element.matches(":disabled, [inert]")].join();
        return (own === "rgba(0, 0, 0, 0),none,1,static,false" ? "" : own) + behind(element.parentElement);
    };
    const hasText = (node) => node.nodeType === Node.TEXT_NODE && /[\\p{L}\\p{N}]{2}/u.test(node.data);
    const looks = new Map();
    unpainted.disabled = true;
    for (const element of document.body.querySelectorAll("*")) {
        const shows = element.matches("input, select, textarea") || [...element.childNodes].some(hasText);
        if (!shows || !element.checkVisibility({ visibilityProperty: true })) continue;
        const { color, fontSize, fontWeight } = getComputedStyle(element);
        const look = [element.tagName, element.type, color, fontSize, fontWeight, behind(element)].join();
        if (!looks.has(look)) looks.set(look, element);
    }
    looks.forEach((element) => element.toggleAttribute("data-contrast", true));
    axe.configure({ rules: [{ id: "color-contrast", selector: "[data-contrast]" }] });
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"] });
    looks.forEach((element) => element.removeAttribute("data-contrast"));
    unpainted.disabled = false;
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
