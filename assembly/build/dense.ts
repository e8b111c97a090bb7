// Builds the dense automaton, breadth first: a state's moves are a copy of its failure state's, with its own
// children written over them.
import { BRANCH, DenseRow, MOVE_HAS_OUTPUT, MOVE_ROW_MASK, MOVE_TO_KEYWORD, ROOT, TAIL } from '../image';
import { addTable, allocate, image, setTop, top } from './arena';
import { stateCount } from './trie';

/** With an alphabet this small, such as DNA's, every position passes the filter and walks far. */
const SMALL_ALPHABET_CLASSES: u32 = 8;
const SMALL_ALPHABET_BYTES: u32 = 16 << 20;

/** A state whose moves are still to be written. */
@unmanaged
class Waiting {
  row: u32;
  failureRow: u32;
}

let queueEnd: usize = 0;
let rowCount: u32 = 0;

function movesOf(row: u32): usize {
  return image.at(image.rowsOffset) + row + offsetof<DenseRow>();
}

/** Makes `child` the state that `unitClass` leads to from `row`, which still holds its failure state's move. */
function addMove(row: u32, unitClass: u32, child: u32, cell: u32): void {
  const address = movesOf(row) + (unitClass << 2);
  const failureMove = load<u32>(address);
  const state = image.row(child);
  state.cell = cell;
  state.depth = image.row(row).depth + 1;
  state.nextOutput = image.firstOutput(failureMove);
  const isKeyword = image.isKeyword(cell, state.depth);
  store<u32>(
    address,
    child | (isKeyword ? MOVE_TO_KEYWORD | MOVE_HAS_OUTPUT : failureMove & MOVE_HAS_OUTPUT),
  );
  const waiting = changetype<Waiting>(queueEnd);
  waiting.row = child;
  waiting.failureRow = failureMove & MOVE_ROW_MASK;
  queueEnd += offsetof<Waiting>();
}

function addChildren(row: u32): void {
  const cell = image.row(row).cell;
  const depth = image.row(row).depth;
  const link = image.linkOf(cell);
  if (link & TAIL && depth < image.tailKeywordLength(link)) {
    addMove(row, image.classOf(image.tailUnit(link, depth)), row + image.rowBytes, cell);
  }
  for (let unitClass: u32 = 1; link & BRANCH && unitClass < image.classCount; unitClass++) {
    const child = inline.always(image.advance(cell, depth, image.unitOf(unitClass)));
    if (child === 0) continue;
    // The states of a tail take consecutive rows, so that a cell and a depth give a row.
    const childNumber = rowCount;
    const childLink = image.linkOf(child);
    rowCount += childLink & TAIL ? image.tailKeywordLength(childLink) - depth : 1;
    store<u32>(image.at(image.rowBiasOffset) + (child << 2), childNumber - (depth + 1));
    addMove(row, unitClass, childNumber * image.rowBytes, child);
  }
}

/** Adds the dense automaton if its rows fit in `maxBytes`, or in more for a small alphabet. */
export function buildDense(maxBytes: u32): void {
  const rows = stateCount + 1;
  const isSmallAlphabet = maxBytes !== 0 && image.classCount <= SMALL_ALPHABET_CLASSES;
  if (u64(rows) * image.rowBytes > max(maxBytes, isSmallAlphabet ? SMALL_ALPHABET_BYTES : 0)) return;
  image.rowsOffset = addTable(rows * image.rowBytes);
  image.rowBiasOffset = addTable(image.cellCount << 2);

  const imageEnd = top;
  const queue = allocate(rows * offsetof<Waiting>());
  queueEnd = queue;
  rowCount = 1;
  image.row(0).cell = ROOT;
  addChildren(0);
  for (let at = queue; at < queueEnd; at += offsetof<Waiting>()) {
    const waiting = changetype<Waiting>(at);
    const source = movesOf(waiting.failureRow);
    const target = movesOf(waiting.row);
    for (let i: u32 = 0; i < image.classCount << 2; i += 4) store<u32>(target + i, load<u32>(source + i));
    addChildren(waiting.row);
  }
  setTop(imageEnd);
}
