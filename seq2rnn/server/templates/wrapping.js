// Finds the lines that only go on with the sentence above them, as in text from a PDF or an email.

const ENDS_SENTENCE = /[\p{Sentence_Terminal}:：…][\p{Pe}\p{Pf}\p{Pi}"'*_]*\s*$/u;
const STARTS_ITEM = /^\s*(?:[•◦▪‣·●○■➢►✓→>#|]|[-*+–—]\s|\(?(?:\d{1,3}|\p{L}|[ivx]+)[.)]\s)/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}、，]/gu;
const SHORTEST_FULL_LINE = 30;
const FULL_SHARE = 0.85;

/** Groups the lines into passages. Each has its `lines`, and the `text` that they make together. */
export function findPassages(lines) {
  const passages = [];
  for (let start = 0, end; start < lines.length; start = end) {
    for (end = start + 1; lines[end - 1].trim() && lines[end]?.trim(); ) end++;
    const paragraph = lines.slice(start, end);
    const longest = paragraph.reduce((most, line) => Math.max(most, width(line)), 0);
    const lastEnd = paragraph.findLastIndex((line) => ENDS_SENTENCE.test(line.slice(-20)));
    paragraph.forEach((line, n) => {
      const above = passages.at(-1);
      if (n && goesOn(above, line, longest, n <= lastEnd)) {
        above.text = joined(above.text.trimEnd(), line.trimStart());
        above.lines.push(line);
      } else passages.push({ text: line, lines: [line] });
    });
  }
  return passages;
}

/** A list has no full stop at its end, and a heading or a greeting is shorter than a full line. */
function goesOn({ text, lines }, next, longest, endsLater) {
  const line = lines.at(-1).trimEnd();
  if (ENDS_SENTENCE.test(line.slice(-20)) || STARTS_ITEM.test(next)) return false;
  if ([line, next].some((x) => x.trim().includes("\t"))) return false;
  const withNextWord = width(`${line} ${next.trim().split(" ")[0].slice(0, 20)}`);
  const isFull = width(line) >= SHORTEST_FULL_LINE && withNextWord >= FULL_SHARE * longest;
  if (!/^\P{L}{0,9}\p{Ll}/u.test(next.trimStart()) || /^\s*\d/.test(next)) return isFull && endsLater;
  if (line.endsWith(",") && text.split(" ").length <= 3) return false;
  return endsLater || (/^\P{L}*\p{Lu}/u.test(text) && text.includes(" "));
}

const width = (line) => line.trimEnd().replace(UNSPACED, "xx").length;

function joined(text, next) {
  if (/\p{Ll}[-\xad]$/u.test(text.slice(-3)) && /^\p{Ll}/u.test(next)) return text.slice(0, -1) + next;
  const needsNoSpace = /\p{L}-$/u.test(text.slice(-3)) || (text.at(-1) + next[0]).match(UNSPACED)?.length === 2;
  return needsNoSpace ? text + next : `${text} ${next}`;
}
