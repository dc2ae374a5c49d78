// Translates as the user types. Only the lines that have changed are sent, a few at a time.

import { post, Unavailable } from "./server.js";

const PAUSE_MS = 200;
const BUSY_MS = 1000;
const CHARACTERS_AT_ONCE = 3000;

export class LiveTranslation {
  lines = [];
  /** What went wrong with the last request, if anything did. */
  error = null;
  #direction;
  #known = new Map();
  #timer;
  #isSending = false;

  /** `onChange` is called whenever there is something new to show. */
  constructor(onChange) {
    this.onChange = onChange;
  }

  /** Forgets all translations. */
  restart(direction) {
    this.#direction = direction;
    this.#known = new Map();
  }

  setLines(lines) {
    this.lines = lines;
    const kept = new Set(this.lines);
    for (const line of this.#known.keys()) if (!kept.has(line)) this.#known.delete(line);
    this.error = null;
    this.#sendIn(PAUSE_MS);
    this.onChange();
  }

  /** The server's sentences for a line, or undefined if they have not come yet. */
  sentencesOf(line) {
    return line.trim() ? this.#known.get(line) : [];
  }

  get missing() {
    return [...new Set(this.lines.filter((line) => !this.sentencesOf(line)))];
  }

  /** Further typing does not put the request off, so the translation keeps up with it. */
  #sendIn(delay) {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (!this.#isSending) this.#send();
    }, delay);
  }

  async #send() {
    const lines = firstFew(this.missing);
    if (!lines.length || !this.#direction) return;
    const known = this.#known;
    this.#isSending = true;
    try {
      const q = lines.map((line) => line.toWellFormed?.() ?? line);
      const answers = await post("page/translate", this.#direction, { q });
      lines.forEach((line, n) => known.set(line, answers[n]));
      this.error = null;
      this.#sendIn(0);
    } catch (error) {
      const isCurrent = known === this.#known && lines.every((line) => this.lines.includes(line));
      if (isCurrent || error instanceof Unavailable) this.error = error;
      if (error.status === 429 || !isCurrent) this.#sendIn(BUSY_MS);
    }
    this.#isSending = false;
    this.onChange();
  }
}

function firstFew(lines) {
  let size = 0;
  return lines.filter((line, n) => (size += line.length + 10) <= CHARACTERS_AT_ONCE || n === 0);
}
