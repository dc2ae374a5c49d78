// Lists the corrections of one direction, and offers them as a file.

import { areSaved, correctionsFor, removeCorrection, saveCorrection } from "./corrections.js";
import { button, byId, counted, element, writtenIn } from "./dom.js";
import { openEditor } from "./editor.js";
import { settings } from "./server.js";
import { toTmx } from "./tmx.js";

export function listCorrections(direction) {
  const pairs = correctionsFor(direction);
  const hadFocus = byId("corrections").contains(document.activeElement);
  byId("corrections").replaceChildren(...pairs.map((pair) => row(direction, ...pair)).reverse());
  if (hadFocus) byId("corrections-title").focus();
  byId("corrections-note").textContent = note(pairs.length, areSaved(direction));
  byId("corrections-note").classList.toggle("problem", !areSaved(direction));
  byId("download").hidden = !pairs.length;
  byId("download").onclick = () => download(direction, pairs);
}

function note(count, saved) {
  if (!saved) return "This browser cannot keep your corrections. Download them before you leave the page.";
  if (settings.suggestions) return "The server keeps the sentences that you correct, and uses them for everyone at once.";
  if (!count) return "The sentences that you correct are listed here. They stay in this browser until you remove them.";
  return `This browser keeps your ${counted(count, "correction")}. To improve the translator, send the download to the person who runs it.`;
}

function row(direction, source, target, isShared) {
  const action = (label, onclick) => button(label, onclick, { ariaLabel: `${label}: ${target}` });
  const texts = [
    element("div", { className: "quiet", ...writtenIn(direction.source, source) }, source),
    element("div", writtenIn(direction.target, target), target),
  ];
  return element(
    "li",
    { className: "row" },
    element("div", {}, ...texts),
    ...(settings.suggestions && !isShared ? [action("Share", () => saveCorrection(direction, source, target))] : []),
    action("Edit", () => openEditor(direction, { source: [source], target: [target], isCorrection: true })),
    action("Remove", () => confirm(`Remove this correction?\n\n${target}`) && removeCorrection(direction, source, target)),
  );
}

function download(direction, pairs) {
  const { source, target } = direction;
  const file = new Blob([toTmx(source.code, target.code, pairs)], { type: "application/x-tmx+xml" });
  const href = URL.createObjectURL(file);
  element("a", { href, download: `corrections-${source.code}-${target.code}.tmx` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
