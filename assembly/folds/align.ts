// Lays the letters of one group of a text, as `readLetters` listed them, against those of a keyword's form.
import {
  AFTER_PUNCTUATION,
  MAX_GAP,
  MAX_STRETCH,
  OWN_GAP_SHIFT,
  PINNED,
  READING_MASK,
  STARTS_GROUP,
} from './lexicon';
import { CONTINUES, PROSE, READING_SHIFT, REPEATS } from './tokens';
import { Letter, letterAt } from './workspace';

/** Once an edge has one place to stop at, others are looked for among this many more letters. */
const MAX_FURTHER_LETTERS = 16;

/** The form's traits, or 0 for a bare one. */
let traits: usize = 0;
export let formLetters = 0;
/** Every letter must stand alone, and then prose does not part them: "s. p. a. m". */
export let isSpelledOut = false;
/** A gap was refused only for being prose. */
export let metProse = false;

export function useForm(address: usize, letterCount: i32, spelledOut: bool): void {
  traits = address;
  formLetters = letterCount;
  isSpelledOut = spelledOut;
  metProse = false;
}

export function traitsOf(index: i32): u32 {
  return traits === 0 ? STARTS_GROUP : load<u8>(traits + index);
}

export function groupSize(first: i32): i32 {
  let next = first + 1;
  while (next < formLetters && !(traitsOf(next) & STARTS_GROUP)) next++;
  return next - first;
}

/** The units that a group may take, up to the start of the next. */
export function groupBudget(first: i32, size: i32): u32 {
  let tokens = u32(size);
  for (let i = first + 1; i <= first + size && i < formLetters; i++) tokens += traitsOf(i) >> OWN_GAP_SHIFT;
  return tokens * MAX_STRETCH;
}

export function canRead(token: u32, index: i32): bool {
  return (((token >> READING_SHIFT) | traitsOf(index)) & READING_MASK) !== READING_MASK;
}

/** Whether the gap before `letter` can stand before the form's letter `index`. */
export function canCross(letter: Letter, index: i32, isInsideCharacter: bool, isProse: bool): bool {
  if (letter.skipped === 0) return !isSpelledOut || isInsideCharacter;
  const wanted = traitsOf(index);
  if (letter.separators > max(MAX_GAP, wanted >> OWN_GAP_SHIFT)) return false;
  if (isSpelledOut || !(isProse || letter.gapTraits & PROSE) || wanted & AFTER_PUNCTUATION) return true;
  metProse = true;
  return false;
}

/** The states after one more letter of the text. Bit `n` says that the last letter stood for the form's `n`th on. */
function advance(states: u64, at: i32, step: i32, first: i32, size: i32): u64 {
  const token = letterAt(at).token;
  const later = letterAt(step > 0 ? at : at + 1);
  let next: u64 = 0;
  for (let left = states; left !== 0; left &= left - 1) {
    const taken = i32(ctz(left));
    const index = first + taken * step;
    const isPinned = index === 0 || index === formLetters - 1 || (traitsOf(index) & PINNED) !== 0;
    // Copies join only while no separator parts them, or "bad dog" would share a d.
    if (token & REPEATS && !isPinned && !isSpelledOut && later.separators === 0 && canRead(token, index)) {
      next |= u64(1) << taken;
    }
    if (
      taken + 1 < size &&
      canRead(token, index + step) &&
      canCross(later, step > 0 ? index + 1 : index, (later.token & CONTINUES) !== 0, false)
    ) {
      next |= u64(2) << taken;
    }
  }
  return next;
}

/** Whether all `count` letters are the form's `size` letters from `first`. */
export function alignsWhole(count: i32, first: i32, size: i32): bool {
  let states = u64(canRead(letterAt(0).token, first));
  for (let at = 1; at < count && states !== 0; at++) states = advance(states, at, 1, first, size);
  return ((states >> (size - 1)) & 1) !== 0;
}

/**
 * Goes from the letter `from` by `step`, and from the form's letter `first` likewise, no further than `budget` from
 * `anchor`. Lists in `stops` each letter at which the form's `size` letters are used up, and counts them.
 */
export function alignEdge(
  from: i32,
  step: i32,
  count: i32,
  first: i32,
  size: i32,
  anchor: u32,
  budget: u32,
  stops: usize,
): i32 {
  let stopCount = 0;
  let further = MAX_FURTHER_LETTERS;
  let states = u64(canRead(letterAt(from).token, first));
  for (let at = from; states !== 0; states = advance(states, at, step, first, size)) {
    if ((step > 0 ? letterAt(at).start - anchor : anchor - letterAt(at).start) > budget) break;
    if ((states >> (size - 1)) & 1) store<i32>(stops + (stopCount++ << 2), at);
    at += step;
    if (u32(at) >= u32(count) || (stopCount > 0 && further-- === 0)) break;
  }
  return stopCount;
}
