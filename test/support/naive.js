// The plainest possible matcher, which the property tests hold the engine to.
import { normalizeKeyword, toLowercase } from '../../dist/format/keyword.js';
import { isWordCharacter } from '../../dist/format/unicode.js';

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

function occurrences(keywords, text, caseSensitive) {
  const folded = caseSensitive ? text : toLowercase(text);
  const found = [];
  for (const keyword of new Set(keywords.map((each) => normalizeKeyword(each, { caseSensitive })))) {
    for (let start = folded.indexOf(keyword); start >= 0; start = folded.indexOf(keyword, start + 1)) {
      found.push({ keyword, start, end: start + keyword.length });
    }
  }
  return found.sort((a, b) => a.end - b.end || a.start - b.start);
}

function hasBoundary(text, position, side, { wholeWord, isWordChar = isWordCharacter }) {
  const before = [...text.slice(Math.max(0, position - 2), position)].at(-1) ?? '';
  const after = [...text.slice(position, position + 2)][0] ?? '';
  const neighbour = side === 'prefix' ? before : after;
  if (wholeWord === 'mixed' && UNSPACED.test(before + after)) return true;
  return ![true, 'mixed', side].includes(wholeWord) || !neighbour || !isWordChar(neighbour.codePointAt(0));
}

function leftmostLongest(found) {
  const chosen = [];
  for (const match of found.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (match.start >= (chosen.at(-1)?.end ?? 0)) chosen.push(match);
  }
  return chosen;
}

function offsetTable(text, offsets) {
  const table = [0];
  let position = 0;
  for (const character of text) {
    const width = { codePoint: 1, utf8: Buffer.byteLength(character) }[offsets] ?? character.length;
    table[position + character.length] = table[position] + width;
    position += character.length;
  }
  return table;
}

/** Takes a search's options, with `allow` as a list of phrases, and `caseSensitive`. `find` lists occurrences. */
export function naiveMatches(keywords, text, options = {}, find = occurrences) {
  const phrases = find(options.allow ?? [], text, options.caseSensitive);
  const found = find(keywords, text, options.caseSensitive).filter(
    ({ start, end }) =>
      hasBoundary(text, start, 'prefix', options) &&
      hasBoundary(text, end, 'suffix', options) &&
      !phrases.some((phrase) => phrase.start <= start && phrase.end >= end),
  );
  const table = offsetTable(text, options.offsets);
  return (options.kind === 'leftmost-longest' ? leftmostLongest(found) : found).map(
    ({ keyword, start, end }) => ({
      keyword,
      start: table[start],
      end: table[end],
    }),
  );
}

/** A seeded source of random choices. */
export function seededRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const below = (bound) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return Math.floor(((state >>> 0) / 2 ** 32) * bound);
  };
  const pick = (choices) => choices[below(choices.length)];
  const list = (length, make) => Array.from({ length }, make);
  return { below, pick, list, word: (letters, length) => list(length, () => pick(letters)).join('') };
}
