// Writes pairs as TMX 1.4. That names its languages, and no spreadsheet takes its text for a formula.

const NOT_IN_XML = /[^\t\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const escaped = (text) => text.replace(NOT_IN_XML, " ").replace(/[&<>"]/g, (x) => ENTITIES[x]);

export function toTmx(sourceCode, targetCode, pairs) {
  const variant = (code, text) => `      <tuv xml:lang="${escaped(code)}"><seg>${escaped(text)}</seg></tuv>\n`;
  const units = pairs.map(
    ([source, target]) => `    <tu>\n${variant(sourceCode, source)}${variant(targetCode, target)}    </tu>\n`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="seq2rnn" creationtoolversion="1" segtype="sentence" o-tmf="seq2rnn"
    adminlang="en" srclang="${escaped(sourceCode)}" datatype="plaintext"/>
  <body>
${units.join("")}  </body>
</tmx>
`;
}
