"""WCAG 2.1 AA by axe, on a phone and a laptop, light and dark."""

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.conftest import LAPTOP, PHONE

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
# A scheme changes nothing but colours, so two looks cover both widths and both schemes.
LOOKS = [(PHONE, "dark"), (LAPTOP, "light")]

# Contrast is most of axe's work, so it is checked for one of each set of texts that look alike, on whatever page.
# Where axe cannot tell, as over a picture, only that kind of element is settled, and another may yet be judged.
_settled = set()
VIOLATIONS = """async ([runOnly, settled]) => {
    const behind = (element) => {
        if (!element) return "";
        const { backgroundColor, backgroundImage, opacity, position } = getComputedStyle(element);
        const own = [backgroundColor, backgroundImage, opacity, position, element.matches(":disabled, [inert]")].join();
        return (own === "rgba(0, 0, 0, 0),none,1,static,false" ? "" : own) + behind(element.parentElement);
    };
    const hasText = (node) => node.nodeType === Node.TEXT_NODE && /[\\p{L}\\p{N}]{2}/u.test(node.data);
    const placed = (look, element) => `${look} ${element.classList}`;
    const looks = new Map();
    unpainted.disabled = true;
    for (const element of document.body.querySelectorAll("*")) {
        const shows = element.matches("input, select, textarea") || [...element.childNodes].some(hasText);
        if (!shows || !element.checkVisibility({ visibilityProperty: true })) continue;
        const { color, fontSize, fontWeight } = getComputedStyle(element);
        const look = [element.tagName, element.type, color, fontSize, fontWeight, behind(element)].join();
        if (settled.includes(look) || settled.includes(placed(look, element))) continue;
        if (!looks.has(look)) looks.set(look, element);
    }
    looks.forEach((element, look) => (element.dataset.contrast = look));
    axe.configure({ rules: [{ id: "color-contrast", selector: "[data-contrast]" }] });
    const { violations, passes, incomplete } = await axe.run({ runOnly, elementRef: true, selectors: false });
    const among = (rules) => rules.filter(({ id }) => id === "color-contrast").flatMap(({ nodes }) => nodes);
    const judged = [
        ...among(passes).map(({ element }) => element.dataset.contrast),
        ...among(incomplete).map(({ element }) => placed(element.dataset.contrast, element)),
    ];
    looks.forEach((element) => element.removeAttribute("data-contrast"));
    unpainted.disabled = false;
    return [violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)), judged];
}"""
OVERFLOW = "[document.documentElement, ...document.querySelectorAll('dialog')].map(e => e.scrollWidth - e.clientWidth)"


def resize(page, viewport):
    page.set_viewport_size(viewport)
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def faults(page):
    found, judged = page.evaluate(VIOLATIONS, [WCAG, list(_settled)])
    _settled.update(judged)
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
