// Go's character rules. The runtime's own (`toLowerCase`, `trim`, `\p{L}`) differ from Go's and between
// runtimes, and two programs that share a dictionary must agree on what a keyword is.
import { LOWERCASE_RUNS, WHITE_SPACE, WORD_EDGE_GAPS } from './unicode.generated.js';

let lowercase: Map<number, number> | undefined;
let wordEdges: number[] | undefined;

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
  if (codePoint < 0x80) {
    const isLetter = ((codePoint | 0x20) - 0x61) >>> 0 < 26;
    return isLetter || (codePoint - 0x30) >>> 0 < 10 || codePoint === 0x5f;
  }
  const edges = wordEdges ?? decodeWordEdges();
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
  return wordEdges;
}

export function isHighSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xd800;
}

export function isLowSurrogate(unit: number): boolean {
  return (unit & 0xfc00) === 0xdc00;
}
