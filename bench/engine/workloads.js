// Dictionaries and texts to measure on: real ones from a folder of corpora, or generated ones of like shape.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';

const TEXT_UNITS = 1_000_000;

const range = (first, count) => Array.from({ length: count }, (_, i) => String.fromCodePoint(first + i));
const LATIN = [...'etaoinshrdlcumwfgypbvkjxqz'];

/** `text` names the corpus. The rest describes the generated stand-in. */
const PAIRS = {
  'en-100': { text: 'en', size: 100, letters: LATIN, lengths: [5, 11] },
  moderation: { text: 'en', size: 2600, letters: LATIN, lengths: [3, 12] },
  'en-10k': { text: 'en', size: 10_000, letters: LATIN, lengths: [5, 11] },
  'en-large': { text: 'en', size: 485_000, letters: LATIN, lengths: [4, 14] },
  'zh-large': { text: 'zh', size: 337_000, letters: range(0x4e00, 8000), lengths: [2, 4] },
  'ko-words': { text: 'ko', size: 99_000, letters: range(0xac00, 1500), lengths: [2, 5] },
  domains: { text: 'urls', size: 334_000, letters: LATIN, lengths: [6, 30], suffix: '.com' },
};

const hex = (bits, random) =>
  Math.floor(random() * 2 ** bits)
    .toString(16)
    .padStart(4, '0');

/** ACOR's own scale test. */
const SCALE_PATTERNS = {
  shared: (i) => `shared-prefix-${i}`,
  hex: (i, random) => `${hex(12, random)}-${i}`,
  korean: (i, random) => `한국어-${hex(16, random)}-키워드-${i}`,
};

export const PAIR_NAMES = Object.keys(PAIRS);
export const MILLION_NAMES = Object.keys(SCALE_PATTERNS).map((name) => `1m-${name}`);

export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Early letters are the commoner. */
function randomWord(letters, [shortest, longest], random) {
  const length = shortest + Math.floor(random() * (longest - shortest + 1));
  return Array.from({ length }, () => letters[Math.floor(random() ** 2.5 * letters.length)]).join('');
}

/** Random words, of which one in fifty is a keyword. */
export function textAround(keywords, letters = LATIN, units = TEXT_UNITS) {
  const random = seededRandom(2);
  const words = [];
  for (let length = 0; length < units; length += words.at(-1).length + 1) {
    words.push(
      random() < 0.02
        ? keywords[Math.floor(random() * keywords.length)]
        : randomWord(letters, [1, 8], random),
    );
  }
  return words.join(' ');
}

export function scaleKeywords(pattern, count) {
  const random = seededRandom(1);
  return Array.from({ length: count }, (_, i) => SCALE_PATTERNS[pattern](String(i).padStart(8, '0'), random));
}

function generatePair({ size, letters, lengths, suffix = '' }) {
  const random = seededRandom(1);
  const keywords = new Set();
  while (keywords.size < size) keywords.add(randomWord(letters, lengths, random) + suffix);
  return { keywords: [...keywords], text: textAround([...keywords], letters) };
}

export function readCorpus(folder, name) {
  const path = join(folder, `${name}.txt`);
  return (existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`))).toString();
}

/** Through JSON, so that every keyword is a flat string of its own, as a program's would be. */
export const flatten = (strings) => JSON.parse(JSON.stringify(strings));

export function loadWorkload(name, corpora) {
  if (name.startsWith('1m-')) {
    const keywords = flatten(scaleKeywords(name.slice(3), 1_000_000));
    return { keywords, text: textAround(keywords) };
  }
  if (corpora === undefined) return generatePair(PAIRS[name]);
  return {
    keywords: flatten(readCorpus(corpora, name).split('\n').filter(Boolean)),
    text: readCorpus(corpora, PAIRS[name].text),
  };
}
