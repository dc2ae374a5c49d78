// Makes the page's elements. Text only ever enters them as text, and never as HTML.

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Goes by most of the letters. The first may be in a name that was copied from another script. */
export function writingDirection(text) {
  const letters = text.slice(0, 2000).match(/\p{L}/gu) ?? [];
  return 2 * letters.filter((x) => RIGHT_TO_LEFT.test(x)).length > letters.length ? "rtl" : "ltr";
}

/** The properties of an element that holds this text, in this language. */
export const writtenIn = (language, text) => ({ lang: language.code, dir: writingDirection(text) });

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** An empty line needs a break in it, or it would be left out when the text is copied. */
export const lineElement = (text) => element("div", {}, text || element("br"));

export const button = (label, onclick, properties = {}) =>
  element("button", { type: "button", className: "plain", onclick, ...properties }, label);

/** The parts of a text, with those at the given positions marked. */
export const marked = (parts, positions, className) =>
  parts.map((text, at) => (positions.includes(at) ? element("mark", { className }, text) : text));
