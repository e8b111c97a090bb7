// The keywords as given, one record after another, before duplicates are found.
import { FIXED_END } from '../layout';
import { isHighSurrogate, isLowSurrogate, lowerBlock } from '../text/lowercase';
import { reserve, setTop, top, wipeFrom } from './arena';

/** A header, then the keyword's units. */
@unmanaged
export class KeywordRecord {
  length: u32;
  /** The keyword's id, once the trie is built. */
  cell: u32;

  @inline get text(): usize {
    return changetype<usize>(this) + offsetof<KeywordRecord>();
  }

  @inline get next(): KeywordRecord {
    return changetype<KeywordRecord>(this.text + (this.length << 1));
  }

  @inline unitAt(index: u32): u32 {
    return load<u16>(this.text + (index << 1));
  }
}

/** u32 by unit: how often keywords use it. */
export const UNIT_COUNTS: usize = FIXED_END;
const FIRST_RECORD: usize = UNIT_COUNTS + 0x10000 * 4;

export let recordCount: u32 = 0;
export let unitTotal: u32 = 0;
/** Every unit ORed together, which bounds the highest. */
export let unitBits: u32 = 0;
export let shortest: u32 = u32.MAX_VALUE;
export let longest: u32 = 0;

export function forgetRecords(): void {
  memory.fill(UNIT_COUNTS, 0, (unitBits + 1) << 2);
  wipeFrom(FIRST_RECORD);
  recordCount = 0;
  unitTotal = 0;
  unitBits = 0;
  shortest = u32.MAX_VALUE;
  longest = 0;
}

export function firstRecord(): KeywordRecord {
  return changetype<KeywordRecord>(FIRST_RECORD);
}

/**
 * Returns where the host may write `bytes` of input. It lies beyond the room that records made from the input
 * can need: `keywordCount` headers and `unitCount` units.
 */
export function stage(keywordCount: u32, unitCount: u32, bytes: u32): usize {
  if (recordCount === 0) setTop(FIRST_RECORD);
  const recordBytes = u64(keywordCount) * offsetof<KeywordRecord>() + u64(unitCount) * 2;
  reserve(recordBytes + bytes + 64);
  return (top + usize(recordBytes) + 24) & ~7;
}

/** The place for the next record, to fill and then to commit. */
export function draftRecord(): KeywordRecord {
  return changetype<KeywordRecord>(top);
}

export function countUnit(unit: u32): void {
  store<u32>(unit << 2, load<u32>(unit << 2, UNIT_COUNTS) + 1, UNIT_COUNTS);
}

export function commitRecord(record: KeywordRecord, length: u32, bits: u32): void {
  record.length = length;
  recordCount++;
  unitTotal += length;
  unitBits |= bits;
  shortest = min(shortest, length);
  longest = max(longest, length);
  setTop(changetype<usize>(record.next));
}

function isWellFormed(record: KeywordRecord, length: u32): bool {
  let wantsLow = false;
  for (let i: u32 = 0; i < length; i++) {
    const unit = record.unitAt(i);
    if (isLowSurrogate(unit) !== wantsLow) return false;
    wantsLow = isHighSurrogate(unit);
  }
  return !wantsLow;
}

/**
 * Adds staged keywords: `count` u32 lengths, then their `unitCount` units end to end. Returns how many were
 * added, which is less than `count` when the next holds a lone surrogate.
 */
export function addKeywords(staged: usize, count: u32, unitCount: u32, lowercases: bool): u32 {
  let source = staged + (count << 2);
  if (lowercases) {
    for (let at = source; at < source + (unitCount << 1); at += 32) inline.always(lowerBlock(at, at));
  }
  const sourceEnd = source + (unitCount << 1);
  let bits: u32 = 0;
  for (let at = source; at < sourceEnd; at += 2) {
    const unit = u32(load<u16>(at));
    countUnit(unit);
    bits |= unit;
  }
  const mayHoldSurrogate = (bits & 0xd800) === 0xd800;
  for (let index: u32 = 0; index < count; index++) {
    const length = load<u32>(staged + (index << 2));
    const record = draftRecord();
    // This may write 15 bytes past the record, which `stage` leaves free.
    for (let at: u32 = 0; at < length << 1; at += 16) v128.store(record.text + at, v128.load(source + at));
    if (mayHoldSurrogate && !isWellFormed(record, length)) return index;
    commitRecord(record, length, bits);
    source += length << 1;
  }
  return count;
}
