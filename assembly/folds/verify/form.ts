// The form that is being verified.
import {
  CASE_READINGS,
  HAS_EXTRAS,
  KEEPS_LETTER,
  LETTER_READINGS,
  MIN_STARRED_LETTERS,
  OWN_GAP_SHIFT,
  STARTS_GROUP,
  TAKES_NO_STAR,
} from '../lexicon';
import { READING_SHIFT } from '../read/tokens';

/** The lower bit of each pair of readings. */
const FIRST_READINGS: u32 = 0b0101;

export let formId: u32 = 0;
export let formLetters = 0;
let flags: u32 = 0;
/** 0 if no letter has any. */
let traits: usize = 0;

export function useForm(id: u32, formFlags: u32, traitsAddress: usize, letterCount: i32): void {
  formId = id;
  flags = formFlags;
  traits = traitsAddress;
  formLetters = letterCount;
}

export function formHas(flag: u32): bool {
  return (flags & flag) !== 0;
}

export function hasTraits(): bool {
  return traits !== 0;
}

export function traitsOf(index: i32): u32 {
  return traits === 0 ? STARTS_GROUP : load<u8>(traits + index);
}

function extrasOf(index: i32): u32 {
  return flags & HAS_EXTRAS ? load<u8>(traits + formLetters + index) : 0;
}

/** Of a form that is AS_WRITTEN. */
export function writtenUnit(index: i32): u32 {
  return load<u16>(traits + (index << 1));
}

export function ownGapBefore(index: i32): u32 {
  return traitsOf(index) >> OWN_GAP_SHIFT;
}

export function groupSize(first: i32): i32 {
  let next = first + 1;
  while (next < formLetters && !(traitsOf(next) & STARTS_GROUP)) next++;
  return next - first;
}

/** Whether a token with the right unit is the form's letter `index`, in its case and as i or l. */
export function canRead(token: u32, index: i32): bool {
  const readings =
    (token >> READING_SHIFT) | (traitsOf(index) & LETTER_READINGS) | (extrasOf(index) & CASE_READINGS);
  return (readings & (readings >> 1) & FIRST_READINGS) === 0;
}

export function takesStarAt(index: i32): bool {
  return (
    index > 0 &&
    index < formLetters - 1 &&
    u32(formLetters) >= MIN_STARRED_LETTERS &&
    !(flags & TAKES_NO_STAR) &&
    !(extrasOf(index) & KEEPS_LETTER)
  );
}
