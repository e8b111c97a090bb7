// What an entry asks of a match beyond its pattern: `check` and `minEntropy`.
import { isAsciiLetterOrDigit, isWordCharacter } from '../../../format/unicode.js';
import { unitsToString } from '../../../support/units.js';
import { joinsWords } from '../../search/boundaries.js';
import type { Rule } from '../compile/plan.js';
import { MATCH_END, MATCH_WORDS, SPAN_END, SPAN_START } from '../interface.generated.js';
import { MAX_CHECKED_UNITS } from '../limits.js';
import type { Runnable } from './machine.js';
import type { TextTail } from './text-tail.js';

export interface Candidate {
  start: number;
  end: number;
  /** What is reported: the group named `match`, or else the whole. */
  spanStart: number;
  spanEnd: number;
}

/** A pattern's matches from `start` to each of their ends, shortest first. Undefined if they need more text. */
type EndLister = (start: number) => Candidate[] | undefined;

const NEITHER_LETTER_NOR_DIGIT = /[^\p{L}\p{Nd}]/gu;

const lettersOf = (text: string) => text.replace(NEITHER_LETTER_NOR_DIGIT, '');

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

export function hasEntropy({ minEntropy }: Rule, tail: TextTail, { spanStart, spanEnd }: Candidate): boolean {
  // The slack is for rounding, where the entropy is exactly the least allowed.
  return minEntropy <= 0 || entropyOf(textOf(tail, spanStart, spanEnd)) >= minEntropy - 1e-9;
}

function joinsRun(codePoint: number): boolean {
  return codePoint < 0x80
    ? isAsciiLetterOrDigit(codePoint)
    : isWordCharacter(codePoint) && joinsWords(codePoint);
}

/**
 * The letters and digits of a match, and by offset in it, how many of their units come before. That is undefined
 * inside a run of letters or digits, and inside a pair.
 */
function cutsOf(
  tail: TextTail,
  { start, end }: Candidate,
): { letters: string; cuts: (number | undefined)[] } {
  const cuts = new Array<number | undefined>(end - start + 1);
  let letters = '';
  let position = Math.max(start - 2, tail.start);
  let wasInRun = false;
  for (const character of textOf(tail, position, Math.min(end + 2, tail.end))) {
    const codePoint = character.codePointAt(0) as number;
    const isInRun = joinsRun(codePoint);
    if (position >= start && position <= end && !(wasInRun && isInRun))
      cuts[position - start] = letters.length;
    if (position >= start && position < end)
      letters += codePoint >= 0x80 ? lettersOf(character) : isInRun ? character : '';
    wasInRun = isInRun;
    position += character.length;
  }
  if (position === end) cuts[end - start] = letters.length;
  return { letters, cuts };
}

/** Puts the text around `match` in the machine, where it must stay for as long as the lister is used. */
export function endLister(
  set: Runnable,
  index: number,
  tail: TextTail,
  isEnd: boolean,
  match: Candidate,
): EndLister {
  const { machine, program } = set;
  const { units, words } = machine.scanner;
  const origin = Math.max(tail.start, match.start - set.lookBehind);
  const lastEnd = Math.min(tail.end, match.end + MAX_CHECKED_UNITS);
  const end = Math.min(tail.end, lastEnd + set.lookAhead);
  const isTextEnd = isEnd && end === tail.end;
  units.set(tail.view(origin, end), machine.text >>> 1);
  return (start) => {
    const count = machine.exports.listEnds(
      program.address,
      index,
      start - origin,
      lastEnd - origin,
      end - origin,
      isTextEnd,
    );
    if (count < 0) return undefined;
    const ends: Candidate[] = [];
    for (let at = machine.output; at < machine.output + count; at += MATCH_WORDS) {
      const spanStart = origin + words[at + SPAN_START];
      ends.push({
        start,
        end: origin + words[at + MATCH_END],
        spanStart,
        spanEnd: origin + words[at + SPAN_END],
      });
    }
    return ends;
  };
}

/**
 * The match if it passes its check. If not, the pattern's other matches that start inside it and do: leftmost,
 * then longest. The last may end beyond it, as a card number does after a postcode. Undefined while that depends on
 * text to come.
 */
export function checked(
  { checksum }: Rule,
  tail: TextTail,
  isEnd: boolean,
  match: Candidate,
  listerFor: (match: Candidate) => EndLister,
): Candidate[] | undefined {
  if (checksum === undefined || checksum(lettersOf(textOf(tail, match.spanStart, match.spanEnd))))
    return [match];
  if (match.end === tail.end && !isEnd) return undefined;
  const inside = cutsOf(tail, match);
  const passes = ({ end, spanStart, spanEnd }: Candidate): boolean => {
    // A group that lies wholly beyond belongs to the pattern's next match.
    if (spanStart >= match.end) return false;
    const { letters, cuts } = end > match.end ? cutsOf(tail, { ...match, end }) : inside;
    const from = cuts[spanStart - match.start];
    const to = cuts[spanEnd - match.start];
    return from !== undefined && to !== undefined && checksum(letters.slice(from, to));
  };
  const listEnds = listerFor(match);
  const passed: Candidate[] = [];
  for (let start = match.start; start < match.end; start++) {
    // Where a group is reported, it is the group that must not begin inside a run.
    if (start > match.start && inside.cuts[start - match.start] === undefined) continue;
    const others = listEnds(start);
    if (others === undefined) return undefined;
    const best = others.findLast(passes);
    if (best === undefined) continue;
    passed.push(best);
    start = best.end - 1;
  }
  return passed;
}
