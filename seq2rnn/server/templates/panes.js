// Draws the translation, and the mirror of the source, a line at a time.

import { correctionsFor } from "./corrections.js";
import { byId, element, writingDirection, writtenIn } from "./dom.js";
import { openEditor } from "./editor.js";
import { light, link } from "./highlighting.js";

/** For each line on the page: its text, its sentences, their corrections and its two elements. */
let drawn = [];

export function draw(live, direction) {
  const corrections = correctionsFor(direction);
  const before = drawn;
  drawn = live.lines.map((line, n) => {
    const sentences = live.sentencesOf(line);
    const fixes = sentences?.map((x) => corrections.get(x.source.join("")));
    const old = before[n];
    const isSame = old?.line === line && old.sentences === sentences;
    if (isSame && JSON.stringify(old.fixes) === JSON.stringify(fixes)) return old;
    if (sentences) return { line, sentences, fixes, ...drawLine(line, sentences, fixes, direction) };
    // The old translation stays until the new one comes, so that nothing flickers.
    const target = old?.target ?? element("div");
    target.classList.add("stale");
    return { line, mirror: element("div", {}, line), target };
  });
  const hadFocus = sentenceElements().indexOf(document.activeElement);
  update(byId("mirror"), drawn.map((x) => x.mirror));
  update(byId("target"), drawn.map((x) => x.target));
  if (document.activeElement === document.body) sentenceElements()[hadFocus]?.focus();
  for (const id of ["source", "mirror"]) {
    Object.assign(byId(id), writtenIn(direction.source, byId("source").value));
  }
  byId("target").lang = direction.target.code;
}

export const translatedText = () => drawn.map((x) => x.target.textContent).join("\n");

const sentenceElements = () => [...byId("target").querySelectorAll(".sentence")];

function update(parent, children) {
  children.forEach((child, n) => {
    if (!parent.children[n]) parent.append(child);
    else if (parent.children[n] !== child) parent.children[n].replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastChild.remove();
}

function drawLine(line, sentences, fixes, direction) {
  const mirror = element("div");
  const target = element("div");
  let position = 0;

  /** Finds the next word in the line as it was typed. The server has cleaned its own copy. */
  function mirrorWord(text) {
    const start = line.indexOf(text, position);
    if (start < 0) return undefined;
    const word = element("span", {}, text);
    mirror.append(line.slice(position, start), word);
    position = start + text.length;
    return word;
  }

  sentences.forEach((sentence, n) => {
    if (line.startsWith(sentence.layout, position)) {
      mirror.append(sentence.layout);
      position += sentence.layout.length;
    }
    const words = sentence.source.map((text, at) => (at % 2 ? mirrorWord(text) : undefined));
    for (const at of fixes[n] ? [] : sentence.missing) words[at]?.classList.add("missing");
    target.append(sentence.layout);
    if (sentence.source.join("")) target.append(drawSentence(sentence, words, fixes[n], direction));
  });
  mirror.append(line.slice(position));
  target.dir = writingDirection(target.textContent);
  return { mirror, target };
}

function drawSentence(sentence, sourceWords, fix, direction) {
  const cut = fix ? [fix] : sentence.target;
  const words = cut.map((text, at) => (at % 2 ? element("span", {}, text) : text));
  for (const [read, written] of fix ? [] : sentence.links) {
    if (sourceWords[read]) link(sourceWords[read], words[written]);
  }
  const mark = fix ? "corrected" : sentence.doubtful ? "doubtful" : "";
  const made = element("span", { className: `sentence ${mark}`, tabIndex: 0 }, ...words);
  made.setAttribute("role", "button");
  if (mark) made.setAttribute("aria-description", mark);

  const edit = () => openEditor(direction, sentence.source.join(""), cut.join(""), fix ? {} : sentence);
  made.addEventListener("click", () => {
    const isSelecting = String(getSelection()) && getSelection().containsNode(made, true);
    if (!isSelecting) edit();
  });
  made.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    edit();
  });
  made.addEventListener("focus", () => {
    if (made.matches(":focus-visible")) light(sourceWords.filter(Boolean));
  });
  made.addEventListener("blur", () => light([]));
  return made;
}
