// Chooses the prefilter's gram lengths and sizes its table.
//
// Each gram length costs a pass over the text, and saves the walks that a shorter gram would have let in.
// The insides of the keywords stand in for the text: they have its alphabet and, mostly, its language.
import { MAX_GRAM } from '../filter';
import { ROOT } from '../image';
import { FOLDED, SHALLOW_DEPTH, WINDOW_UNITS } from '../layout';
import { addTable, allocateZeroed, image, setTop, top } from './arena';
import { KeywordRecord, recordCount, shortest } from './records';

const MAX_GRAM_LENGTHS: u32 = 3;
/** One pass of the filter over this many positions costs as much as one step of a walk. */
const POSITIONS_A_STEP: u32 = 4;
const SAMPLED_KEYWORDS: u32 = 256;
const MIN_FILTER_BITS: u32 = 10;

/** u16 list: keywords less their first unit, end to end. */
const SAMPLE = FOLDED;
let sampleLength: u32 = 0;
/** u8 by cell: the length of the shortest keyword at or below it, or 0 if that is MAX_GRAM or more. */
let shortestBelow: usize = 0;
let imageEnd: usize = 0;

export function beginGramSurvey(): void {
  imageEnd = top;
  shortestBelow = allocateZeroed(image.cellCount);
}

export function surveyKeyword(index: u32, record: KeywordRecord): void {
  const length = record.length;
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
  return u32(ctz(gramLengths)) === min(shortest, MAX_GRAM) && popcnt(gramLengths) <= MAX_GRAM_LENGTHS;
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

function cheapestGramLengths(): u32 {
  const choices = allocateZeroed(4 << MAX_GRAM);
  const costs = allocateZeroed(4 << MAX_GRAM);
  let choiceCount: u32 = 0;
  for (let lengths: u32 = 2; lengths < 2 << MAX_GRAM; lengths += 2) {
    if (!isChoice(lengths)) continue;
    store<u32>(choices + (choiceCount << 2), lengths);
    store<u32>(costs + (choiceCount++ << 2), (popcnt(lengths) * sampleLength) / POSITIONS_A_STEP);
  }
  for (let position: u32 = 0; position < sampleLength; position++)
    chargeWalk(position, choices, choiceCount, costs);
  let best: u32 = 0;
  for (let choice: u32 = 1; choice < choiceCount; choice++) {
    if (load<u32>(costs + (choice << 2)) < load<u32>(costs + (best << 2))) best = choice;
  }
  return load<u32>(choices + (best << 2));
}

/** Adds an empty table, as large as the dictionary could need, up to `1 << maxBits` bytes. */
export function beginFilter(maxBits: u32): void {
  image.gramLengths = recordCount === 0 ? 0 : cheapestGramLengths();
  setTop(imageEnd);
  image.filterBits = max(min(maxBits, 39 - clz(recordCount)), MIN_FILTER_BITS);
  image.filterOffset = addTable(1 << image.filterBits);
}

/**
 * Halves the table, down to `1 << minBits` bytes, while at most one bit in `sparsity` would be set. A byte is
 * picked by the hash's top bits, so halving is ORing neighbours.
 */
export function shrinkFilter(minBits: u32, sparsity: u32): void {
  const table = image.at(image.filterOffset);
  let setBits: u64 = 0;
  for (let at = table; at < top; at += 8) setBits += popcnt(load<u64>(at));
  while (image.filterBits > minBits && setBits * sparsity <= u64(4) << image.filterBits) {
    image.filterBits--;
    for (let i: u32 = 0; i < u32(1 << image.filterBits); i += 8) {
      const pairs = v128.load(table + (i << 1));
      const merged = v128.and(v128.or(pairs, i16x8.shr_u(pairs, 8)), i16x8.splat(0xff));
      v128.store64_lane(table + i, i8x16.narrow_i16x8_u(merged, merged), 0);
    }
  }
  setTop(table + (1 << image.filterBits));
}
