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

const onRun =
  (pattern, unit, end = '') =>
  (units) => ({
    keywords: [{ pattern, caseSensitive: true }],
    text: unit.repeat(units / unit.length) + end,
  });

/** Patterns that take a backtracker, a repeated search or a whole automaton more than linear time or memory. */
const PATTERN_CASES = {
  'nested-repeats': onRun('(a+)+$', 'a', '!'),
  'overlapping-choices': onRun('(?:a|aa)+b', 'a'),
  /** Each match is one letter, and is known only at the end of the text. */
  'late-decision': onRun('.*[^A-Z]|[A-Z]', 'A'),
  'three-wildcards': onRun('.*.*=.*;', 'x='),
  'trailing-spaces': onRun('\\s+$', ' ', 'x'),
  /** The literal is everywhere, and each hit could look back to the start. */
  'literal-after-run': onRun('\\w+example\\d', 'example'),
  'look-arounds': onRun('(?<=a{1,20})a(?!a{0,20}b)c', 'a'),
  'failing-checks': (units) => ({
    keywords: [{ pattern: '\\b(?:\\d[ -]?){12,18}\\d\\b', check: 'luhn' }],
    text: '1 '.repeat(units / 2),
  }),
  /** Its whole automaton has 2^25 states. */
  'state-explosion': (units, random) => ({
    keywords: [{ pattern: '[ab]*a[ab]{24}' }],
    text: randomText('ab', units, random),
  }),
};

export const WORST_CASE_NAMES = Object.keys(CASES);
export const PATTERN_CASE_NAMES = Object.keys(PATTERN_CASES);

export function loadWorstCase(name, units = 1_000_000) {
  return flatten((CASES[name] ?? PATTERN_CASES[name])(units, seededRandom(3)));
}
