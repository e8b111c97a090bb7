// The jump table, which takes a walk through the top levels of the trie in one step.
import { FLAG_MASK, PAYLOAD_SHIFT, ROOT } from '../image';
import { addTable, image } from './arena';
import { recordCount, shortest } from './records';

const MAX_JUMPS: u32 = 1 << 16;
const MAX_JUMPS_A_KEYWORD: u32 = 4;
const MAX_JUMP_DEPTH: u32 = 10;

let jumpCount: u32 = 0;

/** Comes before the trie, which must start no tail above this depth. */
export function chooseJumpDepth(): void {
  const most = min(MAX_JUMPS, recordCount * MAX_JUMPS_A_KEYWORD);
  image.jumpDepth = 1;
  jumpCount = image.classCount;
  while (image.jumpDepth < min(shortest, MAX_JUMP_DEPTH) && u64(jumpCount) * image.classCount <= most) {
    image.jumpDepth++;
    jumpCount *= image.classCount;
  }
}

function addJumpsBelow(cell: u32, depth: u32, index: u32): void {
  if (depth === image.jumpDepth) {
    const entry = (cell << PAYLOAD_SHIFT) | (image.linkOf(cell) & FLAG_MASK);
    store<u32>(image.at(image.jumpsOffset) + (index << 2), entry);
    return;
  }
  for (let unitClass: u32 = 1; unitClass < image.classCount; unitClass++) {
    const child = image.advance(cell, depth, image.unitOf(unitClass));
    if (child !== 0) addJumpsBelow(child, depth + 1, index * image.classCount + unitClass);
  }
}

export function buildJumps(): void {
  image.jumpsOffset = addTable(jumpCount << 2);
  addJumpsBelow(ROOT, 0, 0);
}
