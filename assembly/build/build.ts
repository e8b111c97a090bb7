// Turns the records into an image, a bounded step at a time, so that the host can serve between steps.
import { addToFilter } from '../filter/enter';
import { buildAlphabet } from './alphabet';
import { allocateZeroed, beginImage, image, top } from './arena';
import { buildDense } from './dense';
import { beginFilter, beginGramSurvey, shrinkFilter, surveyKeyword, weighIfTiny } from './grams';
import { buildJumps, chooseJumpDepth } from './jumps';
import { beginLinks, followIfOverlapping, growLinks } from './links';
import { firstRecord, forgetRecords, KeywordRecord, longest, recordCount, shortest, stage } from './records';
import { beginTails, clearTailMarks, writeTail } from './tails';
import { addItem, allocateTrieScratch, beginTrie, growTrie, ITEM_BYTES, items } from './trie';

enum Phase {
  Items,
  Trie,
  Tails,
  Survey,
  Filter,
  Overlaps,
  Links,
  Done,
}

/** Vector loads in the last table may run this far past it. */
const IMAGE_PADDING: u32 = 64;

let phase = Phase.Items;
let record = changetype<KeywordRecord>(0);
let recordIndex: u32 = 0;

let minFilterBits: u32 = 0;
let maxFilterBits: u32 = 0;
let filterSparsity: u32 = 0;
let maxDenseBytes: u32 = 0;

/** Makes an instance that has built an image, or taken keywords without fault, as good as new. */
export function resetBuilder(): void {
  forgetRecords();
  phase = Phase.Items;
}

/** The last four arguments are a preset's: see `shrinkFilter` and `buildDense`. */
export function beginBuild(
  caseSensitive: bool,
  minBits: u32,
  maxBits: u32,
  sparsity: u32,
  denseBytes: u32,
): void {
  minFilterBits = minBits;
  maxFilterBits = maxBits;
  filterSparsity = sparsity;
  maxDenseBytes = denseBytes;
  stage(0, 0, 0);
  allocateTrieScratch();
  beginImage();
  image.caseSensitive = u32(caseSensitive);
  image.shortestKeyword = min(shortest, longest);
  image.longestKeyword = longest;
  buildAlphabet();
  chooseJumpDepth();
  record = firstRecord();
}

function finishKeyword(): void {
  writeTail(record);
  weighIfTiny(record);
  store<u32>(builtIds() + (recordIndex << 2), record.cell);
}

/** Applies the phase to records, for about `budget` of work. True after the last. */
function visitRecords(budget: i32): bool {
  for (let left = budget; recordIndex < recordCount; recordIndex++) {
    if (left <= 0) return false;
    if (phase === Phase.Items) addItem(recordIndex, record);
    else if (phase === Phase.Tails) finishKeyword();
    else if (phase === Phase.Survey) surveyKeyword(recordIndex, record);
    else if (phase === Phase.Filter) addToFilter(image, record.text, record.length);
    else followIfOverlapping(record);
    left -= 1 + (record.length >> (phase === Phase.Overlaps ? 3 : 6));
    record = record.next;
  }
  record = firstRecord();
  recordIndex = 0;
  return true;
}

function endPhase(): void {
  if (phase === Phase.Items) {
    beginTrie();
  } else if (phase === Phase.Trie) {
    beginTails();
  } else if (phase === Phase.Tails) {
    clearTailMarks();
    buildJumps();
    beginGramSurvey();
  } else if (phase === Phase.Survey) {
    beginFilter(maxFilterBits);
  } else if (phase === Phase.Filter) {
    if (shrinkFilter(minFilterBits, filterSparsity)) return;
    beginLinks();
  } else if (phase === Phase.Links) {
    buildDense(maxDenseBytes);
    allocateZeroed(IMAGE_PADDING);
    image.byteLength = u32(top - changetype<usize>(image));
  }
  phase++;
}

/** Does about `budget` of work, in units of some 20 ns. True when the image is complete. */
export function continueBuild(budget: i32): bool {
  const isPhaseOver =
    phase === Phase.Trie
      ? growTrie(budget)
      : phase === Phase.Links
        ? growLinks(budget)
        : visitRecords(budget);
  if (isPhaseOver) endPhase();
  return phase === Phase.Done;
}

export function builtImage(): usize {
  return changetype<usize>(image);
}

/** u32 by record: the id of its keyword. It takes the second array of items; the links take the first. */
export function builtIds(): usize {
  return items + recordCount * ITEM_BYTES;
}
