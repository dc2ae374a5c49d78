// The user's corrections, which only their own browser keeps.

import { lasting } from "./storage.js";

/** It sends "change" when a correction is saved or removed, in this tab or another. */
export const corrections = new EventTarget();

const nameFor = ({ source, target }) => `corrections ${source.code} ${target.code}`;

/** A map from each source sentence to its corrected translation, the oldest first. */
export const correctionsFor = (direction) => new Map(lasting.read(nameFor(direction), []));

export const areSaved = (direction) => lasting.isSaved(nameFor(direction));

/** Without a target, it removes the correction. */
export function saveCorrection(direction, source, target) {
  const all = correctionsFor(direction);
  all.delete(source);
  if (target) all.set(source, target);
  lasting.write(nameFor(direction), [...all]);
  corrections.dispatchEvent(new Event("change"));
}

addEventListener("storage", () => corrections.dispatchEvent(new Event("change")));
