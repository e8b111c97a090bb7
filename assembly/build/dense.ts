// Builds the dense automaton, breadth first: a state's row is a copy of its failure state's row with its own
// children written over it.
import { BRANCH, DenseRow, ROOT, TAIL } from '../image';
import { addTable, allocate, image, setTop, top } from './arena';
import { stateCount } from './trie';

const MAX_ROWS: u32 = 0x10000;

/** u32 list: `failure row << 16 | row`. */
let queueEnd: usize = 0;
let rowCount: u32 = 0;

function rowAddress(row: u32): usize {
  return image.at(image.transitionsOffset) + (row << (image.rowShift + 1));
}

function outputAddress(row: u32): usize {
  return image.at(image.outputsOffset) + (row << 1);
}

/** Makes `child` the state that `unitClass` leads to from `row`, which still holds its failure state's move. */
function addMove(row: u32, unitClass: u32, child: u32, cell: u32): void {
  const move = rowAddress(row) + (unitClass << 1);
  const failure = u32(load<u16>(move));
  const depth = u32(image.row(row).depth) + 1;
  const inherited = load<u16>(outputAddress(failure));
  store<u16>(move, child);
  image.row(child).cell = cell;
  image.row(child).depth = u16(depth);
  image.row(child).nextOutput = inherited;
  store<u16>(outputAddress(child), image.isKeyword(cell, depth) ? child : inherited);
  store<u32>(queueEnd, (failure << 16) | child);
  queueEnd += 4;
}

function addChildren(row: u32): void {
  const cell = image.row(row).cell;
  const depth = u32(image.row(row).depth);
  const link = image.linkOf(cell);
  if (link & TAIL && depth < image.tailKeywordLength(link)) {
    addMove(row, image.classOf(image.tailUnit(link, depth)), row + 1, cell);
  }
  for (let unitClass: u32 = 1; link & BRANCH && unitClass < image.classCount; unitClass++) {
    const child = image.advance(cell, depth, image.unitOf(unitClass));
    if (child === 0) continue;
    // The states of a tail take consecutive rows, so that a cell and a depth give a row.
    const childRow = rowCount;
    const childLink = image.linkOf(child);
    rowCount += childLink & TAIL ? image.tailKeywordLength(childLink) - depth : 1;
    store<u32>(image.at(image.rowBiasOffset) + (child << 2), childRow - (depth + 1));
    addMove(row, unitClass, childRow, child);
  }
}

/** Adds the dense automaton if its transitions fit in `maxBytes`. */
export function buildDense(maxBytes: u32): void {
  const rows = stateCount + 1;
  image.rowShift = 32 - clz(image.classCount - 1);
  const rowBytes = 2 << image.rowShift;
  if (rows > MAX_ROWS || u64(rows) * rowBytes > maxBytes) return;
  image.transitionsOffset = addTable(rows * rowBytes);
  image.rowsOffset = addTable(rows * offsetof<DenseRow>());
  image.outputsOffset = addTable(rows << 1);
  image.rowBiasOffset = addTable(image.cellCount << 2);

  const imageEnd = top;
  const queue = allocate(rows << 2);
  queueEnd = queue;
  rowCount = 1;
  image.row(0).cell = ROOT;
  addChildren(0);
  for (let at = queue; at < queueEnd; at += 4) {
    const row = u32(load<u16>(at));
    memory.copy(rowAddress(row), rowAddress(load<u16>(at, 2)), rowBytes);
    addChildren(row);
  }
  setTop(imageEnd);
}
