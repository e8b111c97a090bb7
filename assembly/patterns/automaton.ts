// A lazily built automaton: its columns, which are classes of characters, and its states, which are lists of threads.
import { allocate, BUCKET_BITS, BUCKETS, Cache, emptyCache, WIDE_BITS, WIDE_COLUMNS } from './cache';
import { CharSet, NO_BOUNDARY, NO_CHARACTER, OPERATION_MASK, Pattern, PREVIOUS_IS } from './format';
import { contains, instructionAt, setAt } from './program';
import { nextThreads, patternCache, sharedCache } from './workspace';

/** Finds one pattern's matches, by priority and without overlaps. */
export const SEARCHER: u32 = 0;
/** Finds every end of one pattern's matches from one start. */
export const LISTER: u32 = 1;
/** Says which of many patterns may have a match that ends here. It takes long look-arounds to hold. */
export const SHARED: u32 = 2;

/** For characters that have no column of their own. Its steps are never stored. */
export const SPARE_COLUMN: u32 = 0;
export const END_COLUMN: u32 = 1;
const FIRST_ASCII_COLUMN: u32 = 2;
const MAX_WIDE_COLUMNS: u32 = 256;
const COLUMN_BITS: u32 = 10;
/** More than an automaton takes, or a state, apart from what grows with the number of instructions. */
const FIXED_ROOM: u32 = 16 << 10;
const MAX_CONTEXT_SETS: u32 = 31;
const HASH_MULTIPLIER: u32 = 0x9e3779b1;

/** A thread of one pattern is `(pc - firstPc) << SLOT_BITS | slot`. One of the shared automaton is its pc. */
export const SLOT_BITS: u32 = 16;

/** Followed by a byte for each ASCII character: its column. */
@unmanaged
export class Automaton {
  kind: u32;
  cache: Cache;
  pattern: Pattern;
  columnCount: u32;
  firstWideColumn: u32;
  usedWideColumns: u32;
  /** For each of those: a character of it, and a hash of the sets that contain it. */
  wideSamples: usize;
  /** Lists of CharSet: those that tell characters beyond ASCII apart, and those that assertions look back at. */
  wideSets: usize;
  wideSetCount: u32;
  contextSets: usize;
  contextSetCount: u32;
  /** By the column of the character before: the State with no thread, or 0. */
  emptyStates: usize;
}

/** Preceded by its threads, by priority, and followed by a u32 for each column: see transitions.ts. */
@unmanaged
export class State {
  automaton: Automaton;
  nextInBucket: usize;
  /** Which context sets contain the character before, and one such character. */
  context: u32;
  previous: u32;
  hash: u32;
  threadCount: u32;
}

export function threadsOf(state: State): usize {
  return changetype<usize>(state) - (state.threadCount << 2);
}

/** Whether the cache can take a new automaton of the pattern, a state and a step from it. */
export function hasRoom(cache: Cache, pattern: Pattern): bool {
  return cache.end - cache.free >= FIXED_ROOM + (pattern.endPc - pattern.firstPc) * 40;
}

export function automatonOf(pattern: Pattern, kind: u32): Automaton {
  const cache = kind === SHARED ? sharedCache : patternCache;
  if (kind === LISTER) {
    if (pattern.listerEra !== cache.era) pattern.lister = newAutomaton(pattern, kind, cache);
    pattern.listerEra = cache.era;
    return changetype<Automaton>(pattern.lister);
  }
  if (pattern.searcherEra !== cache.era) {
    pattern.searcher = newAutomaton(pattern, kind, cache);
    pattern.searcherEra = cache.era;
  }
  return changetype<Automaton>(pattern.searcher);
}

function newAutomaton(pattern: Pattern, kind: u32, cache: Cache): usize {
  if (!hasRoom(cache, pattern)) emptyCache(cache);
  const address = allocate(cache, offsetof<Automaton>() + 128);
  const automaton = changetype<Automaton>(address);
  automaton.kind = kind;
  automaton.cache = cache;
  automaton.pattern = pattern;

  automaton.contextSets = cache.free;
  automaton.contextSetCount = listSets(pattern, PREVIOUS_IS, cache.free);
  allocate(cache, automaton.contextSetCount << 2);

  const sets = cache.free;
  const setCount = listSets(pattern, 0, sets);
  automaton.firstWideColumn = numberAsciiColumns(address + offsetof<Automaton>(), sets, setCount);
  let wideSetCount: u32 = 0;
  for (let i: u32 = 0; i < setCount; i++) {
    const set = load<CharSet>(sets + (i << 2));
    if (set.isWide !== 0) store<CharSet>(sets + (wideSetCount++ << 2), set);
  }
  automaton.wideSets = allocate(cache, wideSetCount << 2);
  automaton.wideSetCount = wideSetCount;

  const wideColumns = min(wideSetCount * 2 + 1, MAX_WIDE_COLUMNS);
  automaton.usedWideColumns = 0;
  automaton.wideSamples = allocate(cache, wideColumns << 3);
  automaton.columnCount = automaton.firstWideColumn + wideColumns;
  automaton.emptyStates = allocate(cache, automaton.columnCount << 2);
  memory.fill(automaton.emptyStates, 0, automaton.columnCount << 2);
  return address;
}

/** Lists the distinct sets of the operations from `firstOperation` to NO_BOUNDARY, and counts them. */
function listSets(pattern: Pattern, firstOperation: u32, list: usize): u32 {
  let count: u32 = 0;
  for (let pc = pattern.firstPc; pc < pattern.endPc; pc++) {
    const instruction = instructionAt(pc);
    const operation = instruction.head & OPERATION_MASK;
    if (operation < firstOperation || operation > NO_BOUNDARY) continue;
    const set = setAt(instruction.argument);
    if (set.isListed === 0) store<CharSet>(list + (count++ << 2), set);
    set.isListed = 1;
  }
  for (let i: u32 = 0; i < count; i++) load<CharSet>(list + (i << 2)).isListed = 0;
  return count;
}

/** Splits ASCII by each set in turn, in the free memory after the list. Returns the first column that is not used. */
function numberAsciiColumns(columns: usize, sets: usize, setCount: u32): u32 {
  const classes = sets + (setCount << 2);
  let end = classes + 16;
  v128.store(classes, i8x16.splat(-1));
  for (let i: u32 = 0; i < setCount; i++) {
    const members = v128.load(load<usize>(sets + (i << 2)));
    for (let at = classes, last = end; at < last; at += 16) {
      const inside = v128.and(v128.load(at), members);
      const outside = v128.andnot(v128.load(at), members);
      if (!v128.any_true(inside) || !v128.any_true(outside)) continue;
      v128.store(at, inside);
      v128.store(end, outside);
      end += 16;
    }
  }
  for (let half: usize = 0; classes + (half << 3) < end; half++) {
    for (let bits = load<u64>(classes + (half << 3)); bits !== 0; bits &= bits - 1) {
      store<u8>(columns + ((half & 1) << 6) + usize(ctz(bits)), FIRST_ASCII_COLUMN + u32(half >> 1));
    }
  }
  return FIRST_ASCII_COLUMN + (u32(end - classes) >> 4);
}

export function asciiColumn(automaton: Automaton, unit: u32): u32 {
  return load<u8>(changetype<usize>(automaton) + unit, offsetof<Automaton>());
}

export function columnOf(automaton: Automaton, codePoint: u32): u32 {
  if (codePoint < 128) return asciiColumn(automaton, codePoint);
  if (codePoint === NO_CHARACTER) return END_COLUMN;
  if (automaton.wideSetCount === 0) return automaton.firstWideColumn;
  const address = changetype<u32>(automaton);
  const index = (codePoint + ((address * HASH_MULTIPLIER) >> 16)) & ((1 << WIDE_BITS) - 1);
  const entry = changetype<usize>(automaton.cache) + WIDE_COLUMNS + (index << 3);
  if (load<u32>(entry) !== address || load<u32>(entry, 4) >> COLUMN_BITS !== codePoint) {
    store<u32>(entry, address);
    store<u32>(entry, (codePoint << COLUMN_BITS) | findWideColumn(automaton, codePoint), 4);
  }
  return load<u32>(entry, 4) & ((1 << COLUMN_BITS) - 1);
}

function findWideColumn(automaton: Automaton, codePoint: u32): u32 {
  let hash: u32 = 0;
  for (let i: u32 = 0; i < automaton.wideSetCount; i++) {
    if (contains(load<CharSet>(automaton.wideSets + (i << 2)), codePoint))
      hash = (hash + i + 1) * HASH_MULTIPLIER;
  }
  let sample = automaton.wideSamples;
  let column = automaton.firstWideColumn;
  for (const end = column + automaton.usedWideColumns; column < end; column++, sample += 8) {
    if (load<u32>(sample, 4) === hash && areAlike(automaton, codePoint, load<u32>(sample))) return column;
  }
  if (column === automaton.columnCount) return SPARE_COLUMN;
  automaton.usedWideColumns++;
  store<u32>(sample, codePoint);
  store<u32>(sample, hash, 4);
  return column;
}

function areAlike(automaton: Automaton, first: u32, second: u32): bool {
  for (let i: u32 = 0; i < automaton.wideSetCount; i++) {
    const set = load<CharSet>(automaton.wideSets + (i << 2));
    if (contains(set, first) !== contains(set, second)) return false;
  }
  return true;
}

function contextOf(automaton: Automaton, previous: u32): u32 {
  if (automaton.contextSetCount > MAX_CONTEXT_SETS) return previous;
  let context: u32 = 0;
  for (let i: u32 = 0; i < automaton.contextSetCount; i++) {
    context |= u32(contains(load<CharSet>(automaton.contextSets + (i << 2)), previous)) << i;
  }
  return context;
}

/** The state that has the first `threadCount` of `nextThreads`. The caller has made sure of the room. */
export function internState(automaton: Automaton, threadCount: u32, previous: u32): State {
  const context = contextOf(automaton, previous);
  const threads = nextThreads;
  const bytes = threadCount << 2;
  let hash = (changetype<u32>(automaton) + context) * HASH_MULTIPLIER;
  for (let at: u32 = 0; at < bytes; at += 4)
    hash = (rotl(hash, 5) ^ load<u32>(threads + at)) * HASH_MULTIPLIER;
  const bucket = changetype<usize>(automaton.cache) + BUCKETS + ((hash >> (32 - BUCKET_BITS)) << 2);
  for (let link = load<usize>(bucket); link !== 0; link = changetype<State>(link).nextInBucket) {
    const known = changetype<State>(link);
    if (known.hash !== hash || known.threadCount !== threadCount) continue;
    if (known.automaton !== automaton || known.context !== context) continue;
    let at: u32 = 0;
    while (at < bytes && load<u32>(link - bytes + at) === load<u32>(threads + at)) at += 4;
    if (at === bytes) return known;
  }
  const rowBytes = automaton.columnCount << 2;
  allocate(automaton.cache, bytes);
  const address = allocate(automaton.cache, offsetof<State>() + rowBytes);
  // Loops, since the bulk operations are calls into the runtime, and these are short.
  for (let at: u32 = 0; at < bytes; at += 4) store<u32>(address - bytes + at, load<u32>(threads + at));
  for (let at: u32 = 0; at < rowBytes; at += 16) v128.store(address + at, i32x4.splat(0), offsetof<State>());
  const state = changetype<State>(address);
  state.automaton = automaton;
  state.nextInBucket = load<usize>(bucket);
  state.context = context;
  state.previous = previous;
  state.hash = hash;
  state.threadCount = threadCount;
  store<usize>(bucket, address);
  return state;
}

/** The same, where the cache may have to be emptied first. */
export function enterState(pattern: Pattern, kind: u32, threadCount: u32, previous: u32): State {
  const cache = kind === SHARED ? sharedCache : patternCache;
  if (!hasRoom(cache, pattern)) emptyCache(cache);
  return internState(automatonOf(pattern, kind), threadCount, previous);
}

export function emptyState(pattern: Pattern, kind: u32, previous: u32): State {
  const automaton = automatonOf(pattern, kind);
  const column = columnOf(automaton, previous);
  const known = automaton.emptyStates + (column << 2);
  if (load<usize>(known) !== 0) return load<State>(known);
  const cache = automaton.cache;
  const era = cache.era;
  const state = enterState(pattern, kind, 0, previous);
  if (column !== SPARE_COLUMN && cache.era === era) store<State>(known, state);
  return state;
}
