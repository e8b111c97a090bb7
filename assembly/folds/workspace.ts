// The buffers of a folded search. The host places them, and gives them more room when one is full.
import { FILLER_UNIT, TEXT_START } from '../layout';
import { MATCH_BYTES } from '../scan/results';

/** A place is a position in the source, and below that the index of a token among its character's. */
export const PLACE_SHIFT: u32 = 5;
export const ONE_UNIT: u32 = 1 << PLACE_SHIFT;

/** A letter of the source, with what was passed over before it. */
@unmanaged
export class Letter {
  token: u32;
  start: u32;
  /** After the marks that are attached to it. */
  end: u32;
  gapTraits: u16;
  /** Both stop counting at 255. */
  separators: u8;
  skipped: u8;
}

const LETTER_BYTES: u32 = offsetof<Letter>();
// The same layout in u32 words, for the host. The last word is the gap: its traits, then the two counts.
export const LETTER_FIELDS: u32 = LETTER_BYTES >> 2;
export const TOKEN_FIELD: u32 = offsetof<Letter>('token') >> 2;
export const LETTER_START_FIELD: u32 = offsetof<Letter>('start') >> 2;
export const LETTER_END_FIELD: u32 = offsetof<Letter>('end') >> 2;
export const GAP_FIELD: u32 = offsetof<Letter>('gapTraits') >> 2;
export const SKIPPED_SHIFT: u32 = (offsetof<Letter>('skipped') & 3) << 3;

/** Room past each buffer's capacity, for a sentinel, the tokens of one character, and vector stores. */
const SLACK: u32 = 64;
/** Room for the short lists of u32 that verifying and variants keep. */
const LIST_BYTES: u32 = 1024;

/** For each set of the eight u16 lanes, the swizzle that moves them to the front. */
const PACKINGS_BYTES: u32 = 256 * 16;

/** A buffer was too small. The host makes them larger and calls again. */
export const NO_ROOM: i32 = -1;

/** Units, letters and matches that the buffers hold. */
export let capacity: u32 = 0;
/** u16: the text. */
export let source: usize = 0;
export let sourceLength: u32 = 0;
/** u16: the folded text, after a lookback of filler. */
export let skeleton: usize = 0;
/** u32 by letter of the skeleton: the place of its first copy. One more holds the end. */
export let places: usize = 0;
/** Letter: what `readLetters` last listed. */
export let letters: usize = 0;
/** Match: what the host reads. */
export let output: usize = 0;
// The short lists. Each is described where it is used.
export let starts: usize = 0;
export let ends: usize = 0;
export let regions: usize = 0;
export let readings: usize = 0;
export let runs: usize = 0;
export let packings: usize = 0;

/** Returns the end of the buffers. */
export function placeWorkspace(address: usize, newCapacity: u32): usize {
  const room = newCapacity + SLACK;
  capacity = newCapacity;
  source = address;
  skeleton = source + (room + TEXT_START) * 2;
  places = skeleton + room * 2;
  letters = places + room * 4;
  output = letters + room * LETTER_BYTES;
  starts = output + room * MATCH_BYTES;
  ends = starts + LIST_BYTES;
  regions = ends + LIST_BYTES;
  readings = regions + LIST_BYTES;
  runs = readings + LIST_BYTES;
  packings = runs + LIST_BYTES;
  return packings + PACKINGS_BYTES;
}

/** Call once the workspace is placed. */
export function writePackings(): void {
  for (let lanes: u32 = 0; lanes < 256; lanes++) {
    let at = packings + (lanes << 4);
    for (let left = lanes; left !== 0; left &= left - 1, at += 2) store<u16>(at, ctz(left) * 0x202 + 0x100);
  }
}

export function beginText(length: u32): void {
  sourceLength = length;
  v128.store(skeleton - 32, i16x8.splat(FILLER_UNIT));
  v128.store(skeleton - 16, i16x8.splat(FILLER_UNIT));
}

/** 0 outside the text. */
export function unitAt(position: u32): u32 {
  return position < sourceLength ? load<u16>(source + (position << 1)) : 0;
}

export function placeOf(letter: u32): u32 {
  return load<u32>(places + (letter << 2));
}

export function positionOf(letter: u32): u32 {
  return placeOf(letter) >> PLACE_SHIFT;
}

export function letterAt(index: i32): Letter {
  return changetype<Letter>(letters + index * LETTER_BYTES);
}

export function isAsciiLetterOrDigit(unit: u32): bool {
  return (unit | 0x20) - 0x61 < 26 || unit - 0x30 < 10;
}
