// Draws the translation, and the mirror of the source, with each passage beside its translation.

import { unsharedFor } from "./corrections.js";
import { byId, element, lineElement, writingDirection, writtenIn } from "./dom.js";
import { light, link } from "./highlighting.js";
import { drawSentence } from "./sentence.js";

/** For each passage on the page: its lines, its sentences, their corrections and its two elements. */
let drawn = [];

export function draw(passages, live, direction) {
  const corrections = new Map(unsharedFor(direction));
  const before = drawn;
  drawn = passages.map(({ text, lines }, n) => {
    const typed = lines.join("\n");
    const sentences = live.sentencesOf(text);
    const fixes = sentences?.map((x) => corrections.get(x.source.join("")));
    const old = before[n];
    const isSame = old?.typed === typed && old.sentences === sentences;
    if (isSame && JSON.stringify(old.fixes) === JSON.stringify(fixes)) return old;
    if (sentences) return { typed, lines, sentences, fixes, ...drawPassage(typed, sentences, fixes, direction) };
    // The old translation stays until the new one comes, so that nothing flickers.
    const target = old?.target ?? lineElement("");
    target.classList.add("stale");
    return { typed, lines, mirror: lineElement(typed), target };
  });
  const hadFocus = sentenceElements().indexOf(document.activeElement);
  update(byId("mirror"), drawn.map((x) => x.mirror));
  update(byId("target"), drawn.map((x) => x.target));
  if (document.activeElement === document.body) sentenceElements()[hadFocus]?.focus({ preventScroll: true });
  for (const id of ["source", "mirror"]) {
    Object.assign(byId(id), writtenIn(direction.source, byId("source").textContent));
  }
  byId("target").lang = direction.target.code;
  align();
}

export const translatedText = () => drawn.map((x) => x.target.textContent).join("\n");

/** Translations into another language must not stand in for those that are still to come. */
export function forgetDrawn() {
  drawn = [];
}

const sentenceElements = () => [...byId("target").querySelectorAll(".sentence")];

function update(parent, children) {
  children.forEach((child, n) => {
    if (!parent.children[n]) parent.append(child);
    else if (parent.children[n] !== child) parent.children[n].replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastChild.remove();
}

/** Pads the shorter side of each passage. All is measured first, so the page is laid out once. */
function align() {
  const padding = (row) => parseFloat(row.style.paddingBottom) || 0;
  const height = (row) => row.getBoundingClientRect().height - padding(row);
  const pad = (row, pixels) => row && padding(row) !== pixels && (row.style.paddingBottom = `${pixels}px`);
  const excesses = drawn.map(({ mirror, target }) => Math.round(height(target) - height(mirror)));
  const anchor = lineToHoldStill();
  const top = anchor?.offsetTop;
  const typedLines = [...byId("source").children].values();
  drawn.forEach(({ lines, mirror, target }, n) => {
    const room = Math.max(excesses[n], 0);
    pad(target, room - excesses[n]);
    pad(mirror, room);
    lines.forEach((_, at) => pad(typedLines.next().value, at === lines.length - 1 ? room : 0));
  });
  if (anchor && anchor.offsetTop !== top) left.scrollTop += anchor.offsetTop - top;
  follow(left, right);
}

/** The line with the caret if that is in sight, or else the first that is. */
function lineToHoldStill() {
  const inSight = [...byId("source").children].filter(
    (x) => x.offsetTop + x.offsetHeight > left.scrollTop && x.offsetTop < left.scrollTop + left.clientHeight,
  );
  return inSight.find((x) => x.contains(getSelection().focusNode)) ?? inSight[0];
}

const [left, right] = document.querySelectorAll(".scroller");
/** Where each pane was last put. Following a pane back from there would stop a smooth scroll. */
const putAt = new Map();

function follow(leader, follower) {
  if (putAt.get(leader) === leader.scrollTop) return;
  follower.scrollTop = leader.scrollTop;
  putAt.set(follower, follower.scrollTop).delete(leader);
}

left.addEventListener("scroll", () => follow(left, right));
right.addEventListener("scroll", () => follow(right, left));
addEventListener("resize", align);

function drawPassage(typed, sentences, fixes, direction) {
  const mirror = element("div");
  const target = element("div");
  let position = 0;

  /** Finds the next word in the passage as it was typed. The server has cleaned its own copy. */
  function mirrorWord(text) {
    const start = typed.indexOf(text, position);
    if (start < 0) return undefined;
    const word = element("span", {}, text);
    mirror.append(typed.slice(position, start), word);
    position = start + text.length;
    return word;
  }

  sentences.forEach((sentence, n) => {
    if (typed.startsWith(sentence.layout, position)) {
      mirror.append(sentence.layout);
      position += sentence.layout.length;
    }
    const words = sentence.source.map((text, at) => (at % 2 ? mirrorWord(text) : undefined));
    target.append(sentence.layout);
    if (!sentence.source.join("")) return;
    const [made, written] = drawSentence(direction, sentence, fixes[n]);
    target.append(made);
    made.addEventListener("focus", () => made.matches(":focus-visible") && light(words.filter(Boolean)));
    made.addEventListener("blur", () => light([]));
    if (fixes[n]) return;
    for (const at of sentence.missing) words[at]?.classList.add("missing");
    for (const [read, at] of sentence.links) if (words[read]) link(words[read], written[at]);
  });
  mirror.append(typed.slice(position));
  target.dir = writingDirection(target.textContent);
  return { mirror: typed ? mirror : lineElement(""), target: target.textContent ? target : lineElement("") };
}
