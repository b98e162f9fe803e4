// Keeps tokens readable at any zoom: none is too small, none covers another, and a name shows where it has room.
import { centre, named } from "./hexes.js";
import { $, $$ } from "./page.js";

// A token is drawn with this radius in SVG units, and never shown at fewer pixels.
const RADIUS = 14;
const NAME_HEIGHT = 14;
const LETTER_WIDTH = 6.5;
const PUSHES = 20;

let spots = [];
let radius = RADIUS;

function pushApart() {
  const gap = 2.3 * radius;
  for (let pass = 0, crowded = true; crowded && pass < PUSHES; pass++) {
    crowded = false;
    spots.forEach((one, index) => {
      for (const other of spots.slice(0, index)) {
        const [dx, dy] = [one.x - other.x || 0.01, one.y - other.y];
        const push = (gap / Math.sqrt(dx * dx + dy * dy) - 1) / 2;
        if (push < 0.01) continue;
        crowded = true;
        one.x += dx * push;
        one.y += dy * push;
        other.x -= dx * push;
        other.y -= dy * push;
      }
    });
  }
}

// Boxes are a centre, half a width and half a height.
const overlap = (a, b) => Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;

function placeNames(scale) {
  const taken = spots.map(({ x, y }) => ({ x, y, across: radius, down: radius }));
  const rank = ({ token }) => Number(token.matches(".up, [data-mine]"));
  for (const { token, home, x, y } of [...spots].sort((a, b) => rank(b) - rank(a))) {
    const caption = $(".caption", token);
    const across = (caption.textContent.length * LETTER_WIDTH * scale) / 2;
    const down = (NAME_HEIGHT * scale) / 2;
    const [below, above] = [1, -1].map((way) => ({ x, y: y + way * (radius * 1.25 + down), across, down }));
    const sides = [1, -1].map((way) => ({ x: x + way * (radius * 1.5 + across), y, across, down }));
    // The name must not hide the point that shows a figure facing south.
    const places = token.dataset.facing === "3" ? [above, ...sides] : [below, above, ...sides];
    const box = places.find((place) => !taken.some((other) => overlap(place, other)));
    caption.style.display = box ? "" : "none";
    if (!box) continue;
    taken.push(box);
    caption.setAttribute("transform", `translate(${box.x - home[0]} ${box.y - home[1]}) scale(${scale})`);
  }
}

// `scale` is SVG units to a pixel.
export function arrangeTokens(scale) {
  const growth = Math.max(1, scale);
  radius = RADIUS * growth;
  spots = $$("#map-tokens .token").map((token) => {
    const home = centre(named(token.dataset.hex));
    return { token, home, x: home[0], y: home[1] };
  });
  pushApart();
  for (const { token, home, x, y } of spots) {
    const shift = `${x - home[0]} ${y - home[1]}`;
    $(".marker", token).setAttribute("transform", `translate(${shift}) scale(${growth})`);
    $(".pin", token).setAttribute("d", `M0 0L${shift}`);
  }
  placeNames(scale);
}

// The token drawn at a point, which may be larger than its hex, or beside it.
export function tokenUnder([x, y]) {
  return spots.find((spot) => Math.hypot(spot.x - x, spot.y - y) <= radius)?.token;
}
