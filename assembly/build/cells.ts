// Finds room in the double array for each node's children.
//
// Nodes of like size share a cursor that only moves forward, so the search is linear overall. The holes that
// wide nodes leave behind are filled by narrower ones, and last by only children.
import { CELL_SHIFT, MAX_PAYLOAD, ROOT } from '../image';
import { TAIL_WALKS } from '../layout';
import { addTable, fail, image, reserve, setTop, TOO_LARGE, top } from './arena';

/** u32 by size of node: the lowest base still tried. Borrowed from the scanner's part of memory. */
const CURSORS = TAIL_WALKS;
const MAX_SIZE_CLASS: u32 = 40;
/** Bases tried at once: the bits that an unaligned 64-bit load is sure to cover. */
const BASES_AT_ONCE: u32 = 56;

/** A bit by cell. It lies just above the cells, at the top of the arena, and moves when they grow. */
let occupied: usize = 0;
let cellCapacity: u32 = 0;
/** The lowest cell that may be vacant. It starts at `classCount`, so that `cell - class` is a valid base. */
let firstVacant: u32 = 0;
let highestBase: u32 = 0;

function growTo(cellCount: u32): void {
  if (cellCount > MAX_PAYLOAD) fail(TOO_LARGE);
  const grown = (cellCount + min(cellCount >> 1, 1 << 18) + 63) & ~63;
  const addedBytes = (grown - cellCapacity) << CELL_SHIFT;
  reserve(u64(addedBytes) + (grown >> 3));
  const moved = top + addedBytes;
  memory.copy(moved, occupied, cellCapacity >> 3);
  memory.fill(moved + (cellCapacity >> 3), 0, (grown - cellCapacity) >> 3);
  memory.fill(top, 0, addedBytes);
  setTop(moved);
  occupied = moved;
  cellCapacity = grown;
}

/** Grows the array to hold every cell that a search from `base` may read. */
function reach(base: u32): void {
  const needed = base + image.classCount + 128;
  if (needed > cellCapacity) growTo(needed);
}

function vacanciesFrom(cell: u32): u64 {
  return ~(load<u64>(occupied + (cell >> 3)) >> (cell & 7)) & ((u64(1) << BASES_AT_ONCE) - 1);
}

export function occupy(cell: u32, parent: u32): void {
  const address = occupied + (cell >> 3);
  store<u8>(address, u32(load<u8>(address)) | (1 << (cell & 7)));
  store<u32>(image.cellAddress(cell), parent);
}

export function beginCells(): void {
  image.cellsOffset = addTable(0);
  memory.fill(CURSORS, 0, (MAX_SIZE_CLASS + 1) << 2);
  occupied = top;
  cellCapacity = 0;
  highestBase = 0;
  firstVacant = image.classCount;
  reach(0);
  occupy(0, 0);
  occupy(ROOT, 0);
}

export function baseForOne(unitClass: u32): u32 {
  let vacancies: u64;
  while (true) {
    reach(firstVacant);
    vacancies = vacanciesFrom(firstVacant);
    if (vacancies !== 0) break;
    firstVacant += BASES_AT_ONCE;
  }
  firstVacant += u32(ctz(vacancies));
  highestBase = max(highestBase, firstVacant - unitClass);
  return firstVacant - unitClass;
}

/** A base at which the cells of all `count` u32 classes are vacant. */
export function baseForMany(classes: usize, count: u32): u32 {
  const cursor = CURSORS + (min(count, MAX_SIZE_CLASS - clz(count)) << 2);
  let base = load<u32>(cursor);
  while (true) {
    reach(base);
    let fitting = ~u64(0);
    for (let i: u32 = 0; i < count && fitting !== 0; i++) {
      fitting &= vacanciesFrom(base + load<u32>(classes + (i << 2)));
    }
    if (fitting !== 0) {
      store<u32>(cursor, base);
      base += u32(ctz(fitting));
      highestBase = max(highestBase, base);
      return base;
    }
    base += BASES_AT_ONCE;
  }
}

/** Trims the array, leaving room for the highest base plus any class. */
export function endCells(): void {
  image.cellCount = max(highestBase + image.classCount, ROOT + 1);
  setTop(image.cellAddress(image.cellCount));
}
