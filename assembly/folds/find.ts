// Searches a text for one lexicon: makes its skeleton, runs the automaton over that, and verifies what it finds.
// Nothing is kept between calls. The host gives the text again from `pendingStart`, with what follows it.
import { DeepState } from '../image';
import { BASE_STATE, CANDIDATES, RAW, TEXT_START, WINDOW_UNITS } from '../layout';
import { matchAt, writeMatch } from '../scan/results';
import { foldAroundAnchors } from './anchors';
import { isBase, MAX_FUSING_DISTANCE } from './compose';
import { filterWindow, pendingLength, scanCandidates } from './imports';
import { readLetters } from './letters';
import { BARE, FORM_HEADER_BYTES, Form, Lexicon } from './lexicon';
import { clearRegions, locateRegions, regionAt, regionCount, variantsToSearch } from './regions';
import {
  beginReport,
  holdFrom,
  isInsideWord,
  markFull,
  matchCount,
  reportedEnd,
  WORD_END,
  WORD_START,
  wordEdges,
} from './report';
import { clearSkeleton, extendSkeleton, pushBarrier, skeletonLength } from './skeleton';
import { useTable } from './table';
import { measureStretch, setOpenLetter, verify } from './verify';
import {
  beginText,
  capacity,
  letterAt,
  NO_ROOM,
  ONE_UNIT,
  PLACE_SHIFT,
  placeOf,
  positionOf,
  skeleton,
  source,
  sourceLength,
} from './workspace';

const NO_LETTER: u32 = u32.MAX_VALUE;

let image: usize = 0;
let lexicon: Lexicon = changetype<Lexicon>(0);
/** Where the automaton leaves its matches. */
let hits: usize = 0;

/** 1 if the group is one copy, with at most a space after it, and starts inside a word. */
function startsInsideWord(group: u32): u32 {
  const start = positionOf(group);
  const span = placeOf(group + 1) - placeOf(group);
  const isOneCopy =
    u32(span === ONE_UNIT) | (u32(span === 2 * ONE_UNIT) & u32(load<u16>(source + (start << 1), 2) === 0x20));
  return isOneCopy & isInsideWord(start);
}

function endsInsideWord(group: u32): u32 {
  const end = positionOf(group) + 1;
  return u32(placeOf(group + 1) === end << PLACE_SHIFT) & isInsideWord(end);
}

/** Most of what a skeleton holds lies inside a word, so those starts are not walked from. Counts the rest. */
function keepWordStarts(candidateCount: u32, origin: u32): u32 {
  let kept: u32 = 0;
  for (let i: u32 = 0; i < candidateCount; i++) {
    const position = u32(load<u16>(i << 1, CANDIDATES));
    store<u16>(kept << 1, position, CANDIDATES);
    kept += inline.always(startsInsideWord(origin + position - TEXT_START)) ^ 1;
  }
  return kept;
}

/**
 * Likewise drops the hits that end inside a word, and puts each one's first link in place of its id. With no branch
 * between them, the cache misses of these lookups overlap.
 */
function linkHits(count: i32, origin: u32): i32 {
  const checksEnd = u32((wordEdges & WORD_END) !== 0);
  let kept = 0;
  for (let i = 0; i < count; i++) {
    const hit = matchAt(hits, i);
    const last = origin + hit.end - 1;
    writeMatch(hits, kept, hit.end, hit.length, hit.id);
    kept += (inline.always(endsInsideWord(last)) & checksEnd) ^ 1;
  }
  for (let i = 0; i < kept; i++) matchAt(hits, i).id = lexicon.firstLink(matchAt(hits, i).id);
  return kept;
}

function verifyHits(count: i32, origin: u32): void {
  for (let i = 0; i < count; i++) {
    const hit = matchAt(hits, i);
    const last = origin + hit.end - 1;
    const first = last + 1 - hit.length;
    if (positionOf(last + 1) < reportedEnd || (wordEdges & WORD_START && startsInsideWord(first))) continue;
    measureStretch(first, last);
    let link = hit.id;
    while (link !== 0 && !(link & BARE)) {
      const address = changetype<usize>(lexicon) + link;
      const form = changetype<Form>(address);
      verify(
        first,
        last,
        form.id,
        form.letterCount === 0 ? 0 : address + FORM_HEADER_BYTES,
        form.letterCount,
      );
      link = form.next;
    }
    if (link !== 0) verify(first, last, link >> 1, 0, 0);
  }
}

/** Gives the automaton the skeleton's letters from `from` to `to`, after their lookback. */
function fillWindow(from: u32, to: u32): void {
  const start = skeleton + ((from - TEXT_START) << 1);
  for (let at: u32 = 0; at < (to - from + TEXT_START) << 1; at += 16)
    v128.store(at, v128.load(start + at), RAW);
}

function scan(from: u32, to: u32): void {
  for (let at = from, size = WINDOW_UNITS; at < to && matchCount <= capacity; ) {
    const length = min(size, to - at);
    const state = load<u64>(BASE_STATE);
    fillWindow(at, at + length);
    let candidateCount = filterWindow(image, length, at !== 0);
    // A lookback that reaches before the skeleton has no places.
    if (wordEdges & WORD_START && (at === 0 || at >= TEXT_START))
      candidateCount = keepWordStarts(candidateCount, at);
    const count = scanCandidates(image, 0, candidateCount, length, at !== 0);
    if (count >= 0) {
      verifyHits(linkHits(count, at), at);
      at += length;
    } else {
      // The automaton's buffers hold all the matches that end with one letter.
      if (length === 1) unreachable();
      store<u64>(BASE_STATE, state);
      size = length >> 1;
    }
  }
}

/** Holds the text from where the longest unfinished skeleton starts. The automaton has read `length` letters. */
function holdPending(length: u32): void {
  fillWindow(length, length);
  holdFrom(positionOf(length - pendingLength(image, 0, length)));
}

/** With `isOpen`, the skeleton runs to the end of a text that will go on. */
function searchSkeleton(isOpen: bool): void {
  const length = skeletonLength;
  if (length === 0) return;
  let mayGoOn = false;
  let mayFuse = false;
  if (isOpen) {
    const count = readLetters(placeOf(length - 1), sourceLength << PLACE_SHIFT);
    if (count < 0) markFull();
    const separators = letterAt(max(count, 0)).separators;
    const isNear = sourceLength - positionOf(length - 1) <= MAX_FUSING_DISTANCE;
    mayGoOn = separators <= lexicon.widestGap;
    mayFuse = separators === 0 && isNear && isBase(load<u16>(skeleton + ((length - 1) << 1)));
  }
  setOpenLetter(mayGoOn ? length - 1 : NO_LETTER, mayFuse);
  changetype<DeepState>(BASE_STATE).cell = 0;
  // A letter that may turn into another may go on with whatever the letters before it have begun.
  const settled = length - u32(mayFuse);
  scan(0, settled);
  if (mayGoOn) holdPending(settled);
  scan(settled, length);
}

function searchVariant(isEnd: bool): void {
  clearSkeleton();
  for (let i: u32 = 0; i < regionCount; i++) {
    if (i > 0) pushBarrier();
    if (!extendSkeleton(regionAt(i).from, regionAt(i).to)) {
      markFull();
      return;
    }
  }
  searchSkeleton(!isEnd && regionAt(regionCount - 1).to === sourceLength);
}

export function useLexicon(imageAddress: usize, lexiconAddress: usize, hitsAddress: usize): void {
  image = imageAddress;
  lexicon = changetype<Lexicon>(lexiconAddress);
  hits = hitsAddress;
}

/**
 * Finds the matches that end after `alreadyReported` in the `length` units of the source, and returns their number or
 * NO_ROOM. They come in no set order, some maybe twice, and only those up to `settledEnd` are final.
 */
export function findFolded(table: usize, length: u32, alreadyReported: u32, isEnd: bool, edges: u32): i32 {
  beginText(length);
  beginReport(length, alreadyReported, edges);
  useTable(table, 0);
  clearRegions(lexicon.longestForm);
  clearSkeleton();
  if (!(lexicon.anchorCount === 0 ? extendSkeleton(0, length) : foldAroundAnchors(lexicon, isEnd)))
    return NO_ROOM;
  locateRegions(skeletonLength);
  searchSkeleton(!isEnd);
  for (let left = regionCount === 0 ? 0 : variantsToSearch(); left !== 0; left &= left - 1) {
    useTable(table, ctz(left));
    searchVariant(isEnd);
  }
  return matchCount > capacity ? NO_ROOM : matchCount;
}

/** Lists the letters of a keyword in the source, and counts them or returns NO_ROOM. */
export function readKeyword(table: usize, variant: u32, length: u32): i32 {
  beginText(length);
  useTable(table, variant);
  return readLetters(0, length << PLACE_SHIFT);
}
