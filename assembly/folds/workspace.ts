// The buffers of a folded search. The host places them, and gives one more room when it is full.
import { FILLER_UNIT, TEXT_START } from '../layout';
import { MAX_STARRED_LETTERS } from './lexicon';
import { STAR } from './read/tokens';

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

/** What the host reads. */
@unmanaged
export class Occurrence {
  start: u32;
  end: u32;
  id: u32;
  /** The flags of report.ts, and above them the index of the pass. */
  flags: u32;
  /** The span without the further copies of its first and last letters. */
  coreStart: u32;
  coreEnd: u32;
}

// The same layout in u32 words, for the host.
export const OCCURRENCE_FIELDS: u32 = offsetof<Occurrence>() >> 2;
export const OCCURRENCE_START: u32 = offsetof<Occurrence>('start') >> 2;
export const OCCURRENCE_END: u32 = offsetof<Occurrence>('end') >> 2;
export const OCCURRENCE_ID: u32 = offsetof<Occurrence>('id') >> 2;
export const OCCURRENCE_FLAGS: u32 = offsetof<Occurrence>('flags') >> 2;
export const CORE_START: u32 = offsetof<Occurrence>('coreStart') >> 2;
export const CORE_END: u32 = offsetof<Occurrence>('coreEnd') >> 2;

// The buffers that can be full, by the place of each one's capacity among the arguments of `placeWorkspace`.
export const SKELETON_BUFFER: i32 = 1;
export const LETTER_BUFFER: i32 = 2;
export const OUTPUT_BUFFER: i32 = 3;

// The bits of `notes`. A character that is not SIMPLE has both of the first two.
export const IS_NOTABLE: u32 = 1;
export const IS_PUNCTUATION: u32 = 2;
/** The variant that is being searched reads the character otherwise than variant 0. */
export const READ_OTHERWISE: u32 = 4;
/** An occurrence ends, or starts, here inside a word, so another may join it. */
export const ENDED_HERE: u32 = 8;
export const STARTED_HERE: u32 = 16;
/** A hit that starts here inside a word was dropped, since no occurrence had ended here. */
export const DROPPED_HERE: u32 = 32;

/** A power of two. A text with more units and letters than this has no list of word starts. */
export const MAX_WORD_STARTS: u32 = 8192;
/** Room past each buffer's capacity, for a sentinel, the tokens of one character, and vector stores. */
const SLACK: u32 = 64;
const LOOKBACK_BYTES: u32 = TEXT_START * 2;
const SHORT_LIST_BYTES: u32 = 512;
/** For each set of the eight u16 lanes, the swizzle that moves them to the front. */
const PACKINGS_BYTES: u32 = 256 * 16;
/** From a set's swizzle to eight i16: for each lane, how many of the set are at it or before it, less one. */
export const TO_RANKS: usize = PACKINGS_BYTES;
/** A u32 count, then the list. */
const WORD_STARTS_BYTES: u32 = (MAX_WORD_STARTS + SLACK) * 2;
export const NO_WORD_STARTS: u32 = u32.MAX_VALUE;

export let skeletonCapacity: u32 = 0;
export let letterCapacity: u32 = 0;
export let outputCapacity: u32 = 0;
/** 0, or a buffer that was too small. The search then ends early, and the host calls again. */
export let fullBuffer: i32 = 0;

/** u16: the text, after a lookback of filler. */
export let source: usize = 0;
export let sourceLength: u32 = 0;
/** u8 by position. */
export let notes: usize = 0;
/** u16: the folded text, after a lookback of filler. */
export let skeleton: usize = 0;
/** u32 by letter of the skeleton: the place of its first copy. One more holds the end. */
export let places: usize = 0;
/** u16, in order, some more than once: the letters that have a copy at which a word may start. */
export let wordStarts: usize = 0;
/** Those of them that pass a filter. */
export let candidates: usize = 0;
/** The skeleton, places and word starts of the whole text lie here, and those of a region `skeletonBytes` further on. */
let skeletons: usize = 0;
let skeletonBytes: usize = 0;
/** Letter: what `readLetters` last listed. */
let letters: usize = 0;
/** Occurrence. */
export let output: usize = 0;
/** Three u32 for the host: `settledEnd`, `pendingStart` and `pendingMainStart` of report.ts. */
export let status: usize = 0;
// Each of these is described where it is used.
export let starts: usize = 0;
export let ends: usize = 0;
export let runs: usize = 0;
export let starPlaces: usize = 0;
export let packings: usize = 0;

/** Each capacity is a multiple of 64. Returns the end of the buffers. */
export function placeWorkspace(
  address: usize,
  units: u32,
  skeletonLetters: u32,
  listedLetters: u32,
  occurrences: u32,
): usize {
  skeletonCapacity = skeletonLetters;
  letterCapacity = listedLetters;
  outputCapacity = occurrences;
  packings = address;
  candidates = packings + PACKINGS_BYTES * 2;
  source = candidates + WORD_STARTS_BYTES + LOOKBACK_BYTES;
  notes = source + (units + SLACK) * 2;
  skeletons = notes + units + SLACK + LOOKBACK_BYTES;
  skeletonBytes = (skeletonLetters + SLACK) * 6 + WORD_STARTS_BYTES + LOOKBACK_BYTES;
  letters = skeletons + skeletonBytes * 2;
  output = letters + (listedLetters + SLACK) * offsetof<Letter>();
  starts = output + occurrences * offsetof<Occurrence>();
  ends = starts + SHORT_LIST_BYTES;
  runs = ends + SHORT_LIST_BYTES;
  status = runs + SHORT_LIST_BYTES;
  starPlaces = status + 12;
  return starPlaces + (MAX_STARRED_LETTERS + 2) * 4;
}

function fillLookback(text: usize): void {
  for (let at = text - LOOKBACK_BYTES; at < text; at += 2) store<u16>(at, FILLER_UNIT);
}

/** Writes what never changes. Call once the workspace is placed. */
export function prepareWorkspace(): void {
  for (let lanes: u32 = 0; lanes < 256; lanes++) {
    let at = packings + (lanes << 4);
    for (let left = lanes; left !== 0; left &= left - 1, at += 2) store<u16>(at, ctz(left) * 0x202 + 0x100);
    for (let lane: u32 = 0; lane < 8; lane++)
      store<i16>(packings + (lanes << 4) + (lane << 1), popcnt(lanes & ((2 << lane) - 1)) - 1, TO_RANKS);
  }
  fillLookback(source);
  fillLookback(skeletons);
  fillLookback(skeletons + skeletonBytes);
}

// The traits of a text, which spare the host a pass of its own. `findFolded` returns them below its count.
/** The host sets this one, for a text that may have a match. */
export const FINDS_SOME: u32 = 1;
/** It has one of `% & \ +`, an escape code or a tag character. */
export const MAY_HAVE_ESCAPES: u32 = 2;
/** It has more than printable ASCII, tabs and line ends. */
export const NOT_PLAIN: u32 = 4;
export const COUNT_SHIFT: u32 = 3;
const TAG_SURROGATE: u16 = 0xdb40;

/** Clears the notes, and returns the text's traits. */
export function beginText(length: u32): u32 {
  sourceLength = length;
  fullBuffer = 0;
  const text = source;
  const cleared = notes;
  v128.store(text + (length << 1), i16x8.splat(0x20));
  v128.store(text + (length << 1), i16x8.splat(0x20), 16);
  // A byte's two nibbles each pick a set of bits, and it is of a kind if the sets share that kind's bit. From the
  // lowest, the kinds are: % & +, then backslash, escape, the first row of control codes, the second, delete, and the rest.
  const byLow = i8x16(
    0x58,
    0x58,
    0x58,
    0x58,
    0x58,
    0x59,
    0x59,
    0x58,
    0x58,
    0x50,
    0x50,
    0x5d,
    0x5a,
    0x50,
    0x58,
    0x78,
  );
  const byHigh = i8x16(0x08, 0x14, 0x01, 0, 0, 0x02, 0, 0x20, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40, 0x40);
  let kinds = i8x16.splat(0);
  let tags = kinds;
  for (let at: u32 = 0; at <= length; at += 16) {
    const first = v128.load(text + (at << 1));
    const second = v128.load(text + (at << 1), 16);
    // Units from 0x8000 on become 0, and other large ones 0xff.
    const bytes = i8x16.narrow_i16x8_u(first, second);
    const low = i8x16.swizzle(byLow, v128.and(bytes, i8x16.splat(15)));
    kinds = v128.or(kinds, v128.and(low, i8x16.swizzle(byHigh, i8x16.shr_u(bytes, 4))));
    tags = v128.or(
      tags,
      v128.or(i16x8.eq(first, i16x8.splat(TAG_SURROGATE)), i16x8.eq(second, i16x8.splat(TAG_SURROGATE))),
    );
    v128.store(cleared + at, i8x16.splat(0));
  }
  const hasEscapes = v128.any_true(v128.or(tags, v128.and(kinds, i8x16.splat(0x07))));
  return (
    (hasEscapes ? MAY_HAVE_ESCAPES : 0) | (v128.any_true(v128.and(kinds, i8x16.splat(0x78))) ? NOT_PLAIN : 0)
  );
}

export function markFull(buffer: i32): void {
  fullBuffer = buffer;
}

export function useSkeleton(isOfRegion: bool): void {
  skeleton = skeletons + (isOfRegion ? skeletonBytes : 0);
  places = skeleton + (skeletonCapacity + SLACK) * 2;
  wordStarts = places + (skeletonCapacity + SLACK) * 4 + 4;
}

export function setWordStartCount(count: u32): void {
  store<u32>(wordStarts - 4, count);
}

export function wordStartCount(): u32 {
  return load<u32>(wordStarts - 4);
}

export function hasWordStarts(): bool {
  return wordStartCount() !== NO_WORD_STARTS;
}

export function wordStartAt(index: u32): u32 {
  return load<u16>(wordStarts + (index << 1));
}

export function usePlaces(address: usize): void {
  places = address;
}

/** 0 outside the text. */
export function unitAt(position: u32): u32 {
  return position < sourceLength ? load<u16>(source + (position << 1)) : 0;
}

export function noteAt(position: u32): u32 {
  return load<u8>(notes + position);
}

/** From `first` to `last`, both included. */
export function addNote(first: u32, last: u32, note: u32): void {
  for (let at = first; at <= last; at++) store<u8>(notes + at, noteAt(at) | note);
}

export function hasNote(first: u32, last: u32, note: u32): bool {
  for (let at = first; at <= last; at++) if (noteAt(at) & note) return true;
  return false;
}

/** The first position from `from` on that has one of these notes, or the end of the source. */
export function nextNote(from: u32, wanted: u32): u32 {
  const bits = i8x16.splat(i8(wanted));
  for (let block = from; block < sourceLength; block += 16) {
    const lanes = i8x16.bitmask(i8x16.eq(v128.and(v128.load(notes + block), bits), i8x16.splat(0))) ^ 0xffff;
    if (lanes !== 0) return min(block + ctz(lanes), sourceLength);
  }
  return sourceLength;
}

/** The first star from the letter `from` on, or `count`. */
export function nextStar(from: u32, count: u32): u32 {
  for (let block = from; block < count; block += 8) {
    const lanes = i16x8.bitmask(i16x8.eq(v128.load(skeleton + (block << 1)), i16x8.splat(i16(STAR))));
    if (lanes !== 0) return min(block + ctz(lanes), count);
  }
  return count;
}

export function skeletonAt(letter: u32): u32 {
  return load<u16>(skeleton + (letter << 1));
}

export function placeOf(letter: u32): u32 {
  return load<u32>(places + (letter << 2));
}

export function positionOf(letter: u32): u32 {
  return placeOf(letter) >> PLACE_SHIFT;
}

export function letterAt(index: i32): Letter {
  return changetype<Letter>(letters + index * offsetof<Letter>());
}

export function occurrenceAt(index: u32): Occurrence {
  return changetype<Occurrence>(output + index * offsetof<Occurrence>());
}

export function isAsciiLetterOrDigit(unit: u32): bool {
  return (unit | 0x20) - 0x61 < 26 || unit - 0x30 < 10;
}
