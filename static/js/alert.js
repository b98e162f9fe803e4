// Tells a player with a chime and a buzz that his figure is up, or must block. He can turn it off.
import { keepFollowingWhile } from "./connection.js";
import { $, afterPart, on } from "./page.js";

const OFF = "alertOff";
const NOTES_HZ = [660, 880];
const tick = $("#alert");

// Storage may be forbidden.
try {
  tick.checked = !localStorage.getItem(OFF);
} catch {}

// A browser allows sound only once the page has been pressed.
let audio;
function wakeAudio() {
  if (!tick.checked) return;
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

tick.addEventListener("change", () => {
  try {
    localStorage.setItem(OFF, tick.checked ? "" : "on");
  } catch {}
  wakeAudio();
  if (tick.checked) chime();
});

// What the player is needed for, if anything. Each new need sounds once.
const need = () => `${$("#standing [data-up]")?.dataset.up ?? ""}${$("#play [data-blow]") ? " block" : ""}`;
let needed = need();
function check() {
  const before = needed;
  needed = need();
  if (tick.checked && needed && !before.includes(needed)) chime();
}
afterPart("standing", check);
afterPart("play", check);

// The alert matters most while another window is in front.
keepFollowingWhile(() => tick.checked);
