// Turns occurrences into matches: an entry's own rules, word boundaries and allowed phrases, then the choice among
// those that overlap. Each stage holds a match back only while text that is still to come could change its fate.
import { isWordCharacter } from '../../format/unicode.js';
import type { Cursor, Reader } from '../engine/cursor.js';
import { WINDOW_UNITS, WORD_END, WORD_START } from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import { sharedScanner } from '../engine/wasm/program.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import { Boundaries, isInsideAsciiWord } from './boundaries.js';
import { chooseLongest, mergeRun } from './choice.js';
import { TextHistory } from './history.js';
import { Phrases } from './phrases.js';
import { NO_OPTIONS, type SearchOptions, SearchRules } from './rules.js';
import type { SearchIndex } from './search-index.js';
import { SpanQueue } from './span-queue.js';
import type { OffsetUnit } from './types.js';

/** Asking for the next possible start walks a failure chain, so refining the frontier is cut off here. */
const MAX_REFINEMENTS = 32;
/** A search whose queues grew past this is not kept for the next. */
const MAX_KEPT_SPANS = 1 << 14;
const NO_UNITS = new Uint16Array(0);

let spare: Search | undefined;

/** The bare cursor when nothing asks for more. */
export function openReader(index: SearchIndex, options: SearchOptions | undefined): Reader {
  if (options === undefined && index.bareAutomaton !== undefined) return index.open();
  const search = Search.open(index, options, false);
  if (index.bareAutomaton === undefined || !search.rules.arePlain) return search;
  search.close();
  return index.open();
}

export class Search implements Reader {
  readonly found = new MatchList();
  readonly rules = new SearchRules();
  readonly history = new TextHistory();
  /** Every match that starts before this position has been reported. */
  frontier = 0;
  /** The end of the first occurrence beyond `candidatesLeft`. It and all later ones are ignored. */
  exhaustedAt = Infinity;
  candidatesLeft = Infinity;

  #index!: SearchIndex;
  #cursor!: Cursor;
  readonly #boundaries = new Boundaries(this.history);
  /** By list of exceptions, and for the allowed list. Opened when the first occurrence or the second piece comes. */
  #exceptions: Map<SearchIndex, Phrases> | undefined;
  #allowed: Phrases | undefined;
  #reportedUnit: OffsetUnit = 'utf16';
  #measuredUnits: readonly Exclude<OffsetUnit, 'utf16'>[] | undefined;
  #needsBytes = false;
  /** The ends at which every entry needs a boundary, by the usual word characters. */
  #wordEdges = 0;
  /** Occurrences that wait on the filters. */
  readonly #undecided = new SpanQueue();
  /** The choice so far. A later, longer occurrence may yet replace its last entries. */
  readonly #chosen = new SpanQueue();
  /** The window of UTF-8 that is being read, how far, and where it ends in the bytes. */
  #decoded = NO_UNITS;
  #decodedAt = 0;
  #bytesEnd = 0;

  static open(index: SearchIndex, options: SearchOptions | undefined, isRewrite: boolean): Search {
    const search = spare ?? new Search();
    spare = undefined;
    search.rules.read(options === undefined ? NO_OPTIONS : options, isRewrite);
    search.#index = index;
    const { boundary, isWordChar } = search.rules;
    const isOneRule = boundary !== false && isWordChar === undefined && !index.hasRules;
    search.#wordEdges = isOneRule
      ? (boundary === 'suffix' ? 0 : WORD_START) | (boundary === 'prefix' ? 0 : WORD_END)
      : 0;
    search.#cursor = index.open(search.#wordEdges);
    search.#reportedUnit = search.rules.offsets;
    return search;
  }

  get position(): number {
    return this.#cursor.position;
  }

  /** For a caller that cuts the text at the matches. It converts their offsets through `history`, if it needs them. */
  reportPositions(needsOffsets: boolean): this {
    this.#reportedUnit = 'utf16';
    this.#needsBytes = needsOffsets;
    if (!needsOffsets) this.rules.offsets = 'utf16';
    return this;
  }

  read(text: WindowSource, from: number, isLast: boolean): number {
    if (typeof text === 'string' || text.BYTES_PER_ELEMENT === 2)
      return this.#read(text as string, from, isLast);
    if (this.#decodedAt === this.#decoded.length) {
      const { window } = sharedScanner();
      this.#bytesEnd = window.fill(text, from, Math.min(from + WINDOW_UNITS, text.length));
      this.#decoded = window.units().slice();
      this.#decodedAt = 0;
      this.#needsBytes = true;
      this.history.recordDecoded(this.#decoded, window.offsets().slice());
    }
    this.#decodedAt = this.#read(this.#decoded, this.#decodedAt, isLast && this.#bytesEnd === text.length);
    return this.#decodedAt === this.#decoded.length ? this.#bytesEnd : from;
  }

  pendingStart(notBefore: number): number {
    return Math.max(this.frontier, notBefore);
  }

  close(): void {
    this.#cursor.close();
    if (this.history.end > 0) {
      if (this.#undecided.starts.length + this.#chosen.starts.length > MAX_KEPT_SPANS) return;
      this.#allowed?.close();
      for (const phrases of this.#exceptions?.values() ?? []) phrases.close();
      this.#allowed = this.#exceptions = this.#measuredUnits = undefined;
      this.history.clear();
      this.#undecided.clear();
      this.#chosen.clear();
      this.#boundaries.isWordChar = isWordCharacter;
      this.#decoded = NO_UNITS;
      this.#decodedAt = this.frontier = 0;
      this.exhaustedAt = Infinity;
    }
    this.candidatesLeft = Infinity;
    this.#needsBytes = false;
    this.rules.clear();
    // A spare search must not keep a version alive.
    this.#index = this.#cursor = undefined as never;
    spare = this;
  }

  #read(piece: string | Uint16Array, from: number, isLast: boolean): number {
    const { history, found } = this;
    const cursor = this.#cursor;
    const next = cursor.read(piece, from, isLast);
    const isEnd = isLast && next === piece.length;
    found.count = 0;
    if (isEnd && cursor.found.count === 0 && history.end === 0) return next;

    const shift = next - cursor.position;
    if (history.end < cursor.position) history.record(piece, from, next);
    if (history.end === 0) return next;
    // First, as the occurrences lie in engine memory, and the steps below may search or call the user.
    this.#takeOccurrences(typeof piece === 'string' ? piece : '', shift);
    // A whole string is in memory anyway, and forgetting it would take measuring it.
    if (!isLast || typeof piece !== 'string') history.forget(this.frontier, this.#unitsToMeasure());
    found.clear(history.offsetOf(this.frontier, this.#reportedUnit));
    this.#followPhrases(piece, from, next, isLast);
    if (!this.#undecided.isEmpty) this.#filter(isEnd);
    this.#advanceFrontier(isEnd);
    return next;
  }

  #unitsToMeasure(): readonly Exclude<OffsetUnit, 'utf16'>[] {
    const { offsets } = this.rules;
    this.#measuredUnits ??= [
      ...(offsets === 'utf8' || this.#needsBytes ? (['utf8'] as const) : []),
      ...(offsets === 'codePoint' ? [offsets] : []),
    ];
    return this.#measuredUnits;
  }

  /** `shift` leads from a position to its index in `text`. Most occurrences in prose lie inside a word, and stop here. */
  #takeOccurrences(text: string, shift: number): void {
    const { found } = this.#cursor;
    const { isWordChar } = this.rules;
    this.#boundaries.isWordChar = isWordChar ?? this.#index.isWordChar ?? isWordCharacter;
    this.#boundaries.isCustom = isWordChar !== undefined;
    this.#boundaries.endsTakeMarks = this.#index.isWordChar !== undefined;
    const checksStart = (this.#wordEdges & WORD_START) !== 0;
    const checksEnd = (this.#wordEdges & WORD_END) !== 0;
    const taken = Math.min(found.count, this.candidatesLeft);
    for (let i = 0; i < taken; i++) {
      const start = found.start(i);
      const end = found.end(i);
      if (checksEnd && isInsideAsciiWord(text, end + shift)) continue;
      if (checksStart && isInsideAsciiWord(text, start + shift)) continue;
      this.#undecided.push(start, end, found.id(i));
    }
    this.candidatesLeft -= taken;
    if (taken < found.count) this.exhaustedAt = Math.min(this.exhaustedAt, found.end(taken));
  }

  #followPhrases(piece: string | Uint16Array, from: number, next: number, isLast: boolean): void {
    const { allowed } = this.rules;
    const { exceptions } = this.#index;
    const isUnneeded = isLast && next === piece.length && this.#undecided.isEmpty;
    if (isUnneeded) return;
    if (allowed !== undefined) {
      this.#allowed ??= new Phrases(
        allowed.hasRules ? Search.open(allowed, undefined, false) : allowed.open(),
      );
      this.#allowed.follow(piece, from, next, isLast, this.frontier);
    }
    if (exceptions.length === 0) return;
    this.#exceptions ??= new Map(exceptions.map((list) => [list, new Phrases(list.open(), list)]));
    for (const phrases of this.#exceptions.values()) phrases.follow(piece, from, next, isLast, this.frontier);
  }

  /** An occurrence stays at the head of the queue until each entry of its keyword has been judged. */
  #filter(isEnd: boolean): void {
    const queue = this.#undecided;
    const index = this.#index;
    const { choice } = this.rules;
    while (!queue.isEmpty) {
      const start = queue.starts[queue.head];
      const end = queue.ends[queue.head];
      const id = queue.ids[queue.head];
      // The frontier passes only starts that are ruled out, and their text may be forgotten.
      const isMatch = start >= this.frontier && this.#judge(start, end, id, isEnd);
      if (isMatch === undefined) break;
      if (isMatch) {
        if (choice === 'overlapping') this.#report(start, end, id);
        else if (choice === 'merge') mergeRun(this.#chosen, start, end, id);
        else chooseLongest(this.#chosen, start, end, id);
      }
      const nextEntry = index.hasRules ? index.nextEntry(id) : 0;
      if (nextEntry === 0) queue.head++;
      else queue.ids[queue.head] = nextEntry;
    }
    queue.compact();
  }

  /** Whether the entry matches there, or undefined while that depends on text to come. */
  #judge(start: number, end: number, id: number, isEnd: boolean): boolean | undefined {
    const index = this.#index;
    const { where } = this.rules;
    const entry = index.hasRules ? index.entry(id) : undefined;
    const isParticular = entry?.caseSensitive || entry?.folds === false;
    if (isParticular && !index.isSpelledAs(id, this.history.slice(start, end))) return false;
    const boundary = entry?.wholeWord ?? this.rules.boundary;
    if (boundary !== false) {
      const isWord =
        this.#boundaries.mayStartAt(boundary, start) && this.#boundaries.mayEndAt(boundary, end, isEnd);
      if (isWord !== true) return isWord;
    }
    let isExcused = this.#allowed === undefined ? false : this.#allowed.covers(start, end);
    if (entry?.except !== undefined) {
      for (const list of index.exceptionsOf(id)) {
        const covers = this.#exceptions?.get(list)?.covers(start, end, entry.except);
        if (covers !== false && isExcused !== true) isExcused = covers;
      }
    }
    if (isExcused !== false) return isExcused === undefined ? undefined : false;
    // Last, so that it is asked once for each match.
    return where === undefined || Boolean(where(entry ?? index.entry(id)));
  }

  /** Reports the choices that nothing can replace or prolong any more. Each rules out the starts that it spans. */
  #advanceFrontier(isEnd: boolean): void {
    const chosen = this.#chosen;
    const merges = this.rules.choice === 'merge';
    let open = isEnd ? Infinity : this.#earliestOpenStart();
    for (; !chosen.isEmpty; chosen.head++) {
      const start = chosen.starts[chosen.head];
      const end = chosen.ends[chosen.head];
      if (merges ? end > open : start >= open) {
        open = Math.min(open, start);
        break;
      }
      this.frontier = end;
      this.#report(start, end, chosen.ids[chosen.head]);
      if (end > open) open = this.#earliestOpenStart();
    }
    chosen.compact();
    this.frontier = Math.min(open, this.#cursor.position);
  }

  /** The earliest start, from the frontier on, of a match that is undecided or not yet complete. */
  #earliestOpenStart(): number {
    const cursor = this.#cursor;
    const rule = !this.#index.hasRules && this.rules.boundary;
    let open = cursor.pendingStart(this.frontier);
    for (let i = 0; rule && i < MAX_REFINEMENTS && open < cursor.position; i++) {
      if (this.#boundaries.mayStartAt(rule, open)) break;
      open = cursor.pendingStart(open + 1);
    }
    const { starts, head, tail } = this.#undecided;
    for (let i = head; i < tail; i++) {
      if (starts[i] < open && starts[i] >= this.frontier) open = starts[i];
    }
    return open;
  }

  #report(start: number, end: number, id: number): void {
    const unit = this.#reportedUnit;
    this.found.push(this.history.offsetOf(start, unit), this.history.offsetOf(end, unit), id);
  }
}
