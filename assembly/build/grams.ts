// Chooses the prefilter's gram lengths and sizes its table.
//
// Each gram length costs a pass over the text, and saves the walks that a shorter gram would have let in.
// Both are estimated on a sample text made of keywords less their first unit, which has the real text's alphabet
// and, mostly, its language.
import { isTiny, startsInAscii } from '../filter/enter';
import { MAX_GRAM, MAX_SHORT_GRAM } from '../filter/hash';
import { MAX_TINY_LOAD, tinyLoadOf } from '../filter/tiny';
import { FILTER_TRAILER_BYTES, ROOT } from '../image';
import { LOWERED, SHALLOW_DEPTH, WINDOW_UNITS } from '../layout';
import { addTable, allocateZeroed, image, setTop, top } from './arena';
import { KeywordRecord, recordCount } from './records';

const MAX_GRAM_LENGTHS: u32 = 3;
/** This many lookups in the filter cost as much as one step of a walk. */
const LOOKUPS_A_STEP: u32 = 4;
const SAMPLED_KEYWORDS: u32 = 256;
const MIN_FILTER_BITS: u32 = 10;
/** A larger table slows every lookup, which pays only where a smaller one would be crowded. */
const CACHED_FILTER_BITS: u32 = 19;
const CROWDED_SPARSITY: u32 = 8;

/** u16 list: keywords less their first unit, end to end. */
const SAMPLE = LOWERED;
let sampleLength: u32 = 0;
/** u8 by cell: the length of the shortest keyword at or below it, or 0 if that is MAX_GRAM or more. */
let shortestBelow: usize = 0;
let imageEnd: usize = 0;

let tinyLoad: u32 = 0;
/** Bit `n` says that a keyword of `n` units, or for MAX_GRAM of more, is to be hashed. */
let hashedLengths: u32 = 0;
/** The same for ASCII keywords alone. */
let asciiLengths: u32 = 0;
/** Hashed keywords that are not ASCII. */
let wideCount: u32 = 0;

/** Call for each keyword before the survey, which needs to know whether there will be a tiny filter. */
export function weighIfTiny(record: KeywordRecord): void {
  if (isTiny(record.text, record.length)) tinyLoad += tinyLoadOf(record.length);
}

export function beginGramSurvey(): void {
  image.hasTinyFilter = u32(tinyLoad - 1 < MAX_TINY_LOAD);
  tinyLoad = 0;
  hashedLengths = 0;
  asciiLengths = 0;
  wideCount = 0;
  imageEnd = top;
  sampleLength = 0;
  shortestBelow = allocateZeroed(image.cellCount);
}

export function surveyKeyword(index: u32, record: KeywordRecord): void {
  const length = record.length;
  if (image.hasTinyFilter && isTiny(record.text, length)) return;
  const lengthBit: u32 = 1 << min(length, MAX_GRAM);
  hashedLengths |= lengthBit;
  if (startsInAscii(record.text, length)) asciiLengths |= lengthBit;
  else wideCount++;
  if (length < MAX_GRAM) {
    for (let cell = record.cell; cell !== ROOT; cell = image.parentOf(cell)) {
      if (u32(load<u8>(shortestBelow + cell)) - 1 < length) break;
      store<u8>(shortestBelow + cell, length);
    }
  }
  if (index % (recordCount / SAMPLED_KEYWORDS + 1) === 0) {
    const taken = min(min(length - 1, SHALLOW_DEPTH), WINDOW_UNITS - sampleLength);
    memory.copy(SAMPLE + (sampleLength << 1), record.text + 2, taken << 1);
    sampleLength += taken;
  }
}

function isChoice(gramLengths: u32): bool {
  return ctz(gramLengths) === ctz(hashedLengths) && popcnt(gramLengths) <= MAX_GRAM_LENGTHS;
}

/** Adds the steps of the walk from `position` to the u32 cost of each choice that would let it in. */
function chargeWalk(position: u32, choices: usize, choiceCount: u32, costs: usize): void {
  // Byte `depth - 1` is the shortest keyword below the walk's state at that depth, capped at MAX_GRAM.
  let shortestByDepth: u64 = 0;
  let depth: u32 = 0;
  for (let cell = ROOT; depth < MAX_GRAM && position + depth < sampleLength; depth++) {
    cell = image.advance(cell, depth, load<u16>((position + depth) << 1, SAMPLE));
    if (cell === 0) break;
    const length = u32(load<u8>(shortestBelow + cell));
    shortestByDepth |= u64(length === 0 ? MAX_GRAM : length) << (depth << 3);
  }
  for (let choice: u32 = 0; choice < choiceCount; choice++) {
    for (let lengths = load<u32>(choices + (choice << 2)); u32(ctz(lengths)) <= depth; ) {
      const length = u32(shortestByDepth >> ((ctz(lengths) - 1) << 3)) & 0xff;
      lengths &= lengths - 1;
      if (length >= u32(ctz(lengths))) continue;
      store<u32>(costs + (choice << 2), load<u32>(costs + (choice << 2)) + depth + 1);
      break;
    }
  }
}

/** A pass with no ASCII keyword skips ASCII text. The text's share of that is estimated by the keywords' share. */
function lookupsFor(gramLengths: u32): u32 {
  let lookups: u32 = 0;
  let asciiLeft = asciiLengths;
  for (let length = MAX_GRAM; length !== 0; length--) {
    if (!((gramLengths >> length) & 1)) continue;
    const positions = asciiLeft >> length ? sampleLength : u32((u64(sampleLength) * wideCount) / recordCount);
    lookups += positions >> u32(length > MAX_SHORT_GRAM);
    asciiLeft &= (1 << length) - 1;
  }
  return lookups;
}

function cheapestGramLengths(): u32 {
  const choices = allocateZeroed(4 << MAX_GRAM);
  const costs = allocateZeroed(4 << MAX_GRAM);
  let choiceCount: u32 = 0;
  for (let lengths: u32 = 2; lengths < 2 << MAX_GRAM; lengths += 2) {
    if (!isChoice(lengths)) continue;
    store<u32>(choices + (choiceCount << 2), lengths);
    store<u32>(costs + (choiceCount++ << 2), lookupsFor(lengths) / LOOKUPS_A_STEP);
  }
  for (let position: u32 = 0; position < sampleLength; position++)
    chargeWalk(position, choices, choiceCount, costs);
  let best: u32 = 0;
  for (let choice: u32 = 1; choice < choiceCount; choice++) {
    if (load<u32>(costs + (choice << 2)) < load<u32>(costs + (best << 2))) best = choice;
  }
  return load<u32>(choices + (best << 2));
}

function addFilterTable(bits: u32): void {
  setTop(imageEnd);
  image.filterBits = bits;
  image.filterOffset = addTable((1 << bits) + FILTER_TRAILER_BYTES);
}

/** Adds an empty table, as large as the dictionary could need, up to `1 << maxBits` bytes. */
export function beginFilter(maxBits: u32): void {
  image.gramLengths = hashedLengths === 0 ? 0 : cheapestGramLengths();
  addFilterTable(max(min(maxBits, 39 - clz(recordCount)), MIN_FILTER_BITS));
}

/**
 * Keywords share grams, so only a filled table tells the size that is needed: the least, from `1 << minBits`
 * bytes, with at most one bit in `sparsity` set. True when that is smaller, and the table is to be filled again.
 */
export function shrinkFilter(minBits: u32, sparsity: u32): bool {
  let setBits: u64 = 0;
  for (let at = image.at(image.filterOffset); at < top - FILTER_TRAILER_BYTES; at += 8)
    setBits += popcnt(load<u64>(at));
  let bits = image.filterBits;
  while (
    bits > minBits &&
    setBits * (bits > CACHED_FILTER_BITS ? CROWDED_SPARSITY : sparsity) <= u64(4) << bits
  )
    bits--;
  if (bits === image.filterBits) return false;
  addFilterTable(bits);
  return true;
}
