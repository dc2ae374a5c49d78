// Starts the page, and connects its controls to its parts.

import { corrections } from "./corrections.js";
import { listCorrections } from "./corrections_list.js";
import { acceptFiles, offerFormats } from "./documents.js";
import { byId, counted, element } from "./dom.js";
import { History } from "./history.js";
import { LiveTranslation } from "./live.js";
import { draw, forgetDrawn, translatedText } from "./panes.js";
import { connection, get, post, settings, Unavailable } from "./server.js";
import { watchSource, writeSource } from "./source.js";
import { lasting, thisTab } from "./storage.js";
import { findPassages } from "./wrapping.js";

const live = new LiveTranslation(show);
/** Steps share one `choice` of direction until a swap, so the menu corrects it for all of them. */
const history = new History({
  text: thisTab.read("text", ""),
  choice: { id: thisTab.read("direction") ?? lasting.read("direction") },
});
let directions = [];
let direction;
let passages = [];
let swapIsWaiting = false;
/** Why a correction did not reach the server. */
let problem = "";

async function connect() {
  const answers = await Promise.all([get("languages"), get("frontend/settings")]).catch(() => null);
  if (!answers) return; // A notice says so, and this runs again when the server is back.
  const [languages] = answers;
  Object.assign(settings, answers[1]);
  const named = (code) => languages.find((x) => x.code === code);
  directions = languages.flatMap((source) =>
    source.targets.map((code) => ({ id: `${source.code} ${code}`, source, target: named(code) })),
  );
  byId("direction").replaceChildren(
    ...directions.map((x) => element("option", { value: x.id }, `${x.source.name} → ${x.target.name}`)),
  );
  offerFormats(directions);
  translate();
  // A request with no text checks the key, and a notice asks for another if it is wrong.
  const isAdmitted = await post("page/translate", direction, { q: [] }).catch(() => false);
  if (isAdmitted) connection.dispatchEvent(new Event("ready"));
}

/** Brings the page up to the history's current step. */
function translate() {
  const { text, choice } = history.current;
  thisTab.write("text", text);
  byId("source").classList.toggle("empty", !text);
  if (!directions.length) return;
  const chosen = directions.find((x) => x.id === choice.id) ?? directions[0];
  if (chosen !== direction) choose(chosen);
  const lines = text ? text.split("\n") : [];
  passages = findPassages(lines);
  byId("join-label").hidden = passages.length === lines.length;
  if (!byId("join").checked) passages = lines.map((line) => ({ text: line, lines: [line] }));
  problem = "";
  live.setLines(passages.map((x) => x.text));
}

function choose(chosen) {
  if (chosen.id !== direction?.id) forgetDrawn();
  direction = chosen;
  history.current.choice.id = direction.id;
  for (const store of [thisTab, lasting]) store.write("direction", direction.id);
  byId("direction").value = direction.id;
  byId("source-name").textContent = direction.source.name;
  byId("target-name").textContent = direction.target.name;
  byId("swap").hidden = !reverse();
  document.title = `Translate ${direction.source.name} to ${direction.target.name}`;
  listCorrections(direction);
  live.restart(direction);
}

const reverse = () => directions.find((x) => x.source === direction.target && x.target === direction.source);

function writeStep() {
  swapIsWaiting = false;
  writeSource(history.current.text, history.current.selection);
  translate();
}

function move(by) {
  if (history.move(by)) writeStep();
}

/** Only a finished translation can become the source. A second press takes the first one back. */
function swap() {
  if (!live.missing.length) {
    history.add({ text: translatedText(), choice: { id: reverse().id }, button: "swap" });
    writeStep();
  } else if (history.current.button === "swap") {
    move(-1);
  } else {
    swapIsWaiting = !swapIsWaiting;
    show();
  }
}

function show() {
  if (!direction) return;
  draw(passages, live, direction);
  const isReady = !live.missing.length;
  if (isReady && swapIsWaiting && reverse()) return swap();
  byId("clear").hidden = !passages.length;
  byId("undo").hidden = !history.current.button;
  byId("copy").disabled = !isReady || !byId("target").textContent.trim();
  byId("target").ariaBusy = String(!isReady && !live.error);
  byId("status").classList.toggle("problem", Boolean(live.error || problem));
  byId("status").textContent = problem || status();
}

function status() {
  if (live.error) return live.error instanceof Unavailable ? "Not translated yet." : live.error.message;
  if (swapIsWaiting) return "The sides will swap when the translation has come.";
  if (live.missing.length > 1) return `Translating… ${counted(live.missing.length, "line")} to go.`;
  const doubtful = byId("target").querySelectorAll(".doubtful").length;
  return doubtful ? `${counted(doubtful, "sentence")} to check.` : "";
}

async function copy() {
  try {
    await navigator.clipboard.writeText(translatedText());
  } catch {
    // Over plain HTTP from another computer, a browser offers only the older way.
    getSelection().selectAllChildren(byId("target"));
    if (!document.execCommand("copy")) return;
    getSelection().removeAllRanges();
  }
  byId("status").textContent = "Copied.";
}

function onKey(event) {
  const inSource = event.target === byId("source");
  if (event.key === "Enter" && event.repeat && !inSource) {
    // A key that is held would go on to press whatever gets the focus next.
    event.preventDefault();
    event.stopPropagation();
  }
  // With a keyboard for another script, a shortcut goes by the key's place.
  const key = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() : event.code.replace("Key", "").toLowerCase();
  const isUndoOrRedo = (event.ctrlKey || event.metaKey) && !event.altKey && ["z", "y"].includes(key);
  if (!isUndoOrRedo || event.target.closest("dialog, #key")) return;
  event.preventDefault();
  move(key === "z" && !event.shiftKey ? -1 : 1);
}

watchSource((text, selection, isTyping) => {
  if (text !== history.current.text) history.add({ text, selection }, isTyping);
  swapIsWaiting = false;
  translate();
});
byId("source").addEventListener("beforeinput", (event) => {
  if (!event.inputType.startsWith("history")) return;
  event.preventDefault();
  move(event.inputType === "historyUndo" ? -1 : 1);
});
addEventListener("keydown", onKey, { capture: true });
byId("direction").addEventListener("change", ({ target }) => {
  history.current.choice.id = target.value;
  writeStep();
});
byId("join").addEventListener("change", translate);
byId("copy").addEventListener("click", copy);
byId("swap").addEventListener("click", swap);
byId("clear").addEventListener("click", () => {
  byId("source").focus();
  history.add({ text: "", button: "clear" });
  writeStep();
});
byId("undo").addEventListener("click", () => {
  byId("source").focus();
  move(-1);
});
corrections.addEventListener("shared", () => {
  live.restart(direction); // A correction may also change the sentences that resemble it.
  translate();
});
corrections.addEventListener("problem", ({ detail }) => {
  problem = detail;
  show();
});
corrections.addEventListener("change", () => {
  if (direction) listCorrections(direction);
  show();
});
connection.addEventListener("retry", connect);
acceptFiles(() => direction);
byId("source").focus();
writeStep();
connect();
