// Polls the list of campaigns, since a stream can follow only one campaign.
import { loadAgain } from "./leaving.js";
import { $, on } from "./page.js";

const EVERY = 5000;
let shown = $("#campaigns").innerHTML;

async function refresh() {
  if (document.hidden) return;
  const reply = await fetch(location.pathname, { redirect: "manual" }).catch(() => null);
  if (reply?.type === "opaqueredirect") return loadAgain();
  if (!reply?.ok) return;
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  if ($(".menu summary", fresh).textContent !== $(".menu summary").textContent) return loadAgain();
  const html = $("#campaigns", fresh).innerHTML;
  if (html === shown) return;
  shown = html;
  $("#campaigns").innerHTML = html;
}

on("visibilitychange", refresh);
setInterval(refresh, EVERY);
