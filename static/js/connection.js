// Keeps the page in touch with the server: by its event stream, or by polling while it has none or that is silent.
// Every stream and every poll starts from the whole state, so either one catches up.
import { current, outdated } from "./outdated.js";
import { $, on, writing } from "./page.js";
import { claimStream, mayStream, onStreamsChanged, releaseStream } from "./stream_slots.js";

// Milliseconds. The server pings every ten seconds, and some proxies hold a stream back whole.
const FIRST_SILENCE = 3000;
const SILENCE = 15000;
const RECONNECT = 3000;
const POLL = 2000;
const POLL_TIMEOUT = 8000;
const STATES = { live: "live", polling: "slow updates", lost: "disconnected" };

const { layout, edition } = $("#live").dataset;
// A page that is closed to the viewer waits to hear that it has opened.
const waiting = layout === "closed";
const address = waiting ? "live/?wait" : "live/";

let receive, source, streamTimer, pollTimer, poller;
// Of the parts that the last poll brought, so that the server need not send them again.
let digest = "";

function show(state) {
  if ($("#live").dataset.state === state) return;
  $("#live").textContent = STATES[state];
  $("#live").dataset.state = state;
}

// Returns whether the parts fit the page. If not, polling goes on, since the cause may pass while typing holds the page here.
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

// A poll that crossed a write may be older than that write's reply, so it is not used.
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

function start() {
  stop();
  // Browsers allow six connections to a host, so a hidden tab gives its own up.
  if (document.hidden) return;
  pollIn(FIRST_SILENCE);
  openStream();
}

// `handler` is given parts by their ids, and whether they are the whole page.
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
