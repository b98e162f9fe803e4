// The GM's screen: keeps the action panel up to date with the fight, without erasing the GM's input.
import "./chat.js";
import "./keys.js";
import "./left_on.js";
import "./live.js";
import "./map_edit.js";
import "./pointing.js";
import "./requests.js";
import "./roll_draft.js";
import { $, $$, afterPart, on, onPart, unfold } from "./page.js";
import { form, preview } from "./roll.js";
import { markTargets, pickTarget } from "./targets.js";

const panel = () => $("#action [data-version]");
const touched = () => $("#action [data-touched]");
let request;
on("htmx:beforeSwap", ({ detail }) => (request = detail.requestConfig));

onPart("action", ({ part, fragment }, veto) => {
  const fresh = $("[data-version]", fragment).dataset;
  if (request.elt.id === "version") {
    // A background refresh. The GM may have started typing while it was in flight.
    if (touched() && !request.path.includes("keep")) veto();
  } else if (request.verb === "post" && !request.path.endsWith("/roll/") && !part.contains(request.elt) && touched() && form()) {
    if (fresh.cast !== panel().dataset.cast) return;
    veto();
    panel().dataset.version = fresh.version;
    form().elements.revision.value = parseInt(fresh.version);
    preview();
  }
});

// Only a fresh form comes with its tactic's advice, which holds until the GM changes the form.
let advice;
onPart("odds", () => (advice = !touched() && $("#tactic")));
afterPart("odds", ({ part }) => {
  if (!advice || $("#tactic")) return;
  part.prepend(advice);
  htmx.process(advice);
});

// Keeps the scroll position of the set-up and the summary, which are long and are redrawn by every button in them.
let scrolled;
const longPanel = () => $("#action > [data-long]");
onPart("action", () => (scrolled = { [longPanel()?.dataset.long]: longPanel()?.scrollTop }));
afterPart("action", () => longPanel()?.scrollTo(0, scrolled[longPanel().dataset.long] ?? 0));

on("streamed", ({ detail }) => {
  const [now, then] = [$("#version").textContent, panel().dataset.version];
  // On reconnecting, refresh the odds: the GM may have edited the armoury in another tab, which changes no version.
  if (now === then) return detail.first && preview();
  if (!touched()) return htmx.ajax("GET", "form/", { source: "#version" });
  if (!form()) return;
  // After someone else's change the form keeps its old revision, so that Roll is refused as stale. After a change of
  // only the rule tables or the map, it is redrawn.
  const redraw = parseInt(now) === parseInt(then) && !document.activeElement.matches("#roll input:not([type])");
  if (redraw) htmx.ajax("GET", `form/?keep=1&${new URLSearchParams(new FormData(form()))}`, { source: "#version" });
  else preview();
});

// A class, since styling the panels by :has() would restyle them all on every change to the page.
const markMap = () => $(".screen").classList.toggle("mapped", Boolean($("#map-ground .floor")));
afterPart("map-ground", markMap);
markMap();

let filter;
onPart("log-filter", () => (filter = $("#log-figure").value));
afterPart("log-filter", () => ($("#log-figure").value = $(`#log-figure [value="${filter}"]`) ? filter : ""));

const FAULTS = "[aria-invalid=true], .error:not(:empty)";
const box = $("#dialog-box");
let pressedInDialog = false;
on("sending", ({ detail }) => (pressedInDialog = detail.values.has("dialog")));
afterPart("dialog", (detail) => {
  if (!detail.part.firstElementChild) return box.close();
  // A dialog that was closed while its request was in flight stays closed, unless the reply needs the GM's attention.
  if (!box.open && pressedInDialog && !$(`${FAULTS}, [data-asked]`, box)) return;
  if (box.open) unfold(detail);
  else box.showModal();
  for (const fault of $$(FAULTS, box)) fault.closest("details")?.setAttribute("open", "");
  $("[aria-invalid=true], [data-asked]", box)?.focus();
  // A faulty handful is put right, not typed again.
  const asked = $("[data-asked]", box);
  asked?.setSelectionRange(asked.matches(".handful") ? asked.value.length : 0, asked.value.length);
  asked?.closest(".throw")?.scrollIntoView({ block: "nearest" });
  if (!box.contains(document.activeElement)) $("[data-close]", box).focus();
});

let opener;
on("sending", ({ detail }) => detail.path.startsWith("dialog/") && (opener = detail.element.id));
box.addEventListener("close", () => {
  document.body.append($("#toast"));
  // The button that opened it may have been redrawn since.
  document.getElementById(opener)?.focus();
});

on("click", ({ target }) => {
  const name = target.closest("[data-target]");
  if (name) pickTarget(name.dataset.target);
  if (!target.closest("a, button, summary") && getSelection().isCollapsed) target.closest("#log .entry")?.classList.toggle("unfolded");
});

on("input", markTargets);
for (const id of ["action", "odds", "tracker", "map-tokens"]) afterPart(id, markTargets);
afterPart("tracker", () => {
  const [list, up] = [$("#tracker"), $("#tracker [aria-current]")];
  if (up && (up.offsetTop < list.scrollTop || up.offsetTop + up.offsetHeight > list.scrollTop + list.clientHeight)) {
    list.scrollTop = up.offsetTop - list.clientHeight / 2;
  }
});
markTargets();
