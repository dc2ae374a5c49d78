// The box in which the user types. It has an element for each line, so that a line can be given
// room to stay beside a longer translation, which a text area would not allow.

import { byId, lineElement } from "./dom.js";

const box = byId("source");
let onEdit;

/** `listener` gets the text, the selection, and whether the change was only typing. */
export function watchSource(listener) {
  onEdit = listener;
}

/** The selection is two offsets. It is only set if the box has the focus. */
export function writeSource(text, selection = [text.length, text.length]) {
  const lines = text.split("\n");
  box.replaceChildren(...lines.map((line) => lineElement(line)));
  if (document.activeElement !== box) return;
  const [start, end] = selection.map((offset) => {
    let n = 0;
    while (offset > lines[n].length) offset -= lines[n++].length + 1;
    return [lines[n] ? box.children[n].firstChild : box.children[n], offset];
  });
  getSelection().setBaseAndExtent(...start, ...end);
  box.children[text.slice(0, selection[1]).split("\n").length - 1].scrollIntoView({ block: "nearest" });
}

/** The text and the selection, whichever elements the browser has made while it edited. */
function read() {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : new Range();
  const points = [[range.startContainer, range.startOffset], [range.endContainer, range.endOffset]];
  const selection = [];
  let text = "";
  function walk(node) {
    if (node.nodeType === Node.TEXT_NODE) {
      points.forEach(([inside, offset], n) => inside === node && (selection[n] = text.length + offset));
      text += node.data;
      return;
    }
    [...node.childNodes, null].forEach((child, at) => {
      if (child?.nodeName === "DIV" && at) text += "\n";
      points.forEach(([inside, offset], n) => inside === node && offset === at && (selection[n] = text.length));
      if (child?.nodeName === "BR" && child.nextSibling) text += "\n";
      else if (child) walk(child);
    });
  }
  walk(box);
  return [text, [selection[0] ?? text.length, selection[1] ?? text.length]];
}

const isLine = (node) =>
  node.nodeName === "DIV" && node.childNodes.length === 1 && !node.firstChild.firstChild && !node.textContent.includes("\n");

function edited(event) {
  const [text, selection] = read();
  const isInOrder = box.firstChild && [...box.childNodes].every(isLine);
  if (!isInOrder && !event.isComposing) writeSource(text, selection);
  onEdit(text, selection, !/Cut|Drop|Drag/.test(event.inputType));
}

/** Browsers differ in what they make of line breaks, so the page inserts those itself. */
function insert(event, added) {
  event.preventDefault();
  const [old, [start, end]] = read();
  const before = old.slice(0, start) + added.replace(/\r\n?|[\x85\u2028\u2029]/g, "\n");
  const [text, selection] = [before + old.slice(end), [before.length, before.length]];
  writeSource(text, selection);
  onEdit(text, selection, false);
}

box.addEventListener("input", edited);
box.addEventListener("compositionend", edited);
box.addEventListener("paste", (event) => insert(event, event.clipboardData.getData("text/plain")));
box.addEventListener("beforeinput", (event) => {
  if (["insertParagraph", "insertLineBreak"].includes(event.inputType)) insert(event, "\n");
  else if (event.inputType === "insertText" && /[\r\n]/.test(event.data)) insert(event, event.data);
  else if (event.inputType.startsWith("format")) event.preventDefault();
});
