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

/** A number that is not part of a longer word, number, decimal fraction or hyphenated id. */
export function wholeNumber(pattern: string): string {
  return String.raw`(?<![A-Za-z\d]|\d[.-])(?:${pattern})(?![A-Za-z\d]|[.-]\d)`;
}

/**
 * For a value that says too little by itself: a check digit still passes one random number in ten. `names` may stand
 * inside a longer word, as in `customerPhone`. `acronyms` must stand apart from other letters.
 */
export function labelled(names: string[], acronyms: string[] = []): Nearby {
  const patterns = [...names, ...acronyms.map((acronym) => `(?<![a-z])${acronym}(?![a-z])`)];
  return { any: [{ pattern: patterns.join('|'), caseSensitive: false }], within: 40 };
}
