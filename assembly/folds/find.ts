// Searches a text for every lexicon of a search. The lexicons that have one table share its skeleton.
// Nothing is kept between calls. The host gives the text again from `pendingStart`, with what follows it.
import { compose, variantAt } from './imports';
import { ASIDE_PASS, MAIN_PASS } from './lexicon';
import { endPass, firstPass, isWanted, passAt, useLetters, usePass, usePasses, wantPasses } from './passes';
import { readLetters } from './read/letters';
import {
  addAnchors,
  clearAnchors,
  findRegion,
  meetAmbiguities,
  nextTrigger,
  regionEnd,
  regionStart,
} from './read/regions';
import { makeSkeleton } from './read/skeleton';
import { COMPOSES, READS_STARS, table, tableHas, useTable } from './read/table';
import {
  beginReport,
  droppedTooSoon,
  dropUnchained,
  endReport,
  endSkeleton,
  hasEnds,
  isTextOpen,
  occurrenceCount,
} from './report';
import { scanPass, useHits } from './scan';
import { walkStars } from './stars';
import { searchesStarts, searchJoins, searchStarts } from './starts';
import { IS_CLOSED, MAY_FUSE, MAY_GROW } from './verify/verify';
import {
  beginText,
  COUNT_SHIFT,
  fullBuffer,
  letterAt,
  nextStar,
  PLACE_SHIFT,
  placeOf,
  skeletonAt,
  sourceLength,
  useSkeleton,
} from './workspace';

/** The table whose skeleton of the whole text was made last, the list's table that it is of, and the skeleton's length. */
let foldedTable: usize = 0;
let foldedList: usize = 0;
let foldedLength: u32 = 0;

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
  useLetters(count, separators, lastLetter);
  const firstStar = tableHas(READS_STARS) ? nextStar(0, count) : count;
  for (let index = firstPass; index < endPass; index++) {
    if (!usePass(index)) continue;
    if (searchesStarts()) searchStarts();
    else scanPass();
    if (firstStar < count) walkStars(firstStar);
  }
  if (hasEnds && table !== 0) searchJoins();
  endSkeleton();
}

function searchRegion(variant: u32): void {
  useTable(table, variant);
  useSkeleton(true);
  searchLetters(makeSkeleton(regionStart, regionEnd), isTextOpen && regionEnd === sourceLength);
  useTable(table, 0);
}

/** Searches the passes that are wanted, which have one table. */
function searchTable(): void {
  const first = passAt(firstPass);
  clearAnchors();
  let longestForm: u32 = 0;
  // Anchors are looked for among the notes, which only a skeleton under one of the list's tables makes.
  let needsWholeText = first.listTable !== foldedList;
  for (let index = firstPass; index < endPass; index++) {
    if (!isWanted(index)) continue;
    const pass = passAt(index);
    addAnchors(pass.lexicon);
    longestForm = max(longestForm, pass.image.longestKeyword);
    if (pass.lexicon.anchors === 0) needsWholeText = true;
  }
  if (longestForm === 0) return;
  if (needsWholeText) clearAnchors();
  useTable(first.table === 0 ? first.listTable : first.table, 0);
  if (first.table === 0) {
    if (!needsWholeText && !isTextOpen && nextTrigger(0) === sourceLength) return;
    useTable(0, 0);
    searchLetters(sourceLength, isTextOpen);
    return;
  }
  if (needsWholeText) {
    useSkeleton(false);
    if (table !== foldedTable) foldedLength = makeSkeleton(0, sourceLength);
    foldedTable = table;
    foldedList = first.listTable;
    searchLetters(foldedLength, isTextOpen);
  }
  for (let from: u32 = 0; from < sourceLength && fullBuffer === 0; from = regionEnd) {
    useSkeleton(false);
    useLetters(foldedLength, 0, IS_CLOSED);
    if (!findRegion(from, longestForm, isTextOpen && !needsWholeText)) break;
    if (!needsWholeText) searchRegion(0);
    if (!meetAmbiguities()) continue;
    for (let i: u32 = 0, variant = variantAt(0); variant !== 0; variant = variantAt(++i))
      searchRegion(variant);
  }
}

function searchPasses(count: u32, roles: u32): void {
  for (let first: u32 = 0, end: u32 = 1; first < count && fullBuffer === 0; first = end++) {
    while (
      end < count &&
      passAt(end).table === passAt(first).table &&
      passAt(end).listTable === passAt(first).listTable
    )
      end++;
    wantPasses(first, end, roles);
    searchTable();
  }
}

/**
 * Finds the occurrences that start from `from` on, and end after `alreadyReported`, in the `length` units of the
 * source. They come in no set order, some maybe twice, and only those up to `settledEnd` are final. Returns their
 * number and the text's traits, or less the number of a buffer that is full. With `maySkipAsides`, the source is all
 * of the text.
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
  foldedTable = foldedList = 0;
  usePasses(passList, edges);
  useHits(hits);
  const traits = beginText(length);
  // A chain through more than one skeleton is rare, so the second try simply takes every start.
  for (let isThorough = false; ; isThorough = true) {
    beginReport(from, alreadyReported, isEnd, isThorough);
    searchPasses(count, maySkipAsides ? MAIN_PASS : MAIN_PASS | ASIDE_PASS);
    if (!droppedTooSoon || isThorough) break;
  }
  dropUnchained();
  if (maySkipAsides && occurrenceCount > 0) searchPasses(count, ASIDE_PASS);
  endReport();
  return fullBuffer === 0 ? (occurrenceCount << COUNT_SHIFT) | traits : -fullBuffer;
}
