import { NO_CHARACTER } from '../interface.generated.js';

/** Ascending code points. The set begins at the first, ends before the second, begins again at the third, and so on. */
export type CharSet = readonly number[];

export const ANY: CharSet = [0, NO_CHARACTER];
/** What assertions see beyond either end of the text. */
export const TEXT_EDGE: CharSet = [NO_CHARACTER, NO_CHARACTER + 1];

/** From pairs of first and last code point, in any order. */
export function setOfRanges(ranges: readonly number[]): CharSet {
  return unionOf([ranges.map((codePoint, i) => codePoint + (i & 1))]);
}

/** From pairs of first and last character, such as `'09af'`. */
export function setOfPairs(pairs: string): CharSet {
  return setOfRanges(Array.from(pairs, (character) => character.codePointAt(0) as number));
}

export function unionOf(sets: Iterable<CharSet>): CharSet {
  // A range as one number, so that a typed array can sort them.
  const scale = 2 ** 21;
  const ranges: number[] = [];
  for (const set of sets) for (let i = 0; i < set.length; i += 2) ranges.push(set[i] * scale + set[i + 1]);
  const edges: number[] = [];
  for (const range of new Float64Array(ranges).sort()) {
    const start = Math.floor(range / scale) | 0;
    const end = (range - start * scale) | 0;
    const last = edges.length - 1;
    if (last < 0 || start > edges[last]) edges.push(start, end);
    else if (end > edges[last]) edges[last] = end;
  }
  return edges;
}

/** Every other character. It never holds the text's edge. */
export function complementOf(set: CharSet): CharSet {
  const edges = set.filter((edge) => edge < NO_CHARACTER);
  if (edges[0] === 0) edges.shift();
  else edges.unshift(0);
  if (edges.length & 1) edges.push(NO_CHARACTER);
  return edges;
}

export function without(set: CharSet, ...others: CharSet[]): CharSet {
  return complementOf(unionOf([complementOf(set), ...others]));
}

export function contains(set: CharSet, codePoint: number): boolean {
  let low = 0;
  for (let high = set.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (set[middle] <= codePoint) low = middle + 1;
    else high = middle;
  }
  return (low & 1) === 1;
}

/** The members, if there are no more than `most`. */
export function membersOf(set: CharSet, most: number): number[] | undefined {
  const members: number[] = [];
  for (let i = 0; i < set.length; i += 2) {
    if (members.length + set[i + 1] - set[i] > most) return undefined;
    for (let codePoint = set[i]; codePoint < set[i + 1]; codePoint++) members.push(codePoint);
  }
  return members;
}

/** Works a value out once for each object that it is asked about. */
export function remembered<Key extends object, Value>(workOut: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined && !known.has(key)) {
      value = workOut(key);
      known.set(key, value);
    }
    return value as Value;
  };
}
