// Aiming area fire or a blast at a hex, while the roll form asks for one.
import { $ } from "../page.js";

const spot = () => $("#roll input[name=place]");
export const aimsAtHexes = () => Boolean(spot());

// With no hex, the roll is aimed at its target again.
export function aimAt(hex) {
  const value = `${hex ?? ""}`;
  if (!spot() || spot().value === value) return;
  spot().value = value;
  for (const type of ["input", "change"]) spot().dispatchEvent(new Event(type, { bubbles: true }));
}
