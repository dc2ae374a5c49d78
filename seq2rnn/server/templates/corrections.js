// The user's corrections. Their browser keeps each, and shares it if the server takes corrections.

import { post, settings } from "./server.js";
import { lasting } from "./storage.js";

/**
 * It sends "change" when a correction is saved or removed, in this tab or another. It sends
 * "shared" before that if the server's translations have changed, and "problem" with a message.
 */
export const corrections = new EventTarget();

const announce = (type, detail) => corrections.dispatchEvent(new CustomEvent(type, { detail }));
const nameFor = ({ source, target }) => `corrections ${source.code} ${target.code}`;

/** Each is a source, its translation, and whether the server has taken it. The oldest is first. */
export const correctionsFor = (direction) => lasting.read(nameFor(direction), []);

/** The pairs that the page must apply itself. The server may have later ones for the others. */
export const unsharedFor = (direction) =>
  correctionsFor(direction)
    .filter(([, , isShared]) => !(isShared && settings.suggestions))
    .map(([source, target]) => [source, target]);

export const areSaved = (direction) => lasting.isSaved(nameFor(direction));

function store(direction, source, target, isShared) {
  const others = correctionsFor(direction).filter(([other]) => other !== source);
  lasting.write(nameFor(direction), target ? [...others, [source, target, isShared]] : others);
  announce("change");
}

/** Changes reach the server in the order in which they were made. */
let queue = Promise.resolve();

function send(work, failure) {
  queue = queue.then(work).catch((error) => announce("problem", `${failure} ${error.message}`));
}

/** It resolves when the server has answered all the changes so far. */
export const whenSent = () => queue;

export function saveCorrection(direction, source, target) {
  store(direction, source, target, false);
  if (!settings.suggestions) return;
  send(async () => {
    await post("suggest", direction, { q: source, s: target });
    announce("shared");
    const isLatest = correctionsFor(direction).some((x) => x[0] === source && x[1] === target);
    if (isLatest) store(direction, source, target, true);
  }, "The correction is only in this browser. Share it from the list below.");
}

/** The server keeps a correction with which someone has replaced this one. */
export function removeCorrection(direction, source, target) {
  if (!settings.suggestions) return store(direction, source);
  send(async () => {
    await post("suggest", direction, { q: source, s: target }, "DELETE").catch((error) => {
      if (error.status !== 404) throw error;
    });
    announce("shared");
    store(direction, source);
  }, "The correction was not removed.");
}

addEventListener("storage", () => announce("change"));
