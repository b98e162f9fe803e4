// Receives live updates from the event stream, or by polling while there is none or it is silent. Every stream and
// every poll starts with the whole state, so either one catches up.
import { current, outdated } from "./outdated.js";
import { $, on, writing } from "./page.js";
import { claimStream, mayStream, onStreamsChanged, releaseStream } from "./stream_slots.js";

// Milliseconds. The server pings every ten seconds. Some proxies buffer a stream, so that nothing ever arrives.
const FIRST_SILENCE = 3000;
const SILENCE = 15000;
const RECONNECT = 3000;
const POLL = 2000;
const POLL_TIMEOUT = 8000;
const STATES = { live: "live", polling: "slow updates", lost: "disconnected" };

const { layout, edition } = $("#live").dataset;
// A page that the viewer may not see yet waits to be told that it has opened.
const waiting = layout === "closed";
const address = waiting ? "live/?wait" : "live/";

let receive, source, streamTimer, pollTimer, poller;
// The hash of the last poll's parts, so that the server need not send them again.
let digest = "";

function show(state) {
  if ($("#live").dataset.state === state) return;
  $("#live").textContent = STATES[state];
  $("#live").dataset.state = state;
}

// Returns whether the parts fit the page's layout. If not, polling goes on: unsaved input may delay the reload, and the
// mismatch may pass meanwhile.
function take(parts, first) {
  const fits = (parts.layout ?? layout) === layout && (parts.edition ?? edition) === edition;
  if (fits) {
    current();
    receive(parts, first);
  } else {
    outdated("changed");
  }
  return fits;
}

function stopPolling() {
  clearTimeout(pollTimer);
  poller?.abort();
  poller = null;
}

function pollIn(delay) {
  stopPolling();
  pollTimer = setTimeout(poll, delay);
}

async function poll() {
  const mine = (poller = new AbortController());
  pollTimer = setTimeout(() => mine.abort(), POLL_TIMEOUT);
  const url = `${address}${waiting ? "&" : "?"}poll=${digest}`;
  const reply = await fetch(url, { redirect: "manual", signal: mine.signal }).catch(() => null);
  const news = reply?.status === 200 && (await reply.json().catch(() => null));
  if (poller !== mine) return;
  pollIn(POLL);
  if (reply?.status === 204) return show("polling");
  show(news ? "polling" : "lost");
  digest = news && !writing() && take(news.parts, true) ? news.digest : "";
  if (reply?.type === "opaqueredirect") outdated("signedOut");
  else if (reply?.status === 404 && !waiting) outdated("closed");
}

// A poll that overlapped a write may be older than that write's reply, so it is discarded.
on("answered", () => {
  digest = "";
  if (poller) pollIn(0);
});

function closeStream() {
  clearTimeout(streamTimer);
  source?.close();
  source = null;
  releaseStream();
}

function streamFailed() {
  closeStream();
  // An EventSource does not say why it failed, and a poll does.
  if (!["polling", "lost"].includes($("#live").dataset.state)) pollIn(0);
  streamTimer = setTimeout(openStream, RECONNECT);
}

function heard() {
  stopPolling();
  digest = "";
  show("live");
  clearTimeout(streamTimer);
  streamTimer = setTimeout(streamFailed, SILENCE);
  claimStream();
}

function openStream() {
  if (!mayStream()) return streamFailed();
  clearTimeout(streamTimer);
  claimStream();
  let first = true;
  source = new EventSource(address);
  streamTimer = setTimeout(streamFailed, SILENCE);
  source.addEventListener("ping", heard);
  source.addEventListener("error", streamFailed);
  source.addEventListener("parts", ({ data }) => {
    heard();
    if (!take(JSON.parse(data), first)) streamFailed();
    first = false;
  });
}

function stop() {
  closeStream();
  stopPolling();
}

let wantedWhileHidden = () => false;
export const keepFollowingWhile = (test) => (wantedWhileHidden = test);

function start() {
  stop();
  // Browsers allow six connections to a host, so a hidden tab keeps no stream unless it must sound an alert.
  if (document.hidden && !wantedWhileHidden()) return;
  pollIn(FIRST_SILENCE);
  openStream();
}

// `handler` is called with the parts by id, and whether they are the whole page.
export function follow(handler) {
  receive = handler;
  on("visibilitychange", start);
  addEventListener("online", start);
  addEventListener("offline", streamFailed);
  addEventListener("pagehide", stop);
  addEventListener("pageshow", ({ persisted }) => persisted && start());
  onStreamsChanged(() => source && !mayStream() && streamFailed());
  start();
}
