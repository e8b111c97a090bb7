// Go's character rules. The runtime's own (`toLowerCase`, `trim`, `\p{L}`) differ from Go's and between
// runtimes, and two programs that share a dictionary must agree on what a keyword is.
import { LOWERCASE_RUNS, WHITE_SPACE, WORD_EDGE_GAPS } from './unicode.generated.js';

let lowercase: Map<number, number> | undefined;
let wordEdges: number[] | undefined;
/** 1 for each word character below U+10000. Made with `wordEdges`. */
let wordUnits: Uint8Array;

/** Every code point that lowercasing changes, with its result. Neither side changes UTF-16 length. */
export function lowercaseTable(): ReadonlyMap<number, number> {
  if (lowercase) return lowercase;
  lowercase = new Map();
  for (let run = 0, first = 0; run < LOWERCASE_RUNS.length; run += 4) {
    const [gap, count, step, delta] = LOWERCASE_RUNS.slice(run, run + 4);
    first += gap;
    for (let i = 0; i < count; i++) lowercase.set(first + i * step, first + i * step + delta);
  }
  return lowercase;
}

export function isWhiteSpace(codePoint: number): boolean {
  const mayBe = codePoint <= 0x20 || (codePoint >= 0x85 && codePoint <= 0x3000);
  return mayBe && WHITE_SPACE.includes(codePoint);
}

/** A letter, a decimal digit, a mark or `_`. */
export function isWordCharacter(codePoint: number): boolean {
  if (codePoint < 0x80) return isAsciiLetterOrDigit(codePoint) || codePoint === 0x5f;
  const edges = wordEdges ?? decodeWordEdges();
  if (codePoint < 0x10000) return wordUnits[codePoint] === 1;
  let low = 0;
  for (let high = edges.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (edges[middle] <= codePoint) low = middle + 1;
    else high = middle;
  }
  return (low & 1) === 1;
}

function decodeWordEdges(): number[] {
  wordEdges = [];
  for (const gap of WORD_EDGE_GAPS) wordEdges.push((wordEdges.at(-1) ?? 0) + gap);
  wordUnits = new Uint8Array(0x10000);
  for (let i = 0; i < wordEdges.length; i += 2) wordUnits.fill(1, wordEdges[i], wordEdges[i + 1]);
  return wordEdges;
}

export function isAsciiLetterOrDigit(unit: number): boolean {
  return ((unit | 0x20) - 0x61) >>> 0 < 26 || (unit - 0x30) >>> 0 < 10;
}

export function isHighSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xd800;
}

export function isLowSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xdc00;
}

/** `at`, or the position after it if that lies between the halves of a surrogate pair. */
export function pastPair(text: string | Uint16Array, at: number): number {
  if (at >= text.length) return at;
  const splits =
    typeof text === 'string'
      ? isLowSurrogate(text.charCodeAt(at)) && isHighSurrogate(text.charCodeAt(at - 1))
      : isLowSurrogate(text[at]) && isHighSurrogate(text[at - 1]);
  return splits ? at + 1 : at;
}
