// Tells a player with a chime and a buzz that his figure is up, or must block. He can turn it off.
import { keepFollowingWhile } from "./connection.js";
import { $, afterPart, on } from "./page.js";

const OFF = "alertOff";
const NOTES_HZ = [660, 880];
// A fight's page has the switch, and a sheet follows it.
const tick = $("#alert");

let wanted = true;
// Storage may be forbidden.
try {
  wanted = !localStorage.getItem(OFF);
} catch {}
if (tick) tick.checked = wanted;

// A browser allows sound only once the page has been pressed.
let audio;
function wakeAudio() {
  if (!wanted) return;
  audio ??= new AudioContext();
  audio.resume();
}
for (const type of ["click", "keydown"]) on(type, wakeAudio, true);

function chime() {
  navigator.vibrate?.([200, 100, 200]);
  for (const [place, frequency] of audio ? NOTES_HZ.entries() : []) {
    const start = audio.currentTime + place * 0.18;
    const [note, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  }
}

tick?.addEventListener("change", () => {
  wanted = tick.checked;
  try {
    localStorage.setItem(OFF, wanted ? "" : "on");
  } catch {}
  wakeAudio();
  if (wanted) chime();
});

// What the player is needed for, if anything. Each new need sounds once.
const need = () => `${$(".standing[data-up]")?.dataset.up ?? ""}${$("#play [data-blow]") ? " block" : ""}`;
let needed = need();
function check() {
  const before = needed;
  needed = need();
  if (wanted && needed && !before.includes(needed)) chime();
}
for (const part of ["standing", "play", "sheet-head"]) afterPart(part, check);

// The alert matters most while another window is in front.
keepFollowingWhile(() => wanted);
