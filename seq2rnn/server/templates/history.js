// The steps that Undo and Redo go through. Each has a text, its selection and its direction.

const PAUSE_MS = 800;
const MOST_STEPS = 200;

export class History {
  #steps;
  #at = 0;
  #typedAt = -Infinity;

  constructor(first) {
    this.#steps = [first];
  }

  get current() {
    return this.#steps[this.#at];
  }

  /** Typing without a pause makes one step. What the changes leave out stays as it was. */
  add(changes, isTyping = false) {
    const step = { ...this.current, button: null, selection: undefined, ...changes };
    const goesOn = isTyping && performance.now() - this.#typedAt < PAUSE_MS;
    this.#steps = [...this.#steps.slice(0, this.#at + (goesOn ? 0 : 1)), step].slice(-MOST_STEPS);
    this.#at = this.#steps.length - 1;
    this.#typedAt = isTyping ? performance.now() : -Infinity;
  }

  /** Goes back for -1 and forward for 1, and tells whether there was such a step. */
  move(by) {
    if (!this.#steps[this.#at + by]) return false;
    this.#at += by;
    this.#typedAt = -Infinity;
    return true;
  }
}
