// Computes the failure links that lead to deep states. A keyword has such links only if SHALLOW_DEPTH units
// from its middle are a prefix of some keyword. That is rare, so only those keywords are followed, a level at a time.
import { mayStartLongKeyword } from '../filter/enter';
import { FAILURE_LINK, OUTPUT_LINK, SuffixLink, TAIL, TAIL_HAS_OUTPUTS } from '../image';
import { SHALLOW_DEPTH } from '../layout';
import { addTable, image, setTop } from './arena';
import { KeywordRecord } from './records';
import { items } from './trie';

/** A keyword, its state at the current level, and that state's failure link. It is the size of an Item, whose array it reuses. */
@unmanaged
class Follower {
  record: KeywordRecord;
  cell: u32;
  failCell: u32;
  failDepth: u32;
}

const FOLLOWER_BYTES: usize = offsetof<Follower>();

let followersEnd: usize = 0;
let nextFollower: usize = 0;
let keptEnd: usize = 0;
let level = SHALLOW_DEPTH;
let linkCount: u32 = 0;

export function beginLinks(): void {
  image.linkSlots = 1;
  image.linksOffset = addTable(offsetof<SuffixLink>());
  followersEnd = items;
  nextFollower = items;
  keptEnd = items;
  level = SHALLOW_DEPTH;
  linkCount = 0;
}

export function followIfOverlapping(record: KeywordRecord): void {
  for (let start: u32 = 1; start + SHALLOW_DEPTH <= record.length; start++) {
    const inside = record.text + (start << 1);
    if (!mayStartLongKeyword(image, inside) || image.descend(inside, SHALLOW_DEPTH) === 0) continue;
    const follower = changetype<Follower>(followersEnd);
    follower.record = record;
    follower.cell = image.descend(record.text, SHALLOW_DEPTH);
    follower.failCell = 0;
    followersEnd += FOLLOWER_BYTES;
    return;
  }
}

function fillSlot(slot: SuffixLink, key: u32, cell: u32, depth: u32): void {
  slot.key = key;
  slot.cell = cell;
  slot.depth = depth;
}

/** Fills a new table above the old one, then moves it down into the old one's place. */
function resizeTable(slots: u32): void {
  const oldOffset = image.linksOffset;
  const oldEnd = image.at(oldOffset) + image.linkSlots * offsetof<SuffixLink>();
  const bytes = u64(slots) * offsetof<SuffixLink>();
  image.linksOffset = addTable(bytes);
  image.linkSlots = slots;
  for (let at = image.at(oldOffset); at < oldEnd; at += offsetof<SuffixLink>()) {
    const old = changetype<SuffixLink>(at);
    if (old.key !== 0) fillSlot(image.linkSlot(old.key), old.key, old.cell, old.depth);
  }
  memory.copy(image.at(oldOffset), image.at(image.linksOffset), usize(bytes));
  image.linksOffset = oldOffset;
  setTop(image.at(oldOffset) + usize(bytes));
}

/** False when another keyword through the same state has stored it already. */
function storeLink(key: u32, cell: u32, depth: u32): bool {
  if ((linkCount + 1) * 3 > image.linkSlots * 2) resizeTable(image.linkSlots * 2 + 16);
  const slot = image.linkSlot(key);
  if (slot.key !== 0) return false;
  fillSlot(slot, key, cell, depth);
  linkCount++;
  return true;
}

function storeLinks(cell: u32, depth: u32, failCell: u32, failDepth: u32): void {
  if (!storeLink(image.linkKey(FAILURE_LINK, cell, depth), failCell, failDepth)) return;
  let outputCell = failCell;
  let outputDepth = failDepth;
  if (failDepth === SHALLOW_DEPTH) return;
  if (!image.isKeyword(failCell, failDepth)) {
    if (!image.mayHaveOutputLink(failCell)) return;
    const inherited = image.suffixLink(OUTPUT_LINK, failCell, failDepth);
    if (inherited.key === 0) return;
    outputCell = inherited.cell;
    outputDepth = inherited.depth;
  }
  storeLink(image.linkKey(OUTPUT_LINK, cell, depth), outputCell, outputDepth);
  const link = image.linkOf(cell);
  const header = image.tailHeaderAddress(link);
  if (link & TAIL) store<u32>(header, load<u32>(header) | TAIL_HAS_OUTPUTS);
}

/** Moves a follower one level down. Every link that this reads belongs to a level that is complete. */
function follow(follower: Follower): void {
  const unit = follower.record.unitAt(level);
  follower.cell = image.advance(follower.cell, level, unit);
  let failCell = follower.failCell;
  let failDepth = follower.failDepth;
  let next: u32 = 0;
  while (failCell !== 0) {
    next = image.advance(failCell, failDepth, unit);
    if (next !== 0) break;
    const link = image.suffixLink(FAILURE_LINK, failCell, failDepth);
    failCell = link.cell;
    failDepth = link.depth;
  }
  if (next === 0) {
    failDepth = SHALLOW_DEPTH - 1;
    next = image.descend(follower.record.text + ((level - failDepth) << 1), SHALLOW_DEPTH);
  }
  follower.failCell = next;
  follower.failDepth = failDepth + 1;
  if (next !== 0) storeLinks(follower.cell, level + 1, next, failDepth + 1);
}

/** Makes about `budget` steps. True when every link is stored. */
export function growLinks(budget: i32): bool {
  for (let left = budget; followersEnd !== items; left -= 4) {
    if (left <= 0) return false;
    const follower = changetype<Follower>(nextFollower);
    follow(follower);
    if (follower.record.length > level + 1) {
      v128.store(keptEnd, v128.load(nextFollower));
      keptEnd += FOLLOWER_BYTES;
    }
    nextFollower += FOLLOWER_BYTES;
    if (nextFollower === followersEnd) {
      followersEnd = keptEnd;
      nextFollower = items;
      keptEnd = items;
      level++;
    }
  }
  if (image.linkSlots > linkCount + linkCount / 2 + 64) resizeTable(linkCount + linkCount / 2 + 1);
  return true;
}
