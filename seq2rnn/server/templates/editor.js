// The dialog in which a sentence is corrected. It says why that is doubtful, and offers alternatives.

import { removeCorrection, saveCorrection } from "./corrections.js";
import { button, byId, element, marked, writtenIn } from "./dom.js";
import { post, settings } from "./server.js";

const ALTERNATIVES = 4;
const UNSURE = "The translator is unsure of this sentence.";
const REASONS = {
  loop: "The translator kept repeating itself.",
  omission: "The translation seems to lack words. They are marked in the original.",
  near_match: "The translation may have kept words of a similar sentence that do not belong here.",
  word_inserted: "The translator left a word out. It was put in, and may be in the wrong place.",
  too_short: "The translation is very short, so something may be missing.",
  too_long: "The translation is very long, so something may have been added.",
  span_appended: "A name, number or code may be in the wrong place.",
  mismatch: "A symbol, number, bracket or link differs from the source.",
  term_missing: "A term from the glossary is not used.",
  untranslated: "The words were left as they are.",
  markup: "Formatting or a link may be on the wrong words.",
  unknown_word: "A word is unknown to the translator, and was left as it is.",
  wrong_script: "The text is in a script that the translator cannot read.",
  wrong_language: "Many words are unknown to the translator. Is the text in the right language?",
};

const field = byId("correction");
let editing;

/** The sentence is as the server describes it. Only its `source` and `target` are needed. */
export function openEditor(direction, sentence) {
  const { doubtful, warnings = [], missing = [], codes = [], match } = sentence;
  const [source, translation] = [sentence.source.join(""), sentence.target.join("")];
  editing = { direction, source, translation, codes };
  const parts = marked(marked(sentence.source, match?.added ?? [], "differs"), missing, "missing");
  Object.assign(byId("original"), writtenIn(direction.source, source)).replaceChildren(...parts);
  const reasons = new Set(warnings.map((word) => REASONS[word] ?? UNSURE));
  if (doubtful && !reasons.size) reasons.add(UNSURE);
  byId("doubts").replaceChildren(...[...reasons].map((reason) => element("li", {}, reason)));
  byId("withdraw").hidden = !sentence.isCorrection;
  byId("audience").hidden = !settings.suggestions;
  showMatch(direction, match);
  byId("editor").showModal();
  fill(translation);
  showAlternatives(editing);
}

function showMatch(direction, match) {
  byId("match").hidden = !match;
  if (!match) return;
  byId("match-title").textContent = `A similar approved sentence (${match.percent}%)`;
  const source = Object.assign(byId("match-source"), writtenIn(direction.source, match.source.join("")));
  source.replaceChildren(...marked(match.source, match.removed, "differs"));
  Object.assign(byId("match-target"), { textContent: match.target, ...writtenIn(direction.target, match.target) });
  byId("match-use").onclick = () => fill(match.target);
}

function fill(text) {
  Object.assign(field, { value: text, ...writtenIn(editing.direction.target, text) });
  field.focus();
  review();
}

const typed = () => field.value.replace(/\s*\n\s*/g, " ").trim();
const isUnchanged = () => typed() === editing.translation.replace(/\s*\n\s*/g, " ").trim();

/** A document's formatting would be lost with its codes, so a correction must have them all. */
function review() {
  const count = (text, code) => text.split(code).length;
  const wrong = editing.codes.filter((code) => count(typed(), code) !== count(editing.source, code));
  field.setCustomValidity(wrong.length ? `Keep each of these as often as the original has it: ${wrong.join(" ")}` : "");
  byId("save").textContent = isUnchanged() ? "Approve" : "Save";
}

async function showAlternatives(asked) {
  const note = (text) => [element("li", { className: "quiet" }, text)];
  byId("alternatives").replaceChildren(...note("Looking…"));
  let items;
  try {
    const answer = await post("translate", asked.direction, { q: asked.source, alternatives: ALTERNATIVES });
    const others = [answer.translatedText, ...answer.alternatives].filter((x) => x !== asked.translation);
    items = others.slice(0, ALTERNATIVES).map((text) => alternative(text, asked));
  } catch (error) {
    items = note(error.message);
  }
  if (editing === asked) byId("alternatives").replaceChildren(...(items.length ? items : note("There are none.")));
}

/** The words that the translation lacks are in bold. One click takes it. */
function alternative(text, { direction, translation }) {
  const words = (x) => x.split(/([\p{L}\p{M}\p{N}]+)/u);
  const known = new Set(words(translation));
  const parts = words(text).map((x) => (known.has(x) ? x : element("b", {}, x)));
  const take = ({ detail: clicks }) => {
    if (clicks > 1) return; // This is the rest of a double click on the sentence.
    fill(text);
    byId("editor-form").requestSubmit();
  };
  const whole = element("button", { type: "button", onclick: take, ...writtenIn(direction.target, text) }, ...parts);
  return element("li", {}, whole, button("Edit", () => fill(text), { ariaLabel: `Edit: ${text}` }));
}

byId("editor-form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!typed()) return;
  byId("editor").close(); // This gives the focus back, before the sentence is drawn again.
  saveCorrection(editing.direction, editing.source, typed());
});
byId("withdraw").addEventListener("click", () => {
  if (!confirm(`Remove this correction?\n\n${editing.translation}`)) return;
  byId("editor").close();
  removeCorrection(editing.direction, editing.source, editing.translation);
});
byId("cancel").addEventListener("click", () => byId("editor").close());
field.addEventListener("input", review);
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  if (isUnchanged()) byId("editor").close(); // Approving takes a press of its own button.
  else byId("editor-form").requestSubmit();
});
