// Takes the files that are chosen or dropped, and gives their translations back.

import { byId, counted, element } from "./dom.js";
import { upload } from "./server.js";

/** Files are sent one after another, since the server takes only a few at once. */
let queue = Promise.resolve();

export function showFormats(endings) {
  byId("file").accept = endings.join(",");
  byId("formats").textContent = endings.join("  ");
}

/** `currentDirection` gives the direction that is chosen, if the server has told of any. */
export function acceptFiles(currentDirection) {
  const take = (files) => {
    if (currentDirection()) for (const file of files) enqueue(file, currentDirection());
  };
  byId("file").addEventListener("change", ({ target }) => {
    take(target.files);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files);
    });
  }
}

function enqueue(file, direction) {
  const stopper = new AbortController();
  const row = element("li");
  const show = (title, note, ...controls) => row.replaceChildren(element("div", {}, title, note), ...controls);
  const quiet = (text) => element("div", { className: "quiet" }, text);
  const cancel = element("button", { type: "button", className: "plain" }, "Cancel");
  cancel.onclick = () => {
    stopper.abort();
    row.remove();
  };
  const name = element("bdi", {}, file.name);
  show(name, quiet(`Translating into ${direction.target.name}…`), element("progress"), cancel);
  byId("documents").prepend(row);
  row.scrollIntoView({ block: "nearest" });

  queue = queue.then(async () => {
    try {
      await checkReadable(file);
      const answer = await upload("page/translate_file", direction, file, stopper.signal);
      const link = element("a", { href: answer.address, download: answer.name }, element("bdi", {}, answer.name));
      show(link, quiet(summary(answer)));
      link.click();
    } catch (error) {
      show(name, element("div", { className: "quiet problem" }, `Not translated. ${error.message}`));
    }
  });
}

/** Sending a folder fails just as if the server were gone. */
async function checkReadable(file) {
  await file.slice(0, 1).arrayBuffer().catch(() => {
    throw new Error("It cannot be read. If it is a folder, drop the files that are in it.");
  });
}

function summary({ segments, doubtful, skipped, minutes }) {
  const skips = skipped ? ` Skipped ${counted(skipped, "text")} that may not be prose.` : "";
  if (!segments) return `It has nothing to translate.${skips}`;
  const doubts = doubtful ? `, ${doubtful.toLocaleString("en")} of them doubtful` : "";
  return `Translated ${counted(segments, "passage")}${doubts}.${skips} The link works for ${counted(minutes, "minute")}.`;
}
