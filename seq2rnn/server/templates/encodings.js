// Lets the user choose a file's encoding, by how a line of it then reads.

import { button, element } from "./dom.js";

const ENCODINGS = {
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-1258": "Vietnamese",
  "windows-874": "Thai",
  gb18030: "Simplified Chinese",
  big5: "Traditional Chinese",
  shift_jis: "Japanese",
  "euc-kr": "Korean",
  "utf-16le": "Unicode",
  macintosh: "Old Mac",
};

export function encodingChooser(file, onChoice) {
  const options = Object.entries(ENCODINGS).map(([value, name]) => element("option", { value }, `${name} (${value})`));
  const menu = element("select", { ariaLabel: "Encoding" }, ...options);
  const sample = element("bdi", { className: "sample" });
  menu.onchange = async () => {
    const text = new TextDecoder(menu.value).decode(await file.arrayBuffer());
    const at = Math.max(0, text.search(/[^\0-\x7f]/) - 30);
    sample.textContent = text.slice(at, at + 80);
  };
  menu.onchange();
  const go = button("Translate", () => onChoice(menu.value), { className: "" });
  return element("div", { className: "row remedy" }, menu, go, sample);
}
