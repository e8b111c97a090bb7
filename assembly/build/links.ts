// Computes the failure links that lead to deep states. A keyword has such links only where SHALLOW_DEPTH units
// of its inside begin some keyword, which is rare, so only those keywords are followed, a level at a time.
import { FailureLink } from '../image';
import { SHALLOW_DEPTH } from '../layout';
import { addTable, image, setTop } from './arena';
import { KeywordRecord } from './records';
import { items } from './trie';

/** A keyword, its state at the current level, and that state's failure link. Takes the room of an Item. */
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
  image.linksOffset = addTable(offsetof<FailureLink>());
  followersEnd = items;
  nextFollower = items;
  keptEnd = items;
}

export function followIfOverlapping(record: KeywordRecord): void {
  for (let start: u32 = 1; start + SHALLOW_DEPTH <= record.length; start++) {
    if (image.descend(record.text + (start << 1), SHALLOW_DEPTH) === 0) continue;
    const follower = changetype<Follower>(followersEnd);
    follower.record = record;
    follower.cell = image.descend(record.text, SHALLOW_DEPTH);
    follower.failCell = 0;
    followersEnd += FOLLOWER_BYTES;
    return;
  }
}

/** Fills a new table above the old one, then moves it down into the old one's place. */
function resizeTable(slots: u32): void {
  const oldOffset = image.linksOffset;
  const oldEnd = image.at(oldOffset) + image.linkSlots * offsetof<FailureLink>();
  const bytes = u64(slots) * offsetof<FailureLink>();
  image.linksOffset = addTable(bytes);
  image.linkSlots = slots;
  for (let at = image.at(oldOffset); at < oldEnd; at += offsetof<FailureLink>()) {
    const old = changetype<FailureLink>(at);
    if (old.cell === 0) continue;
    const slot = changetype<usize>(image.linkSlot(old.cell, old.depth));
    v128.store(slot, v128.load(at));
    store<u64>(slot, load<u64>(at, 16), 16);
  }
  memory.copy(image.at(oldOffset), image.at(image.linksOffset), usize(bytes));
  image.linksOffset = oldOffset;
  setTop(image.at(oldOffset) + usize(bytes));
}

function storeLink(follower: Follower, depth: u32): void {
  if ((linkCount + 1) * 3 > image.linkSlots * 2) resizeTable(image.linkSlots * 2 + 16);
  const link = image.linkSlot(follower.cell, depth);
  if (link.cell !== 0) return;
  if (follower.failDepth > SHALLOW_DEPTH && image.isKeyword(follower.failCell, follower.failDepth)) {
    link.outputCell = follower.failCell;
    link.outputDepth = follower.failDepth;
  } else {
    const inherited = image.linkSlot(follower.failCell, follower.failDepth);
    link.outputCell = inherited.outputCell;
    link.outputDepth = inherited.outputDepth;
  }
  link.cell = follower.cell;
  link.depth = depth;
  link.failCell = follower.failCell;
  link.failDepth = follower.failDepth;
  linkCount++;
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
    const link = image.linkSlot(failCell, failDepth);
    failCell = link.failCell;
    failDepth = link.failDepth;
  }
  if (next === 0) {
    failDepth = SHALLOW_DEPTH - 1;
    next = image.descend(follower.record.text + ((level - failDepth) << 1), SHALLOW_DEPTH);
  }
  follower.failCell = next;
  follower.failDepth = failDepth + 1;
  if (next !== 0) storeLink(follower, level + 1);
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
  if (image.linkSlots > linkCount * 2 + 64) resizeTable(linkCount + linkCount / 2 + 1);
  return true;
}
