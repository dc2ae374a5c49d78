// Takes the files that are chosen or dropped, and gives their translations back.

import { corrections, correctionsFor, unsharedFor, whenSent } from "./corrections.js";
import { button, byId, counted, element, marked, writtenIn } from "./dom.js";
import { encodingChooser } from "./encodings.js";
import { drawSentence } from "./sentence.js";
import { connection, fetchFile, settings, Unavailable, upload } from "./server.js";

/** After this many outages, the file itself may be the cause, so the user decides. */
const TRIES = 3;
const MOST_LISTED = 200;

/** Files are sent one after another, since the server takes only a few at once. */
let queue = Promise.resolve();
let directions = [];

export function offerFormats(served) {
  directions = served;
  byId("file").accept = settings.supportedFilesFormat.join(",");
  byId("formats").textContent = settings.supportedFilesFormat.join("  ");
}

/** `currentDirection` gives the direction that is chosen, if the server has told of any. */
export function acceptFiles(currentDirection) {
  const take = async (files) => {
    if (!currentDirection()) await whenReady();
    for (const file of files) new Job(file, currentDirection()).start();
  };
  byId("file").addEventListener("change", ({ target }) => {
    take([...target.files]);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") take([...event.dataTransfer.files]);
    });
  }
}

const whenReady = () => new Promise((resolve) => connection.addEventListener("ready", resolve, { once: true }));
const note = (text, kind = "") => element("div", { className: `quiet ${kind}` }, text);

/** One file. The page keeps it and its translation, so a restart of the server loses neither. */
class Job {
  #row = element("li");
  #encoding = "";
  #stopper;
  #address;

  constructor(file, direction) {
    Object.assign(this, { file, direction });
    byId("documents").prepend(this.#row);
  }

  #show(title, message, controls = [], ...below) {
    const hadFocus = this.#row.contains(document.activeElement);
    this.#row.replaceChildren(element("div", { className: "row" }, element("div", {}, title, message), ...controls), ...below);
    if (hadFocus) this.#row.querySelector("a, select, button")?.focus({ preventScroll: true });
  }

  #showName(message, controls, ...below) {
    this.#show(element("bdi", {}, this.file.name), message, controls, ...below);
  }

  start(tries = TRIES) {
    this.#stopper?.abort();
    const stopper = (this.#stopper = new AbortController());
    const cancel = button("Cancel", () => {
      stopper.abort();
      this.#row.remove();
    });
    this.#showName(note(`Translating into ${this.direction.target.name}…`), [element("progress"), cancel]);
    this.#row.scrollIntoView({ block: "nearest" });
    queue = queue
      .then(() => this.#translate(stopper.signal))
      .catch((error) => {
        if (!(error instanceof Unavailable && tries > 1)) return this.#showFailure(error);
        this.#showName(note(`Waiting. ${error.message}`), [cancel]);
        whenReady().then(() => stopper.signal.aborted || this.start(tries - 1));
      });
  }

  async #translate(signal) {
    this.file = await copyOf(this.file);
    await whenSent();
    const known = () => JSON.stringify(correctionsFor(this.direction));
    const used = known();
    const fields = { file: this.file, encoding: this.#encoding, corrections: JSON.stringify(unsharedFor(this.direction)) };
    const answer = await upload("page/translate_file", this.direction, fields, signal);
    const skips = answer.skipped ? ` Skipped ${counted(answer.skipped, "text")} that may not be prose.` : "";
    if (!answer.segments) return this.#showName(note(`It has nothing to translate.${skips}`));

    const translation = await fetchFile(answer.address, signal);
    URL.revokeObjectURL(this.#address);
    this.#address = URL.createObjectURL(translation);
    const link = element("a", { href: this.#address, download: answer.name }, element("bdi", {}, answer.name));
    const again = button("Download with corrections", () => this.start(), { className: "primary" });
    const list = element("div", { className: "review" });
    const update = () => {
      again.hidden = known() === used;
      this.#drawDoubts(list, answer.sentences);
    };
    corrections.addEventListener("change", update, { signal });
    update();
    this.#show(link, note(summary(answer) + skips), [again], list);
    this.#row.scrollIntoView({ block: "nearest" });
    link.click();
  }

  #drawDoubts(list, sentences) {
    const { direction } = this;
    const fixes = new Map(correctionsFor(direction));
    const hadFocus = [...list.querySelectorAll(".sentence")].indexOf(document.activeElement);
    list.replaceChildren(
      ...sentences.flatMap((sentence) => {
        const source = sentence.source.join("");
        // A correction that this translation already had did not end the doubt.
        const fix = fixes.get(source) === sentence.target.join("") && sentence.isApproved ? undefined : fixes.get(source);
        const [drawn] = drawSentence(direction, sentence, fix);
        return [
          element("div", writtenIn(direction.source, source), ...marked(sentence.source, fix ? [] : sentence.missing, "missing")),
          element("div", writtenIn(direction.target, drawn.textContent), drawn),
        ];
      }),
    );
    list.querySelectorAll(".sentence")[hadFocus]?.focus();
  }

  #showFailure(error) {
    const message = note(`Not translated. ${error.message}`, "problem");
    const retry = (change) => {
      change?.();
      this.start();
    };
    const other = directions.find((x) => x.id === error.remedy?.direction);
    if (other) {
      const label = `Swap to ${other.source.name} → ${other.target.name}`;
      this.#showName(message, [button(label, () => retry(() => (this.direction = other)), { className: "" })]);
    } else if (error.remedy?.choose === "encoding") {
      this.#showName(message, [], encodingChooser(this.file, (chosen) => retry(() => (this.#encoding = chosen))));
    } else {
      const mayPass = error instanceof Unavailable || error.status > 400;
      this.#showName(message, mayPass ? [button("Try again", () => retry())] : []);
    }
  }
}

/** A browser refuses to read a file again after it has changed on disk. */
async function copyOf(file) {
  if (file.size > settings.fileSizeLimit) throw new Error(`It is over the limit of ${settings.fileSizeLimit / 1e6} MB.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("It cannot be read. If it is a folder, drop the files that are in it.");
  });
  if (!bytes.byteLength) throw new Error("It is empty. Save it in its program, and drop it again.");
  return new File([bytes], file.name);
}

function summary({ segments, doubtful, sentences }) {
  const translated = `Translated ${counted(segments, "passage")}`;
  if (!doubtful) return `${translated}.`;
  const advice = sentences.length < MOST_LISTED ? "Choose a sentence to correct it." : "Correct these sentences to see the next.";
  return `${translated}, ${doubtful.toLocaleString("en")} of them doubtful. ${advice}`;
}
