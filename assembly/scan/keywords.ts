// Keywords are not stored apart from the trie: these functions go between a keyword's text and its id.
import { Image, PAYLOAD_SHIFT, ROOT, TAIL, TERMINAL } from '../image';
import { WALKS, WINDOW_UNITS } from '../layout';
import { spare, spareBytes } from './results';

/** u32 lists, of up to ID_BATCH entries, that the host and these functions hand each other between scans. */
export const ID_BATCH: u32 = WINDOW_UNITS;
export const IDS = WALKS;
export const LENGTHS = IDS + ID_BATCH * 4;

/** Writes a keyword at `target` and returns its length: the labels up to the root, reversed, then the tail. */
export function spellAt(image: Image, id: u32, target: usize): u32 {
  const longest = image.longestKeyword;
  let length: u32 = 0;
  for (let cell = id; cell !== ROOT; length++) {
    if (length === longest) unreachable();
    const parent = image.parentOf(cell);
    store<u16>(target + (length << 1), image.unitOf(cell - (image.linkOf(parent) >> PAYLOAD_SHIFT)));
    cell = parent;
  }
  for (let low = target, high = target + (length << 1) - 2; low < high; low += 2, high -= 2) {
    const unit = load<u16>(low);
    store<u16>(low, load<u16>(high));
    store<u16>(high, unit);
  }
  const link = image.linkOf(id);
  if (link & TAIL) {
    const keywordLength = min(image.tailKeywordLength(link), longest);
    for (; length < keywordLength; length++) store<u16>(target + (length << 1), image.tailUnit(link, length));
  }
  return length;
}

/** Writes one keyword to `spare` and returns its length. The window's matches stay as they are. */
export function spell(address: usize, id: u32): u32 {
  return spellAt(changetype<Image>(address), id, spare);
}

/** Writes to `spare`, end to end, as many of the first `count` IDS as fit, at least one. Fills LENGTHS. */
export function spellBatch(address: usize, count: u32): u32 {
  const image = changetype<Image>(address);
  const lastStart = spare + spareBytes - (image.longestKeyword << 1);
  let spelled: u32 = 0;
  for (let target = spare; spelled < count && target <= lastStart; spelled++) {
    const length = spellAt(image, load<u32>(spelled << 2, IDS), target);
    store<u32>(spelled << 2, length, LENGTHS);
    target += length << 1;
  }
  return spelled;
}

export function isKeywordId(address: usize, cell: u32): bool {
  return (changetype<Image>(address).linkOf(cell) & (TERMINAL | TAIL)) !== 0;
}

/** Lists in IDS the keywords among the ID_BATCH cells from `firstCell`, and counts them. */
export function listIds(address: usize, firstCell: u32): u32 {
  const image = changetype<Image>(address);
  const end = min(firstCell + ID_BATCH, image.cellCount);
  let count: u32 = 0;
  for (let cell = firstCell; cell < end; cell++) {
    if (isKeywordId(address, cell)) store<u32>(count++ << 2, cell, IDS);
  }
  return count;
}

/** The id of the keyword whose `length` units the host wrote to `spare`, or 0. */
export function lookUp(address: usize, length: u32): u32 {
  const image = changetype<Image>(address);
  const cell = image.descend(spare, length);
  return cell !== 0 && image.isKeyword(cell, length) ? cell : 0;
}
