// Lights the words that match the one under the pointer, on both sides.

import { byId } from "./dom.js";

const partners = new WeakMap();
let lit = [];

export function link(one, other) {
  partners.set(one, [...(partners.get(one) ?? [one]), other]);
  partners.set(other, [...(partners.get(other) ?? [other]), one]);
}

export function light(words) {
  for (const word of lit) word.classList.remove("lit");
  lit = words;
  for (const word of lit) word.classList.add("lit");
}

function lightAtPointer({ clientX, clientY }) {
  // This looks through the source's box, to the words of its mirror.
  const word = document.elementsFromPoint(clientX, clientY).find((x) => partners.has(x));
  light(partners.get(word) ?? []);
}

for (const pane of [byId("source"), byId("target")]) {
  pane.addEventListener("pointermove", lightAtPointer);
  pane.addEventListener("pointerleave", () => light([]));
}
