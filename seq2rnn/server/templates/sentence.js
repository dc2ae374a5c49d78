// Draws a translated sentence, which opens the editor when it is chosen.

import { element } from "./dom.js";
import { openEditor } from "./editor.js";

/** Returns the element, and its parts as the server has cut them. `fix` is the user's correction. */
export function drawSentence(direction, given, fix) {
  const sentence = fix ? { source: given.source, codes: given.codes, target: [fix], isCorrection: true } : given;
  const parts = sentence.target.map((text, at) => (at % 2 ? element("span", {}, text) : text));
  const mark = sentence.doubtful ? "doubtful" : fix || sentence.isApproved ? "approved" : "";
  const made = element("span", { className: `sentence ${mark}`, tabIndex: 0 }, ...parts);
  made.setAttribute("role", "button");
  if (mark) made.setAttribute("aria-description", mark);
  if (sentence.match) made.dataset.match = `${sentence.match.percent}%`;

  made.addEventListener("click", () => {
    const isSelecting = String(getSelection()) && getSelection().containsNode(made, true);
    if (!isSelecting) openEditor(direction, sentence);
  });
  made.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    openEditor(direction, sentence);
  });
  return [made, parts];
}
