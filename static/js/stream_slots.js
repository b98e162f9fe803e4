// Browsers allow six connections to a host, and six streams would leave none for other requests. So tabs tell each
// other about their streams, and only the most recently used keep one.
import { on } from "./page.js";

const MOST_STREAMS = 4;
// A tab renews its claim at every ping. After this many milliseconds without one, it is assumed to have crashed.
const CLAIM_TIMEOUT = 30000;

const channel = window.BroadcastChannel && new BroadcastChannel("streams");
const id = Math.random();
// The other pages that have a stream: { usedAt, heardAt } by id.
const others = new Map();
// The id breaks ties.
let usedAt = Date.now() + id;
let streaming = false;
let changed = () => {};

const tell = () => channel?.postMessage({ id, usedAt, streaming });

export function mayStream() {
  const later = [...others.values()].filter((other) => other.usedAt > usedAt && Date.now() - other.heardAt < CLAIM_TIMEOUT);
  return later.length < MOST_STREAMS;
}

export function claimStream() {
  streaming = true;
  tell();
}

export function releaseStream() {
  if (!streaming) return;
  streaming = false;
  tell();
}

export const onStreamsChanged = (handler) => (changed = handler);

channel?.addEventListener("message", ({ data }) => {
  if (data.streaming) others.set(data.id, { usedAt: data.usedAt, heardAt: Date.now() });
  else others.delete(data.id);
  changed();
});

for (const type of ["pointerdown", "keydown", "visibilitychange"]) on(type, () => (usedAt = Date.now() + id), true);
