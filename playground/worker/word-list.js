// A word list here is UTF-8, one keyword a line. Other forms are named and refused: `acor compile` reads them.

const COMPILE = 'Give one keyword a line, or make a snapshot file of it with "acor compile".';

/** The keywords of a text. `label` names it in a message. */
export function parseLines(text, label) {
  if (/^\s*(?:\[\s*"|\{\s*")/.test(text)) throw new Error(`${label} is JSON. ${COMPILE}`);
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const row = lines.findIndex((line) => line.includes('\t'));
  if (row >= 0) throw new Error(`${label} has cells with a tab between them, on line ${row + 1}. ${COMPILE}`);
  return lines.filter((line) => /\P{White_Space}/u.test(line));
}

export async function readLines(file) {
  if (/\.(csv|tsv|xlsx?|ods|numbers)$/i.test(file.name))
    throw new Error(`${file.name} is a table. ${COMPILE}`);
  const notUtf8 = new Error(`${file.name} is neither UTF-8 text nor a snapshot file. Save it as UTF-8.`);
  const bytes = await file.arrayBuffer();
  let text;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw notUtf8;
  }
  // UTF-16 without a byte order mark passes for UTF-8.
  if (text.includes('\0')) throw notUtf8;
  return parseLines(text, file.name);
}

/** Seeded nonsense words, all different, to try a large dictionary with. */
export function randomWords(count) {
  let state = 1;
  const letters = (length) =>
    Array.from({ length }, () => {
      state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
      return String.fromCharCode(0x61 + ((state >>> 16) % 26));
    }).join('');
  const words = new Set();
  while (words.size < count) words.add(letters(8 + (words.size % 5)));
  return words;
}
