// What every page needs: messages when a request fails, protection from double clicks, and the swapping of parts.
export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
export const on = (type, handler, options) => document.addEventListener(type, handler, options);

export function toast(...pieces) {
  const message = Object.assign(document.createElement("p"), { className: "toast" });
  message.append(...pieces);
  $("#toast").replaceChildren(message);
  return message;
}

export function speak(text) {
  $("#spoken").textContent = text;
}

export const writing = () => document.body.classList.contains("writing");
const hasTyping = () => $$("form[data-touched]").some((form) => !form.closest("dialog:not([open])"));

let fading;
new MutationObserver(() => {
  const box = $("#toast");
  if (!box.firstChild) return;
  // A modal dialog covers everything outside it.
  ($("dialog[open]") ?? document.body).append(box);
  clearTimeout(fading);
  if (!$(".pending", box)) fading = setTimeout(() => box.replaceChildren(), 9000);
}).observe($("#toast"), { childList: true });

// The cookie changes when someone signs in again in another tab; the page's copy does not.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? document.body.dataset.csrf;
}

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  on(failure, () => writing() || toast("The server did not answer."));
}
on("htmx:responseError", ({ detail }) => {
  if (![403, 404].includes(detail.xhr.status)) toast("The server had a fault. Check whether that was done before you try again.");
  else if (hasTyping()) toast("Nothing was saved: that has been deleted, or is no longer open to you. What you typed is still here.");
  else toast("That is no longer there for you. Reload the page.");
});

// The server answers an expired session with a redirect to the login page, which would lose unsaved input.
on("htmx:beforeOnLoad", (event) => {
  const login = event.detail.xhr.getResponseHeader("HX-Redirect");
  if (!login?.includes("/login/") || !hasTyping()) return;
  event.preventDefault();
  const link = Object.assign(document.createElement("a"), { href: login, target: "_blank", textContent: "Sign in, in a new tab" });
  toast("You are signed out, so nothing was saved. ", link, ", then come back and try again.");
});

// Ignores the second click of a double click, since the reply may have redrawn the button by then. Also asks
// data-confirm.
on("click", (event) => {
  const button = event.target.closest("button");
  const writes = button?.matches("[hx-post]:not([data-repeats]), form button");
  const question = button?.dataset.confirm;
  if ((writes && event.detail > 1) || (question && !confirm(question))) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

// Escape and a click on the backdrop ask what the dialog's own button would.
function mayClose(dialog) {
  const question = $("[data-close][data-confirm]", dialog)?.dataset.confirm;
  return !question || confirm(question);
}

on("cancel", (event) => event.target.matches("dialog") && !mayClose(event.target) && event.preventDefault(), true);

on("click", ({ target }) => {
  if (target.closest("[data-print]")) print();
  if (target.closest("[data-close]") || (target.matches("dialog") && mayClose(target))) target.closest("dialog").close();
  const opens = target.closest("[data-open]");
  if (opens) document.getElementById(opens.dataset.open).showModal();
  for (const menu of $$(".menu[open]")) if (!menu.contains(target) || target.matches("a, [hx-get]")) menu.open = false;
});

// Puts the current CSRF token in a form as it is submitted. A form in a cached fragment has none of its own.
on("submit", ({ target }) => {
  if ("csrfForm" in target.dataset && !target.elements.csrfmiddlewaretoken) {
    target.append(Object.assign(document.createElement("input"), { type: "hidden", name: "csrfmiddlewaretoken" }));
  }
  for (const box of $$("[name=csrfmiddlewaretoken]", target)) box.value = csrfToken();
}, true);

// Marks a form that has been typed in, so that live updates do not replace it.
on("input", ({ target }) => target.form?.setAttribute("data-touched", ""));

// A part whose HTML has not changed is not swapped, so it keeps its focus, selection and any click in progress.
const drawn = new WeakMap();
function noteParts(root) {
  for (const part of $$("[data-part]", root)) drawn.set(part, part.innerHTML);
}
noteParts(document);

// Fires "part" before a swap, which listeners may cancel, and "parted" after it.
on("htmx:oobBeforeSwap", (event) => {
  const { target, fragment } = event.detail;
  const html = fragment.innerHTML;
  const unchanged = "part" in target.dataset && drawn.get(target) === html;
  const offer = new CustomEvent("part", { cancelable: true, detail: { part: target, fragment } });
  if (unchanged || !document.dispatchEvent(offer)) {
    event.detail.shouldSwap = false;
    return;
  }
  drawn.set(target, html);
  const unfolded = $$("details[open][id]", target).map(({ id }) => id);
  queueMicrotask(() => {
    noteParts(target);
    document.dispatchEvent(new CustomEvent("parted", { detail: { part: target, unfolded } }));
  });
});

export function onPart(id, handler) {
  on("part", (event) => event.detail.part.id === id && handler(event.detail, () => event.preventDefault()));
}

export function afterPart(id, handler) {
  on("parted", ({ detail }) => detail.part.id === id && handler(detail));
}

export function unfold({ unfolded }) {
  for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
}
