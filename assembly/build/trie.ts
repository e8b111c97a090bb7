// Builds the trie by radix partitioning: the keywords below a node are split by their next class, and each
// part becomes a child. No sorted order is needed, and duplicates meet in the same part.
import { BRANCH, PAYLOAD_SHIFT, ROOT, TAIL, TERMINAL } from '../image';
import { allocate, allocateZeroed, image } from './arena';
import { baseForMany, baseForOne, beginCells, endCells, occupy } from './cells';
import { KeywordRecord, recordCount, unitBits, unitTotal } from './records';

/** A keyword being partitioned. `key` caches its next classes (0 past its end), to spare a cache miss a level. */
@unmanaged
class Item {
  key: u64;
  record: KeywordRecord;
  length: u32;
}

/** The items from `start` to `end` share their first `depth` units, which lead to `cell`. */
@unmanaged
class Task {
  start: usize;
  end: usize;
  depth: u32;
  cell: u32;
}

export const ITEM_BYTES: u32 = 16;
/** Shorter tails are stored as cells, which is smaller and faster. */
const MIN_TAIL_UNITS: u32 = 2;

/** Two arrays of items. A split moves its items to the same places in the other one. */
export let items: usize = 0;
let itemsBytes: usize = 0;
/** u32 by class: the size of its part, then where the part's next item goes. Zero between splits. */
let partSizes: usize = 0;
/** u32 list: the classes of the node being split. */
let partClasses: usize = 0;
let tasks: usize = 0;
let tasksEnd: usize = 0;
let classBits: u32 = 0;

/** States other than the root, those inside tails included. */
export let stateCount: u32 = 0;

export function allocateTrieScratch(): void {
  itemsBytes = recordCount * ITEM_BYTES;
  items = allocate(u64(itemsBytes) * 2);
  const mostClasses = min(unitBits + 1, unitTotal) + 1;
  partSizes = allocateZeroed(mostClasses << 2);
  partClasses = allocate(mostClasses << 2);
  // Pending tasks are disjoint and have at least two items each, which bounds their number.
  tasks = allocate(u64(recordCount / 2 + 1) * offsetof<Task>());
}

function pushTask(start: usize, end: usize, depth: u32, cell: u32): void {
  const task = changetype<Task>(tasksEnd);
  task.start = start;
  task.end = end;
  task.depth = depth;
  task.cell = cell;
  tasksEnd += offsetof<Task>();
}

function loadKeys(start: usize, end: usize, depth: u32): void {
  const classes = image.at(image.classesOffset);
  const bits = classBits;
  for (let at = start; at < end; at += ITEM_BYTES) {
    const item = changetype<Item>(at);
    const text = item.record.text + (depth << 1);
    let key: u64 = 0;
    for (let i = min(item.length - depth, 64 / bits); i > 0; i--) {
      key = (key << bits) | load<u16>(classes + (u32(load<u16>(text + (i << 1) - 2)) << 1));
    }
    item.key = key;
  }
}

export function addItem(index: u32, record: KeywordRecord): void {
  const item = changetype<Item>(items + index * ITEM_BYTES);
  item.record = record;
  item.length = record.length;
}

export function beginTrie(): void {
  classBits = image.classCount <= 0x100 ? 8 : 16;
  stateCount = 0;
  beginCells();
  tasksEnd = tasks;
  if (recordCount !== 0) pushTask(items, items + itemsBytes, 0, ROOT);
}

function nameKeyword(start: usize, end: usize, cell: u32): void {
  for (let at = start; at < end; at += ITEM_BYTES) changetype<Item>(at).record.cell = cell;
  image.keywordCount++;
}

function addOnlyChild(parent: u32, unitClass: u32): u32 {
  const base = baseForOne(unitClass);
  image.setLink(parent, image.linkOf(parent) | BRANCH | (base << PAYLOAD_SHIFT));
  occupy(base + unitClass, parent);
  stateCount++;
  return base + unitClass;
}

/** Finishes items that are all one keyword. Until the tails are written, a tail's payload is its depth. */
function addLeaf(start: usize, end: usize, depth: u32, cell: u32): void {
  const item = changetype<Item>(start);
  let leaf = cell;
  let leafDepth = depth;
  while (
    leafDepth < item.length &&
    (leafDepth < image.jumpDepth || item.length - leafDepth < MIN_TAIL_UNITS)
  ) {
    leaf = addOnlyChild(leaf, image.classOf(item.record.unitAt(leafDepth++)));
  }
  image.setLink(leaf, leafDepth < item.length ? TAIL | (leafDepth << PAYLOAD_SHIFT) : TERMINAL);
  stateCount += item.length - leafDepth;
  nameKeyword(start, end, leaf);
}

function isOneKeyword(start: usize, end: usize): bool {
  const first = changetype<Item>(start);
  for (let at = start + ITEM_BYTES; at < end; at += ITEM_BYTES) {
    const item = changetype<Item>(at);
    if (item.key !== first.key || item.length !== first.length) return false;
    if (memory.compare(item.record.text, first.record.text, first.length << 1) !== 0) return false;
  }
  return true;
}

/** The length of the items' common prefix among the classes cached in their keys, from `shift` on. */
function sharedClasses(start: usize, end: usize, shift: u32): u32 {
  const first = changetype<Item>(start).key;
  const nextClass = u64((1 << classBits) - 1) << shift;
  let differences: u64 = 0;
  for (let at = end - ITEM_BYTES; at > start && (differences & nextClass) === 0; at -= ITEM_BYTES) {
    differences |= changetype<Item>(at).key ^ first;
  }
  const classesLeft = (64 - u32(clz(first >> shift)) + classBits - 1) / classBits;
  return min(u32(ctz(differences >> shift)) / classBits, classesLeft);
}

/** Counts the items of each class, and lists the classes other than 0. Returns how many it listed. */
function countParts(start: usize, end: usize, shift: u32): u32 {
  const sizes = partSizes;
  const mask = (1 << classBits) - 1;
  let listEnd = partClasses;
  for (let at = start; at < end; at += ITEM_BYTES) {
    const unitClass = u32(changetype<Item>(at).key >> shift) & mask;
    const size = load<u32>(sizes + (unitClass << 2));
    store<u32>(sizes + (unitClass << 2), size + ITEM_BYTES);
    store<u32>(listEnd, unitClass);
    listEnd += (u32(size === 0) & u32(unitClass !== 0)) << 2;
  }
  return u32(listEnd - partClasses) >> 2;
}

/** Moves the items into their parts, class 0 first. Each part's size becomes its end. Returns their start. */
function moveIntoParts(start: usize, end: usize, shift: u32, partCount: u32): usize {
  const sizes = partSizes;
  const mask = (1 << classBits) - 1;
  const target = start < items + itemsBytes ? start + itemsBytes : start - itemsBytes;
  let partStart = target + load<u32>(sizes);
  store<u32>(sizes, target);
  for (let i: u32 = 0; i < partCount; i++) {
    const address = sizes + (load<u32>(partClasses + (i << 2)) << 2);
    const size = load<u32>(address);
    store<u32>(address, partStart);
    partStart += size;
  }
  for (let at = start; at < end; at += ITEM_BYTES) {
    const address = sizes + ((u32(changetype<Item>(at).key >> shift) & mask) << 2);
    const place = load<u32>(address);
    v128.store(place, v128.load(at));
    store<u32>(address, place + ITEM_BYTES);
  }
  return target;
}

function takePartEnd(unitClass: u32): usize {
  const partEnd = load<u32>(partSizes + (unitClass << 2));
  store<u32>(partSizes + (unitClass << 2), 0);
  return partEnd;
}

function split(start: usize, end: usize, depth: u32, cell: u32): void {
  const shift = (depth * classBits) & 63;
  if (shift === 0) loadKeys(start, end, depth);
  const shared = sharedClasses(start, end, shift);
  if (shared !== 0) {
    let last = cell;
    const key = changetype<Item>(start).key >> shift;
    for (let i: u32 = 0; i < shared; i++)
      last = addOnlyChild(last, u32(key >> (i * classBits)) & ((1 << classBits) - 1));
    pushTask(start, end, depth + shared, last);
    return;
  }

  const partCount = countParts(start, end, shift);
  const target = moveIntoParts(start, end, shift, partCount);
  let partStart = takePartEnd(0);
  let link: u32 = 0;
  if (partStart !== target) {
    link = TERMINAL;
    nameKeyword(target, partStart, cell);
  }
  if (partCount === 0) {
    image.setLink(cell, link);
    return;
  }
  const base = partCount === 1 ? baseForOne(load<u32>(partClasses)) : baseForMany(partClasses, partCount);
  image.setLink(cell, link | BRANCH | (base << PAYLOAD_SHIFT));
  for (let i: u32 = 0; i < partCount; i++) occupy(base + load<u32>(partClasses + (i << 2)), cell);
  stateCount += partCount;
  for (let i: u32 = 0; i < partCount; i++) {
    const unitClass = load<u32>(partClasses + (i << 2));
    const partEnd = takePartEnd(unitClass);
    if (isOneKeyword(partStart, partEnd)) addLeaf(partStart, partEnd, depth + 1, base + unitClass);
    else pushTask(partStart, partEnd, depth + 1, base + unitClass);
    partStart = partEnd;
  }
}

/** Splits nodes until about `budget` items have been handled. True when the trie is complete. */
export function growTrie(budget: i32): bool {
  for (let left = budget; tasksEnd !== tasks; ) {
    if (left <= 0) return false;
    tasksEnd -= offsetof<Task>();
    const task = changetype<Task>(tasksEnd);
    left -= i32((task.end - task.start) / ITEM_BYTES / 4) + 2;
    // A single keyword is split only at the root, which must be a branch.
    if (task.end - task.start === ITEM_BYTES && task.depth !== 0)
      addLeaf(task.start, task.end, task.depth, task.cell);
    else split(task.start, task.end, task.depth, task.cell);
  }
  endCells();
  return true;
}
