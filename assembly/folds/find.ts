// Searches a text for every lexicon of a search. The lexicons that have one table share its skeleton.
// Nothing is kept between calls. The host gives the text again from `pendingStart`, with what follows it.
import { ANY_EDGES } from '../rules';
import { compose, variantAt } from './imports';
import { ASIDE_PASS, MAIN_PASS, PASS_BYTES, Pass, SEARCH_EDGES } from './lexicon';
import { readLetters } from './read/letters';
import { findRegion, meetAmbiguities, regionEnd, regionStart } from './read/regions';
import { makeSkeleton } from './read/skeleton';
import { COMPOSES, READS_STARS, table, tableHas, useTable } from './read/table';
import {
  beginReport,
  droppedTooSoon,
  dropUnchained,
  endReport,
  isTextOpen,
  occurrenceCount,
  reportFor,
} from './report';
import { scanPass, useHits } from './scan';
import { nextStar, walkStars } from './stars';
import { IS_CLOSED, MAY_FUSE, MAY_GROW } from './verify/verify';
import {
  addNote,
  beginText,
  ENDED_HERE,
  fullBuffer,
  letterAt,
  PLACE_SHIFT,
  placeOf,
  skeletonAt,
  sourceLength,
  useSkeleton,
} from './workspace';

const NO_FAMILY: u32 = u32.MAX_VALUE;

let passes: usize = 0;
let passCount: u32 = 0;
let searchEdges: u32 = 0;
/** The passes that are being searched: those between these two that have one of these roles. */
let firstPass: u32 = 0;
let endPass: u32 = 0;
let roles: u32 = 0;
/** The table whose skeleton of the whole text was made last, its family, and that skeleton's length. */
let foldedTable: usize = 0;
let foldedFamily: u32 = NO_FAMILY;
let foldedLength: u32 = 0;

function passAt(index: u32): Pass {
  return changetype<Pass>(passes + index * PASS_BYTES);
}

/** With `isOpen`, the letters run to the end of a text that will go on. */
function searchLetters(count: u32, isOpen: bool): void {
  if (count === 0) return;
  let separators: u32 = 0;
  let lastLetter = isOpen ? MAY_GROW : IS_CLOSED;
  if (isOpen && table !== 0) {
    separators = letterAt(readLetters(placeOf(count - 1), sourceLength << PLACE_SHIFT)).separators;
    if (separators === 0 && tableHas(COMPOSES) && compose(table, skeletonAt(count - 1), 0, 0) !== 0)
      lastLetter = MAY_FUSE;
  }
  const firstStar = tableHas(READS_STARS) ? nextStar(0, count) : count;
  for (let index = firstPass; index < endPass; index++) {
    const pass = passAt(index);
    if (!(pass.role & roles)) continue;
    const edges = pass.edges === SEARCH_EDGES ? searchEdges : pass.edges;
    reportFor(index, searchEdges === ANY_EDGES ? 0 : edges, pass.role === MAIN_PASS);
    scanPass(pass, count, separators <= pass.lexicon.widestGap ? lastLetter : IS_CLOSED);
    if (firstStar < count) walkStars(firstStar);
  }
}

function searchRegion(variant: u32): void {
  useTable(table, variant);
  useSkeleton(true);
  searchLetters(makeSkeleton(regionStart, regionEnd), isTextOpen && regionEnd === sourceLength);
  useTable(table, 0);
}

/** Searches the passes from `firstPass` to `endPass`, which have one table. */
function searchTable(): void {
  let anchors: u64 = 0;
  let longestForm: u32 = 0;
  // The anchors are looked for among the notable characters, which only a skeleton of the family marks.
  let needsWholeText = passAt(firstPass).family !== foldedFamily;
  for (let index = firstPass; index < endPass; index++) {
    const pass = passAt(index);
    if (!(pass.role & roles)) continue;
    anchors |= pass.lexicon.anchors;
    longestForm = max(longestForm, pass.image.longestKeyword);
    if (pass.lexicon.anchors === 0) needsWholeText = true;
  }
  if (longestForm === 0) return;
  useTable(passAt(firstPass).table, 0);
  if (table === 0) {
    searchLetters(sourceLength, isTextOpen);
    return;
  }
  if (needsWholeText) {
    anchors = 0;
    useSkeleton(false);
    if (table !== foldedTable) foldedLength = makeSkeleton(0, sourceLength);
    foldedTable = table;
    foldedFamily = passAt(firstPass).family;
    searchLetters(foldedLength, isTextOpen);
  }
  const includesEnd = isTextOpen && !needsWholeText;
  for (let from: u32 = 0; from < sourceLength && fullBuffer === 0; from = regionEnd) {
    if (!findRegion(from, anchors, longestForm, includesEnd)) break;
    if (!needsWholeText) searchRegion(0);
    if (!meetAmbiguities()) continue;
    for (let i: u32 = 0, variant = variantAt(0); variant !== 0; variant = variantAt(++i))
      searchRegion(variant);
  }
}

function searchPasses(wanted: u32): void {
  roles = wanted;
  for (firstPass = 0; firstPass < passCount && fullBuffer === 0; firstPass = endPass) {
    endPass = firstPass + 1;
    while (endPass < passCount && passAt(endPass).table === passAt(firstPass).table) endPass++;
    searchTable();
  }
}

/**
 * Finds the occurrences that start from `from` on, and end after `alreadyReported`, in the `length` units of the
 * source. They come in no set order, some maybe twice, and only those up to `settledEnd` are final. Returns their
 * number, or less the number of a buffer that is full. With `maySkipAsides`, the source is all of the text.
 */
export function findFolded(
  passList: usize,
  count: u32,
  hits: usize,
  length: u32,
  from: u32,
  alreadyReported: u32,
  edges: u32,
  isEnd: bool,
  maySkipAsides: bool,
): i32 {
  passes = passList;
  passCount = count;
  searchEdges = edges;
  foldedTable = 0;
  foldedFamily = NO_FAMILY;
  useHits(hits);
  beginText(length);
  for (let isFirstTry = true; ; isFirstTry = false) {
    beginReport(from, alreadyReported, isEnd);
    searchPasses(maySkipAsides ? MAIN_PASS : MAIN_PASS | ASIDE_PASS);
    if (!droppedTooSoon || !isFirstTry) break;
    // A chain runs through more than one pass. That is rare, so every start is simply tried.
    addNote(0, length, ENDED_HERE);
  }
  dropUnchained();
  if (maySkipAsides && occurrenceCount > 0) searchPasses(ASIDE_PASS);
  endReport();
  return fullBuffer === 0 ? occurrenceCount : -fullBuffer;
}
