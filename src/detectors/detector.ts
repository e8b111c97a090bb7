// What the ready-made entries share.
import type { Nearby } from '../format/context.js';
import type { PatternEntry } from '../format/entry.js';

export interface DetectorData {
  /** Such as `'email'` or `'github'`. Several entries may have one type. It is a valid label for pseudonyms. */
  type: string;
}

/** An ordinary entry, and plain JSON. It states its own case rule, so it means the same in any list. */
export interface Detector extends PatternEntry<DetectorData> {
  pattern: string;
  data: DetectorData;
}

export type Rules = Pick<Detector, 'caseSensitive' | 'check' | 'minEntropy' | 'near' | 'unless'>;

export const ANY_CASE: Rules = { caseSensitive: false };

export function detector(type: string, pattern: string, rules: Rules = {}): Detector {
  return { pattern, caseSensitive: true, ...rules, data: { type } };
}

/** A number starts nowhere inside a word, a number, a decimal fraction or a hyphenated id. */
export const NUMBER_START = String.raw`(?<![A-Za-z\d])(?<!\d[.-])`;

export function wholeNumber(pattern: string): string {
  return String.raw`${NUMBER_START}(?:${pattern})(?![A-Za-z\d])(?![.-]\d)`;
}

/**
 * A `shape` that begins as `start` says. Patterns without a literal share one automaton, which leaves look-arounds
 * for later. It stays small and fast only while it need not count far or tell digits apart, so a look-ahead does that.
 */
export function starting(start: string, shape: string): string {
  return `(?=${start})(?:${shape})`;
}

/**
 * For a value that says too little by itself: a check digit still passes one random number in ten. `names` may stand
 * inside a longer word, as in `customerPhone`. `acronyms` must stand apart from other letters.
 */
export function labelled(names: string[], acronyms: string[] = []): Nearby {
  const patterns = [...names, ...acronyms.map((acronym) => `(?<![a-z])${acronym}(?![a-z])`)];
  return { any: patterns.map((pattern) => ({ pattern, caseSensitive: false })), within: 40 };
}
