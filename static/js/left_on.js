// While Play NPCs is left on, every open page nudges the server, which plays a step when one is due.
// It does so whoever is up, or the nudges themselves would tell of an unseen figure.
import { $, csrfToken, writing } from "./page.js";

const PAUSE = 1000;
const TIMEOUT = 60000;

async function nudge() {
  if ($("[data-npcs-play]") && !writing()) {
    const request = { method: "POST", headers: { "X-CSRFToken": csrfToken() }, redirect: "manual", signal: AbortSignal.timeout?.(TIMEOUT) };
    // The stream brings the result, and says when the server cannot be reached.
    await fetch("play/nudge/", request).catch(() => {});
  }
  setTimeout(nudge, PAUSE);
}
setTimeout(nudge, PAUSE);
