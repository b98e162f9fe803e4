// Keeps an encounter's picture and fog in step with the view.
import { draw } from "./map_view.js";
import { $, $$, afterPart, onPart } from "./page.js";

// The old tiles stay underneath until the new ones have come, or the picture would blink at every step.
let old = [];
onPart("map-picture", () => (old = $$("#map-picture svg")));
afterPart("map-picture", async () => {
  const [fresh, replaced] = [$("#map-picture svg"), old.filter((layer) => !layer.isConnected).slice(-2)];
  if (fresh && $("#map-fog svg")) fresh.before(...replaced);
  draw();
  const addresses = fresh ? $$("image", fresh).map((image) => image.getAttribute("href")) : [];
  await Promise.allSettled(addresses.map((src) => Object.assign(new Image(), { src }).decode()));
  if (fresh?.isConnected) requestAnimationFrame(() => replaced.forEach((layer) => layer.remove()));
});
afterPart("map-fog", draw);
