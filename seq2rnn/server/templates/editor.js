// The dialog in which a sentence is corrected. It says why that is doubtful, and offers alternatives.

import { saveCorrection } from "./corrections.js";
import { byId, element, writtenIn } from "./dom.js";
import { post } from "./server.js";

const ALTERNATIVES = 4;
const UNSURE = "The translator is unsure of this sentence.";
const REASONS = {
  loop: "The translator kept repeating itself.",
  omission: "The translation seems to lack words. They are marked in the original.",
  word_inserted: "The translator left a word out. It was put in, and may be in the wrong place.",
  too_short: "The translation is very short, so something may be missing.",
  too_long: "The translation is very long, so something may have been added.",
  span_appended: "A name, number or code may be in the wrong place.",
  mismatch: "A symbol, number, bracket or link differs from the source.",
  term_missing: "A term from the glossary is not used.",
  untranslated: "The words were taken for names, and left as they are.",
  unknown_word: "A word is unknown to the translator, and was left as it is.",
  wrong_script: "The text is in a script that the translator cannot read.",
  wrong_language: "Many words are unknown to the translator. Is the text in the right language?",
};

const field = byId("correction");
let editing;

export function openEditor(direction, source, translation, { doubtful, warnings = [] } = {}) {
  editing = { direction, source };
  Object.assign(byId("original"), { textContent: source, ...writtenIn(direction.source, source) });
  const reasons = new Set(warnings.map((word) => REASONS[word] ?? UNSURE));
  if (doubtful && !reasons.size) reasons.add(UNSURE);
  byId("doubts").replaceChildren(...[...reasons].map((reason) => element("li", {}, reason)));
  byId("editor").showModal();
  fill(translation);
  showAlternatives(editing, translation);
}

function fill(text) {
  Object.assign(field, { value: text, ...writtenIn(editing.direction.target, text) });
  field.focus();
}

async function showAlternatives(asked, translation) {
  const note = (text) => [element("li", { className: "quiet" }, text)];
  byId("alternatives").replaceChildren(...note("Looking…"));
  let items;
  try {
    const answer = await post("translate", asked.direction, { q: asked.source, alternatives: ALTERNATIVES });
    const others = [answer.translatedText, ...answer.alternatives].filter((x) => x !== translation);
    items = others.slice(0, ALTERNATIVES).map((text) => alternative(text, translation));
  } catch (error) {
    items = note(error.message);
  }
  if (editing === asked) byId("alternatives").replaceChildren(...(items.length ? items : note("There are none.")));
}

/** The words that the translation lacks are in bold. */
function alternative(text, translation) {
  const words = (x) => x.split(/([\p{L}\p{M}\p{N}]+)/u);
  const known = new Set(words(translation));
  const parts = words(text).map((x) => (known.has(x) ? x : element("b", {}, x)));
  const properties = { type: "button", onclick: () => fill(text), ...writtenIn(editing.direction.target, text) };
  return element("li", {}, element("button", properties, ...parts));
}

byId("editor-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const target = field.value.replace(/\s*\n\s*/g, " ").trim();
  if (!target) return;
  byId("editor").close(); // This gives the focus back, before the sentence is drawn again.
  saveCorrection(editing.direction, editing.source, target);
});
byId("cancel").addEventListener("click", () => byId("editor").close());
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId("editor-form").requestSubmit();
});
