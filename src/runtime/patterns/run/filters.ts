// What an entry asks of a match beyond its pattern: `check` and `minEntropy`.
import { isAsciiLetterOrDigit, isWordCharacter } from '../../../format/unicode.js';
import { unitsToString } from '../../../support/units.js';
import { joinsWords } from '../../search/boundaries.js';
import type { Rule } from '../compile/plan.js';
import type { TextTail } from './text-tail.js';

export interface Candidate {
  start: number;
  end: number;
  /** What is reported: the group named `match`, or else the whole. */
  spanStart: number;
  spanEnd: number;
}

/** The pattern's matches from `start` to each end up to `lastEnd`, shortest first. Undefined if they need more text. */
export type EndLister = (start: number, lastEnd: number) => Candidate[] | undefined;

const NEITHER_LETTER_NOR_DIGIT = /[^\p{L}\p{Nd}]/gu;

function textOf(tail: TextTail, start: number, end: number): string {
  return unitsToString(tail.view(start, end), 0, end - start);
}

/** Shannon's, in bits a character. */
function entropyOf(text: string): number {
  const counts = new Map<string, number>();
  let total = 0;
  for (const character of text) {
    counts.set(character, (counts.get(character) ?? 0) + 1);
    total++;
  }
  let bits = 0;
  for (const count of counts.values()) bits += count * Math.log2(total / count);
  return bits / total;
}

function passesCheck({ checksum }: Rule, tail: TextTail, { spanStart, spanEnd }: Candidate): boolean {
  return checksum?.(textOf(tail, spanStart, spanEnd).replace(NEITHER_LETTER_NOR_DIGIT, '')) ?? true;
}

export function hasEntropy({ minEntropy }: Rule, tail: TextTail, { spanStart, spanEnd }: Candidate): boolean {
  // The slack is for rounding, where the entropy is exactly the least allowed.
  return minEntropy <= 0 || entropyOf(textOf(tail, spanStart, spanEnd)) >= minEntropy - 1e-9;
}

function joinsRun(codePoint: number | undefined): boolean {
  if (codePoint === undefined) return false;
  return codePoint < 0x80
    ? isAsciiLetterOrDigit(codePoint)
    : isWordCharacter(codePoint) && joinsWords(codePoint);
}

/** The positions from `start` to `end` that lie neither inside a run of letters or digits nor inside a pair. */
function cutsIn(tail: TextTail, start: number, end: number): number[] {
  const cuts: number[] = [];
  let position = Math.max(start - 2, tail.start);
  let previous: number | undefined;
  for (const character of textOf(tail, position, Math.min(end + 2, tail.end))) {
    const next = character.codePointAt(0);
    if (position >= start && position <= end && !(joinsRun(previous) && joinsRun(next))) cuts.push(position);
    previous = next;
    position += character.length;
  }
  if (position === end) cuts.push(end);
  return cuts;
}

/**
 * The match if it passes its check. If not, the pattern's other matches inside it that do: leftmost, then longest,
 * without overlaps. Undefined while that depends on text to come.
 */
export function checked(
  rule: Rule,
  tail: TextTail,
  isEnd: boolean,
  match: Candidate,
  listEnds: EndLister,
): Candidate[] | undefined {
  if (passesCheck(rule, tail, match)) return [match];
  if (match.end === tail.end && !isEnd) return undefined;
  const cuts = cutsIn(tail, match.start, match.end);
  const isWhole = match.spanStart === match.start && match.spanEnd === match.end;
  if (isWhole && cuts.every((cut) => cut === match.start || cut === match.end)) return [];
  const passed: Candidate[] = [];
  // Where a group is reported, it is the group that must not begin inside a run.
  const starts = match.spanStart === match.start ? cuts : new Set([match.start, ...cuts]);
  for (const start of starts) {
    if (start === match.end || start < (passed.at(-1)?.end ?? start)) continue;
    const others = listEnds(start, match.end);
    if (others === undefined) return undefined;
    const best = others.findLast(
      (other) =>
        cuts.includes(other.spanStart) && cuts.includes(other.spanEnd) && passesCheck(rule, tail, other),
    );
    if (best) passed.push(best);
  }
  return passed;
}
