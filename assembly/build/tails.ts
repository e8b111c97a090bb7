// Writes each tail as text. Most states of a large dictionary lie in tails, at a byte or two each.
import {
  MAX_PAYLOAD,
  PAYLOAD_SHIFT,
  TAIL,
  TAIL_HEADER_BYTES,
  TAIL_LENGTH_SHIFT,
  WIDE_TAIL,
  WRITTEN,
} from '../image';
import { addTable, fail, image, reserve, setTop, TOO_LARGE, top } from './arena';
import { KeywordRecord } from './records';

export function beginTails(): void {
  image.tailsOffset = addTable(0);
}

/** Skips a duplicate record, whose tail is already marked WRITTEN. */
export function writeTail(record: KeywordRecord): void {
  const link = image.linkOf(record.cell);
  if ((link & (TAIL | WRITTEN)) !== TAIL) return;
  const depth = link >> PAYLOAD_SHIFT;
  const unitCount = record.length - depth;
  const source = record.text + (depth << 1);
  reserve((unitCount << 1) + TAIL_HEADER_BYTES);

  const target = top;
  let bits: u32 = 0;
  for (let i: u32 = 0; i < unitCount; i++) {
    const unit = load<u16>(source + (i << 1));
    store<u8>(target + i, unit);
    bits |= unit;
  }
  const isWide = u32(bits > 0xff);
  if (isWide) {
    for (let offset: u32 = 0; offset < unitCount << 1; offset += 2) {
      store<u16>(target + offset, load<u16>(source + offset));
    }
  }
  const header = target + (unitCount << isWide);
  const offset = u32(header - image.at(image.tailsOffset));
  if (offset > MAX_PAYLOAD) fail(TOO_LARGE);
  store<u32>(header, (record.length << TAIL_LENGTH_SHIFT) | (isWide * WIDE_TAIL));
  image.setLink(record.cell, TAIL | WRITTEN | (offset << PAYLOAD_SHIFT));
  setTop(header + TAIL_HEADER_BYTES);
}

export function clearTailMarks(): void {
  for (let cell: u32 = 0; cell < image.cellCount; cell++) image.setLink(cell, image.linkOf(cell) & ~WRITTEN);
}
