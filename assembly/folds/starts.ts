// Where matches need a word boundary, a text has few places at which one can start, and the skeleton lists them. For
// a lexicon with a filter of starts, each that passes it is walked down the trie, and the automaton is not run.
import { BRANCH, ROOT, TAIL, TERMINAL } from '../image';
import { NEEDS_END, NEEDS_START } from '../rules';
import { FIRST_UNIT, GRAM_FACTOR, MAX_START_GRAM, MIN_START_SLOTS, ONE_LETTER_FORM } from './lexicon';
import {
  endPass,
  firstPass,
  image,
  lastLetter,
  letterCount,
  lexicon,
  settledLetters,
  usePass,
  verifyLink,
} from './passes';
import { entryOf, READS_STARS, tableHas } from './read/table';
import { LETTER, NOTABLE, REPEATS, SIMPLE, UNIT_MASK } from './read/tokens';
import { findsJoins, holdFrom, isInsideWord, isThorough, mayJoinAt, reportedEnd, wordEdges } from './report';
import { IS_CLOSED } from './verify/verify';
import {
  candidates,
  ENDED_HERE,
  hasWordStarts,
  nextNote,
  nextStar,
  ONE_UNIT,
  PLACE_SHIFT,
  placeOf,
  positionOf,
  skeleton,
  skeletonAt,
  source,
  sourceLength,
  unitAt,
  wordStartCount,
  wordStarts,
} from './workspace';

/** 1 if the group is one copy, with at most a space after it, and starts inside a word. */
export function startsInsideWord(group: u32): u32 {
  const start = positionOf(group);
  const span = placeOf(group + 1) - placeOf(group);
  const isOneCopy =
    u32(span === ONE_UNIT) | (u32(span === 2 * ONE_UNIT) & u32(load<u16>(source + (start << 1), 2) === 0x20));
  return isOneCopy & isInsideWord(start);
}

export function endsInsideWord(group: u32): u32 {
  const end = positionOf(group) + 1;
  return u32(placeOf(group + 1) === end << PLACE_SHIFT) & isInsideWord(end);
}

export function mayStartAt(group: u32): bool {
  return !(wordEdges & NEEDS_START) || !startsInsideWord(group) || mayJoinAt(positionOf(group));
}

export function searchesStarts(): bool {
  if (!(wordEdges & NEEDS_START) || lexicon.startSlots === 0 || !hasWordStarts() || isThorough) return false;
  // In Chinese every letter is a start, and the automaton's filter is quicker for a few keywords.
  return lexicon.startSlots > MIN_START_SLOTS || wordStartCount() * 2 < letterCount;
}

function walkFrom(first: u32): void {
  const holdsFrom = lastLetter === IS_CLOSED ? u32.MAX_VALUE : settledLetters();
  const dropsEnds = (wordEdges & NEEDS_END) !== 0 && !findsJoins;
  for (let cell = ROOT, next = first; cell !== 0; ) {
    const depth = next - first;
    const link = image.linkOf(cell);
    const isKeyword = link & TAIL ? depth === image.tailKeywordLength(link) : (link & TERMINAL) !== 0;
    if (isKeyword && positionOf(next) >= reportedEnd && !(dropsEnds && endsInsideWord(next - 1)))
      verifyLink(lexicon.firstLink(cell), first, next - 1, next);
    if (next >= holdsFrom && (link & BRANCH || !isKeyword)) holdFrom(positionOf(first));
    cell = next < letterCount ? image.advance(cell, depth, skeletonAt(next++)) : 0;
  }
}

/** 1 if a form may start with the units at `letters`, or 0. It takes no branch. See `Lexicon.startSlots`. */
function passesFilter(letters: usize, shifts: usize, slots: u32, slotShift: u32): u32 {
  const units = load<u64>(letters);
  const gram = units << load<u8>(shifts + ((u32(units) * GRAM_FACTOR) >> slotShift));
  const bit = ((u32(gram) * GRAM_FACTOR + u32(gram >> 32)) * GRAM_FACTOR) >> (slotShift - 5);
  const isWhole = u32(load<u8>(shifts + (u32(units) & (slots - 1)))) >> ctz(ONE_LETTER_FORM);
  return ((load<u32>(shifts + slots + ((bit >> 5) << 2)) >> bit) | isWhole) & 1;
}

/** Lists in `candidates` those of the `count` letters at `list` that pass the filter, and those from `unfiltered` on. */
function filterStarts(list: usize, count: u32, unfiltered: u32): usize {
  const letters = skeleton;
  const shifts = lexicon.gramShifts;
  const slots = lexicon.startSlots;
  const slotShift = clz(slots) + 1;
  let next = candidates;
  for (let at = list, end = list + (count << 1); at < end; at += 2) {
    const start = u32(load<u16>(at));
    store<u16>(next, start);
    next +=
      (inline.always(passesFilter(letters + (start << 1), shifts, slots, slotShift)) |
        u32(start >= unfiltered)) <<
      1;
  }
  return next;
}

/**
 * A coarser and quicker filter, by the first unit alone. It pays where a lexicon uses few of a text's letters: for a
 * small one, and in Chinese. It lists in `candidates` what passes, and the letters from `unfiltered` on, and counts them.
 */
function keepFirstUnits(list: usize, count: u32, unfiltered: u32): u32 {
  const letters = skeleton;
  const shifts = lexicon.gramShifts;
  const mask = lexicon.startSlots - 1;
  let next = candidates;
  for (let at = list, end = list + (count << 1); at < end; at += 2) {
    const start = u32(load<u16>(at));
    const slot = u32(load<u8>(shifts + (load<u16>(letters + (start << 1)) & mask)));
    store<u16>(next, start);
    next += (((slot >> ctz(FIRST_UNIT)) & 1) | u32(start >= unfiltered)) << 1;
  }
  return u32(next - candidates) >> 1;
}

/** Searches the current pass, for which `searchesStarts` holds. */
export function searchStarts(): void {
  // More text may complete the grams of the last letters.
  const unfiltered =
    lastLetter === IS_CLOSED ? letterCount : max(letterCount, MAX_START_GRAM) - MAX_START_GRAM;
  const isSparse = lexicon.startSlots === MIN_START_SLOTS || wordStartCount() * 2 > letterCount;
  const end = isSparse
    ? filterStarts(candidates, keepFirstUnits(wordStarts, wordStartCount(), settledLetters()), unfiltered)
    : filterStarts(wordStarts, wordStartCount(), unfiltered);
  for (let at = candidates, previous = letterCount; at < end; at += 2) {
    const start = u32(load<u16>(at));
    if (start !== previous) walkFrom(start);
    previous = start;
  }
}

/** The number of letters that start before `position`. */
function lettersBefore(position: u32): u32 {
  let low: u32 = 0;
  for (let size = letterCount; size > 0; ) {
    const half = (size + 1) >> 1;
    low += select<u32>(half, 0, positionOf(low + half - 1) < position);
    size -= half;
  }
  return low;
}

/** Tries the starts that joins add: those inside a word at which an occurrence has ended. */
export function searchJoins(): void {
  const end = positionOf(letterCount);
  for (let at = nextNote(positionOf(0), ENDED_HERE); at < end; ) {
    const letter = lettersBefore(at + 1) - 1;
    for (let index = firstPass; index < endPass; index++)
      if (usePass(index) && findsJoins && searchesStarts()) walkFrom(letter);
    at = nextNote(max(at + 1, positionOf(letter + 1)), ENDED_HERE);
  }
}

/** Up to three letters that are sure to come after `position`, as u16 from the lowest bits on. */
function lettersAfter(position: u32): u64 {
  let letters: u64 = 0;
  let last: u32 = 0;
  for (let at = position + 1, shift: u64 = 0; at < sourceLength && shift < 48; at++) {
    const entry = entryOf(unitAt(at));
    const unit = entry & UNIT_MASK;
    if ((entry & (SIMPLE | NOTABLE)) !== SIMPLE) break;
    if (!(entry & LETTER) || (entry & REPEATS && unit === last)) continue;
    // A letter is sure once another follows it, since no mark can then change it.
    letters |= u64(last) << shift;
    if (last !== 0) shift += 16;
    last = unit;
  }
  return letters;
}

/** Whether the letters from `first` to `end`, and then `after`, may begin a keyword that goes past `end`. */
function leadsOn(first: u32, end: u32, after: u64): bool {
  let cell = ROOT;
  let depth: u32 = 0;
  for (; first + depth < end && cell !== 0; depth++) {
    cell = image.advance(cell, depth, skeletonAt(first + depth));
  }
  // The first may be a copy of the letter before it.
  if (u16(after) === skeletonAt(end - 1)) return cell !== 0;
  for (let left = after; left !== 0 && cell !== 0; left >>= 16) {
    cell = image.advance(cell, depth++, u16(left));
    if (cell !== 0 && image.isKeyword(cell, depth)) return true;
  }
  return cell !== 0;
}

/** False if passing over the character at `position` can give no match that starts before it. */
export function mayMatchAcross(position: u32): bool {
  const end = lettersBefore(position);
  const after = lettersAfter(position);
  for (let index = firstPass; index < endPass; index++) {
    if (!usePass(index)) continue;
    if (lexicon.startSlots === 0 || !hasWordStarts()) return true;
    const earliest = max(end, image.longestKeyword) - image.longestKeyword;
    // A star, here or just before, could stand for anything, and part a group in two.
    const afterStars = min(end + 1, letterCount);
    if (tableHas(READS_STARS) && nextStar(max(earliest, 2) - 2, afterStars) < afterStars) return true;
    for (let i: u32 = 0; i < end - earliest; i += 8)
      v128.store(
        candidates + (i << 1),
        i16x8.add(i16x8.splat(i16(earliest + i)), i16x8(0, 1, 2, 3, 4, 5, 6, 7)),
      );
    const count = keepFirstUnits(candidates, end - earliest, end);
    const last = filterStarts(candidates, count, max(end + 1, MAX_START_GRAM) - MAX_START_GRAM);
    for (let at = candidates; at < last; at += 2) {
      const first = u32(load<u16>(at));
      if (mayStartAt(first) && leadsOn(first, end, after)) return true;
    }
  }
  return false;
}
