// Lays the letters of one group of a text, as `readLetters` listed them, against those of a keyword's form.
import { AFTER_PUNCTUATION, MAX_GAP, PINNED } from '../lexicon';
import { kindAt } from '../read/table';
import {
  CAPITAL_LETTER,
  CLASS_MASK,
  CONTINUES,
  CONTRACTION,
  DIGIT,
  LINE_BREAK,
  REPEATS,
  SMALL_LETTER,
  SPACE_AFTER_STOP,
  STOP_RUN,
  WHITE,
  WIDE_STOP,
} from '../read/tokens';
import { letterAt, unitAt } from '../workspace';
import { canRead, formLetters, ownGapBefore, takesStarAt, traitsOf } from './form';

/** An edge lists the stops among this many letters after its first, and of the later ones only the last. */
const MAX_FURTHER_LETTERS = 16;
/** Fewer letters, with a stop or a space between them, occur in prose: "a. m." */
export const MIN_SPELLED_OUT = 3;
export const NO_STAR: u32 = u32.MAX_VALUE;

// A form is aligned again, with one of these added, if the first try asks for it.
/** Each letter must stand alone, and then neither prose nor separators between copies part them: "s. p. a. a. m". */
export const SPELLED_OUT: u32 = 1;
/** No white space is crossed that the keyword lacks, so the match may start inside a word. */
export const UNSPACED: u32 = 2;

let mode: u32 = 0;
/** Something was refused that would be taken in a word that is spelled out. */
export let mayBeSpelledOut = false;
/** White space was crossed that the keyword lacks. */
export let crossedSpace = false;
/** The position of the star that stands for a letter. */
export let starPosition: u32 = NO_STAR;

export function beginAlignment(newMode: u32): void {
  mode = newMode;
  crossedSpace = false;
  if (newMode === 0) mayBeSpelledOut = false;
}

export function setStar(position: u32): void {
  starPosition = position;
}

/** The stop in "sp. am" or "SP. AM" is inside a word of the keyword, and no sentence begins after it. */
function isStopInsideWord(at: i32, index: i32): bool {
  const letter = letterAt(at);
  if (
    formLetters < MIN_SPELLED_OUT ||
    letter.separators !== 2 ||
    letter.gapTraits & (LINE_BREAK | WIDE_STOP) ||
    ownGapBefore(index) !== 0
  )
    return false;
  const next = kindAt(letter.start) & CLASS_MASK;
  if (next === CAPITAL_LETTER) return (kindAt(letterAt(at - 1).start) & CLASS_MASK) === CAPITAL_LETTER;
  return next === SMALL_LETTER || next === DIGIT || (next === 0 && unitAt(letter.start) < 0x80);
}

/** Whether the gap before the letter `at` is the end of a sentence, or the apostrophe of a contraction. */
function isProse(at: i32, index: i32): bool {
  const gap = u32(letterAt(at).gapTraits);
  if (gap & CONTRACTION || (gap & (WIDE_STOP | STOP_RUN)) === WIDE_STOP) return true;
  return (gap & SPACE_AFTER_STOP) !== 0 && !isStopInsideWord(at, index);
}

/** Whether the gap before the letter `at` can stand before the form's letter `index`. */
export function canCross(at: i32, index: i32, isInsideCharacter: bool, followsContraction: bool): bool {
  const letter = letterAt(at);
  const isSpelledOut = (mode & SPELLED_OUT) !== 0;
  if (letter.skipped === 0) return !isSpelledOut || isInsideCharacter;
  if (letter.separators > max(MAX_GAP, ownGapBefore(index))) return false;
  if (letter.gapTraits & WHITE && ownGapBefore(index) === 0) {
    if (mode & UNSPACED) return false;
    crossedSpace = true;
  }
  if (isSpelledOut || traitsOf(index) & AFTER_PUNCTUATION || !(followsContraction || isProse(at, index)))
    return true;
  mayBeSpelledOut = true;
  return false;
}

function fits(at: i32, index: i32): bool {
  const letter = letterAt(at);
  return letter.start === starPosition ? takesStarAt(index) : canRead(letter.token, index);
}

/** A star parts the run that begins or ends a keyword, and what lies on its inner side may have copies. */
function isInsideStar(at: i32, step: i32, first: i32): bool {
  if (starPosition === NO_STAR) return false;
  return step < 0 ? letterAt(at).start > starPosition : first === 0 || letterAt(at).start < starPosition;
}

/** Whether the letter `at` can be one more copy of the form's letter `index`, which the letter `from` was. */
function isCopy(at: i32, from: i32, index: i32, first: i32): bool {
  const token = letterAt(at).token;
  if (index === 0 || index === formLetters - 1) return false;
  if (traitsOf(index) & PINNED && !isInsideStar(at, at - from, first)) return false;
  if (!(token & REPEATS) || !canRead(token, index) || letterAt(from).start === starPosition) return false;
  // In running text, copies join only while no separator parts them, or "bad dog" would share a d.
  const separators = u32(letterAt(max(at, from)).separators);
  if (separators === 0) return true;
  if (mode & SPELLED_OUT) return separators <= MAX_GAP;
  mayBeSpelledOut = true;
  return false;
}

/** The states after one more letter of the text. Bit `n` says that the last letter stood for the form's `n`th on. */
function advance(states: u64, at: i32, step: i32, first: i32, size: i32): u64 {
  const later = step > 0 ? at : at + 1;
  let next: u64 = 0;
  for (let left = states; left !== 0; left &= left - 1) {
    const taken = i32(ctz(left));
    const index = first + taken * step;
    if (isCopy(at, at - step, index, first)) next |= u64(1) << taken;
    if (
      taken + 1 < size &&
      fits(at, index + step) &&
      canCross(later, step > 0 ? index + 1 : index, (letterAt(later).token & CONTINUES) !== 0, false)
    ) {
      next |= u64(2) << taken;
    }
  }
  return next;
}

/** Whether all `count` letters are the form's `size` letters from `first`. */
export function alignsWhole(count: i32, first: i32, size: i32): bool {
  let states = u64(fits(0, first));
  for (let at = 1; at < count && states !== 0; at++) states = advance(states, at, 1, first, size);
  return ((states >> (size - 1)) & 1) !== 0;
}

/** The letter at which the last `alignEdge` gave up. */
export let alignedTo = 0;
/** Its last stop is one that a later one would have replaced. */
export let hasFarStop = false;

/**
 * Goes from the letter `from` by `step`, among the first `count`, and from the form's letter `first` likewise. Lists
 * in `stops` the letters at which the form's `size` letters are used up, and counts them.
 */
export function alignEdge(from: i32, step: i32, count: i32, first: i32, size: i32, stops: usize): i32 {
  let stopCount = 0;
  hasFarStop = false;
  let states = u64(fits(from, first));
  for (alignedTo = from; states !== 0; states = advance(states, alignedTo, step, first, size)) {
    if ((states >> (size - 1)) & 1) {
      if (!hasFarStop) stopCount++;
      store<i32>(stops + ((stopCount - 1) << 2), alignedTo);
      hasFarStop = abs(alignedTo - load<i32>(stops)) > MAX_FURTHER_LETTERS;
    }
    alignedTo += step;
    if (u32(alignedTo) >= u32(count)) break;
  }
  return stopCount;
}
