// Inputs chosen to hurt: long failure chains, long keywords, a prefilter that passes everything, a wide alphabet.
import { flatten, seededRandom } from './workloads.js';

function randomText(letters, length, random) {
  return Array.from({ length }, () => letters[Math.floor(random() * letters.length)]).join('');
}

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

/** a…ab of every length, against a run of a. */
const letterRun = (units) => ({
  keywords: Array.from({ length: 2000 }, (_, i) => `${'a'.repeat(i + 1)}b`),
  text: `${'a'.repeat(units - 1)}b`,
});

function withOthers(keywords, random) {
  return [...keywords, ...new Set(Array.from({ length: 50_000 }, () => randomText(ALPHABET, 8, random)))];
}

const CASES = {
  'letter-run': letterRun,
  /** The same among so many other keywords that the dense automaton is not built. */
  'letter-run-large': (units, random) => {
    const { keywords, text } = letterRun(units);
    return { keywords: withOthers(keywords, random), text };
  },
  /** The same again, with a run of five letters in turn. */
  'pattern-run-large': (units, random) => {
    const text = `${'abcde'.repeat(units / 5)}!`;
    const keywords = Array.from({ length: 2000 }, (_, i) => `${text.slice(i % 5, (i % 5) + i + 1)}!`);
    return { keywords: withOthers(keywords, random), text };
  },
  /** The text is the keywords, most of them spoilt in their last letter. */
  'long-keywords': (units, random) => {
    const keywords = Array.from({ length: 100 }, () => randomText(ALPHABET, 5000, random));
    const piece = (i) => (i % 10 === 0 ? keywords[i % 100] : `${keywords[i % 100].slice(0, -1)}.`);
    return { keywords, text: Array.from({ length: units / 5000 }, (_, i) => piece(i)).join('') };
  },
  /** The twelve letters at each position of the text begin a keyword, which then goes on otherwise. */
  'all-candidates': (units, random) => {
    const cycle = randomText(ALPHABET, 50_000, random);
    const keywords = Array.from(cycle, (_, i) => `${(cycle + cycle).slice(i, i + 12)}!`);
    return { keywords, text: `${cycle.repeat(units / cycle.length)}!` };
  },
  /** Every string of 14 bits begins a keyword, so each position passes the filter and walks far. */
  'two-letters': (units, random) => ({
    keywords: Array.from({ length: 1 << 14 }, (_, i) => `${i.toString(2).padStart(14, '0')}0110100110010110`),
    text: randomText('01', units, random),
  }),
  'wide-alphabet': (units, random) => {
    const letters = Array.from({ length: 20_000 }, (_, i) => String.fromCharCode(0x4e00 + i));
    const keywords = new Set(
      Array.from(
        { length: 200_000 },
        (_, i) => letters[i % 20_000] + randomText(letters, 1 + (i % 3), random),
      ),
    );
    return { keywords: [...keywords], text: randomText(letters, units, random) };
  },
};

export const WORST_CASE_NAMES = Object.keys(CASES);

export function loadWorstCase(name, units = 1_000_000) {
  return flatten(CASES[name](units, seededRandom(3)));
}
