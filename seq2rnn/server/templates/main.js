// Starts the page, and connects its controls to its parts.

import { corrections } from "./corrections.js";
import { listCorrections } from "./corrections_list.js";
import { acceptFiles, showFormats } from "./documents.js";
import { byId, counted, element } from "./dom.js";
import { LiveTranslation } from "./live.js";
import { draw, translatedText } from "./panes.js";
import { askForKey, connection, get, Unavailable } from "./server.js";
import { lasting, thisTab } from "./storage.js";

const live = new LiveTranslation(show);
let directions = [];
let direction;

async function connect() {
  const answers = await Promise.all([get("languages"), get("frontend/settings")]).catch(() => null);
  if (!answers) return; // A notice says so, and this runs again when the server is back.
  const [languages, settings] = answers;
  const named = (code) => languages.find((x) => x.code === code);
  directions = languages.flatMap((source) =>
    source.targets.map((code) => ({ id: `${source.code} ${code}`, source, target: named(code) })),
  );
  byId("direction").replaceChildren(
    ...directions.map((x) => element("option", { value: x.id }, `${x.source.name} → ${x.target.name}`)),
  );
  showFormats(settings.supportedFilesFormat);
  if (settings.keyRequired && !lasting.read("key", "")) askForKey();
  choose(direction?.id ?? thisTab.read("direction") ?? lasting.read("direction"));
}

function choose(id) {
  direction = directions.find((x) => x.id === id) ?? directions[0];
  for (const store of [thisTab, lasting]) store.write("direction", direction.id);
  byId("direction").value = direction.id;
  byId("source-name").textContent = direction.source.name;
  byId("target-name").textContent = direction.target.name;
  byId("swap").hidden = !reverse();
  document.title = `Translate ${direction.source.name} to ${direction.target.name}`;
  listCorrections(direction);
  live.restart(direction);
  setText(byId("source").value);
}

const reverse = () => directions.find((x) => x.source === direction.target && x.target === direction.source);

function setText(text) {
  if (byId("source").value !== text) byId("source").value = text;
  thisTab.write("text", text);
  live.setText(text);
}

function show() {
  if (!direction) return;
  draw(live, direction);
  const isReady = !live.missing.length;
  byId("clear").disabled = !live.lines.length;
  byId("copy").disabled = !isReady || !byId("target").textContent.trim();
  byId("target").ariaBusy = String(!isReady && !live.error);
  byId("status").classList.toggle("problem", Boolean(live.error));
  byId("status").textContent = status();
}

function status() {
  if (live.error) return live.error instanceof Unavailable ? "Not translated yet." : live.error.message;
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

byId("source").value = thisTab.read("text", "");
byId("source").addEventListener("input", ({ target }) => setText(target.value));
byId("direction").addEventListener("change", ({ target }) => choose(target.value));
byId("copy").addEventListener("click", copy);
byId("clear").addEventListener("click", () => {
  setText("");
  byId("source").focus();
});
byId("swap").addEventListener("click", () => {
  if (!live.missing.length) byId("source").value = translatedText();
  choose(reverse().id);
});
corrections.addEventListener("change", () => {
  if (direction) listCorrections(direction);
  show();
});
connection.addEventListener("ready", connect);
acceptFiles(() => direction);
connect();
