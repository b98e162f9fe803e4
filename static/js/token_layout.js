// Keeps tokens readable at any zoom: none is too small, none covers another, and a name shows where it has room.
import { centre, DOWN, named } from "./hexes.js";
import { $, $$ } from "./page.js";

// A token is drawn with this radius in SVG units, and shown at no fewer pixels unless it is in a crowd.
const RADIUS = 14;
// Tokens keep this many radii apart. One with CROWD others that near may shrink to SMALLEST, so that it is pushed less
// far from its hex.
const GAP = 2.3;
const CROWD = 2;
const SMALLEST = 0.7;
const NAME_HEIGHT = 14;
const LETTER_WIDTH = 6.5;
const PUSHES = 20;
// Riders sit around their vehicle's rim, at RIDER times a token's size. The vehicle grows by LADEN to stay visible.
const RIDER = 0.68;
const LADEN = 1.2;
// A large figure's initials and badges grow no more than this.
const LARGEST = 1.4;

let spots = [];
let seats = [];

function pushApart() {
  // A token at its true size stays where it is.
  const loose = spots.filter((spot) => !spot.sized);
  for (let pass = 0, crowded = true; crowded && pass < PUSHES; pass++) {
    crowded = false;
    loose.forEach((one, index) => {
      for (const other of loose.slice(0, index)) {
        const [dx, dy] = [one.x - other.x || 0.01, one.y - other.y];
        const gap = (GAP * (one.room + other.room)) / 2;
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

const nameSize = (text, scale) => ({ across: ((text.textContent.length || 2) * LETTER_WIDTH * scale) / 2, down: (NAME_HEIGHT * scale) / 2 });

function isInView({ x, across }) {
  const view = $("#map-view .layer").viewBox.baseVal;
  return x - across >= view.x && x + across <= view.x + view.width;
}

function placeNames(scale) {
  const taken = spots.map(({ x, y, room }) => ({ x, y, across: room, down: room }));
  for (const name of $$("#map-marks text")) {
    const [x, y] = ["x", "y"].map((axis) => +name.getAttribute(axis));
    taken.push({ x, y, ...nameSize(name, scale) });
  }
  for (const sign of $$("#map-ground .signs > *")) {
    const { e: x, f: y } = sign.transform.baseVal.getItem(0).matrix;
    taken.push({ x, y, ...nameSize(sign, scale) });
  }
  for (const { token, x, y, room } of spots) {
    const lines = token.querySelectorAll(".condition").length;
    if (lines) taken.push({ x, y: y - room * (1.35 + 0.38 * lines), across: room * 1.7, down: room * 0.38 * lines });
  }
  const rank = ({ token }) => Number(token.matches(".up, [data-mine]"));
  for (const { token, home, x, y, room, crowded } of [...spots].sort((a, b) => rank(b) - rank(a))) {
    const caption = $(".caption", token);
    const { across, down } = nameSize(caption, scale);
    const [below, above] = [1, -1].map((way) => ({ x, y: y + way * (room * 1.25 + down), across, down }));
    const sides = [1, -1].map((way) => ({ x: x + way * (room * 1.5 + across), y, across, down }));
    // The name must not hide the pointer of a figure that faces south.
    const places = token.dataset.facing === "3" ? [above, ...sides] : [below, above, ...sides];
    // "T7" says all that "Thug 7" would, and a crowd's names would hide the ground around it.
    const isNeeded = !crowded || rank({ token }) || !/ (\d+|[A-Z]{1,2})$/.test(token.dataset.label);
    const free = isNeeded ? places.filter((place) => !taken.some((other) => overlap(place, other))) : [];
    const box = free.find(isInView) ?? free[0];
    caption.style.display = box ? "" : "none";
    if (!box) continue;
    taken.push(box);
    caption.setAttribute("transform", `translate(${box.x - home[0]} ${box.y - home[1]}) scale(${scale})`);
  }
}

// How far from a vehicle's centre its riders sit, in tokens' radii, so that they do not cover one another.
const seatRing = (riders) => Math.max(1.7, (riders * RIDER * 1.1) / Math.PI);

function seatsOn({ riders, home, x, y }, radius) {
  const [ring, step] = [seatRing(riders.length) * radius, (2 * Math.PI) / Math.max(4, riders.length)];
  return riders.map((token, seat) => {
    const angle = Math.PI / 4 + seat * step;
    return { token, home, x: x + ring * Math.cos(angle), y: y + ring * Math.sin(angle), radius: radius * RIDER };
  });
}

function linkHolds(growth) {
  const spotOf = (label) => [...spots, ...seats].find(({ token }) => token.dataset.label === label);
  for (const hold of $$("#map-tokens .hold")) {
    const [from, to] = [hold.dataset.holder, hold.dataset.held].map(spotOf);
    const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
    hold.setAttribute("transform", `translate(${(from.x + to.x) / 2} ${(from.y + to.y) / 2}) rotate(${degrees}) scale(${0.8 * growth})`);
  }
}

// Zoomed far out, a large figure's hull is smaller than a token, and the usual one is drawn over it.
function atTrueSize(spot, usual) {
  const half = $(".hull", spot.token).dataset.width / 2;
  const sized = half >= usual;
  const radius = Math.min(half, LARGEST * usual);
  spot.token.classList.toggle("sized", sized);
  spot.token.style.setProperty("--fill", half / radius);
  return sized ? { ...spot, radius, room: Math.max(half * 0.9, spot.room), crowded: false, sized } : spot;
}

// `scale` is SVG units to a pixel.
export function arrangeTokens(scale) {
  const growth = Math.max(1, scale);
  const radius = RADIUS * growth;
  const aboard = $$("#map-tokens .rider");
  const tokens = $$("#map-tokens .token:not(.rider)");
  const homes = tokens.map((token) => centre(named(token.dataset.hex)));
  spots = tokens.map((token, index) => {
    const home = homes[index];
    const near = homes.filter((other) => other !== home).map(([x, y]) => Math.hypot(x - home[0], y - home[1]));
    const crowded = near.filter((gap) => gap < Math.max(GAP * radius, 1.1 * DOWN)).length >= CROWD;
    const fitting = Math.max(RADIUS, SMALLEST * radius, Math.min(...near) / GAP);
    const own = crowded && !token.matches(".up, [data-mine]") ? Math.min(radius, fitting) : radius;
    const riders = aboard.filter((rider) => rider.dataset.hex === token.dataset.hex);
    const room = riders.length ? radius * (seatRing(riders.length) + RIDER / 4) : own;
    const spot = { token, home, x: home[0], y: home[1], radius: riders.length ? LADEN * radius : own, room, riders, crowded };
    return $(".hull", token) ? atTrueSize(spot, radius) : spot;
  });
  pushApart();
  seats = spots.flatMap((spot) => seatsOn(spot, radius));
  for (const { token, home, x, y, radius } of [...spots, ...seats]) {
    const shift = `${x - home[0]} ${y - home[1]}`;
    $(".marker", token).setAttribute("transform", `translate(${shift}) scale(${radius / RADIUS})`);
    $(".pin", token).setAttribute("d", `M0 0L${shift}`);
  }
  placeNames(scale);
  linkHolds(growth);
  $("#map-view").style.setProperty("--scale", scale);
}

// The large figure whose `part` lies over a point: the hexes that it fills, or its hull.
export function largeUnder([x, y], part = ".footprint") {
  return spots.find(({ token, home }) => {
    const element = $(part, token);
    const fromMiddle = new DOMPoint(x - home[0], y - home[1]);
    const own = element && fromMiddle.matrixTransform(element.transform.baseVal.getItem(0).matrix.inverse());
    return own && ($(".piece", element) ?? element).isPointInFill(own);
  })?.token;
}

// For dragging a large figure by any part of it: gives where its middle is, from where the pointer is.
export function grip(token, from) {
  const home = centre(named(token.dataset.hex));
  return (to) => (token.matches(".sized") ? to.map((value, axis) => value + home[axis] - from[axis]) : to);
}

// The token drawn at a point, which may be larger than its hex, or beside it.
export function tokenUnder([x, y]) {
  return [...seats, ...spots].find((spot) => Math.hypot(spot.x - x, spot.y - y) <= spot.radius)?.token ?? largeUnder([x, y], ".hull");
}
