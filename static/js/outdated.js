// Reloads a page that is out of date. If it has unsaved input, keeps those forms and hides the rest instead.
import { leaving, loadAgain } from "./leaving.js";
import { $, $$, on, writing } from "./page.js";

const CAUSES = {
  signedOut: { why: "You are signed out. What you typed is kept here.", link: "Sign in, in a new tab", target: "_blank" },
  closed: { why: "This page is not open to you just now. What you typed is kept here, in case it opens again.", link: "Leave it" },
  changed: { why: "Your role or your account has changed. Save or copy what you typed.", link: "Load the page again" },
};

const edited = new WeakSet();
on("input", ({ target }) => edited.add(target));

function holdsTyping(box) {
  if (!["text", "textarea", "number"].includes(box.type) || box.closest("dialog:not([open])")) return false;
  // A rejected note comes back as the textarea's default value, so it would not count as edited.
  if (box.type === "textarea" && box.closest("[data-touched]") && box.value) return true;
  return edited.has(box) && box.value !== box.defaultValue;
}

export function outdated(cause) {
  if (leaving() || writing()) return;
  const forms = $$("main input, main textarea").filter(holdsTyping).map((box) => box.form ?? box);
  if (!forms.length) return loadAgain();
  if ($(".outdated-why")?.dataset.cause === cause) return;
  current();
  for (const form of forms) form.classList.add("typed");
  if (!$("dialog[open] .typed")) $("dialog[open]")?.close();
  const { why, link, target = "" } = CAUSES[cause];
  const notice = Object.assign(document.createElement("p"), { className: "notice error outdated-why", role: "alert" });
  notice.dataset.cause = cause;
  notice.append(`${why} `, Object.assign(document.createElement("a"), { href: location.pathname, textContent: link, target }));
  ($("dialog[open]") ?? $("main")).prepend(notice);
  document.body.classList.add("outdated");
}

export function current() {
  if (!$(".outdated-why")) return;
  $(".outdated-why").remove();
  for (const form of $$(".typed")) form.classList.remove("typed");
  document.body.classList.remove("outdated");
}
