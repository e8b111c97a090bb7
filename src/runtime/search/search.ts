// Turns occurrences into matches: word boundaries, then allowed phrases, then the leftmost-longest choice.
// Each stage holds a match back only while text that is still to come could change its fate.

import type { WindowSource } from '../engine/text-window.js';
import { type Cursor, MATCH_FIELDS, type Reader, type SearchIndex } from '../search-index.js';
import type { FilterOptions, OffsetUnit } from '../types.js';
import { AllowedPhrases } from './allowed-phrases.js';
import { Boundaries, type BoundaryRule } from './boundaries.js';
import { TextHistory } from './history.js';
import { SpanQueue } from './span-queue.js';

export interface SearchRules {
  isLongest: boolean;
  boundary: BoundaryRule | false;
  isWordChar: FilterOptions['isWordChar'];
  allowed: SearchIndex | undefined;
  offsets: OffsetUnit;
}

/** What `scan` and the rewrites add. They get their matches in UTF-16 units, and convert through `history`. */
export interface SourceRules {
  maxCandidates: number;
  needsBytes: boolean;
}

/** Asking for the next possible start walks a failure chain, so refining the frontier is cut off here. */
const MAX_REFINEMENTS = 32;

export class Search implements Reader {
  matches = new Int32Array(5 * MATCH_FIELDS);
  matchCount = 0;
  origin = 0;
  /** Every match that starts before this position has been reported. */
  frontier = 0;
  /** The end of the first occurrence beyond `maxCandidates`. It and all later ones are ignored. */
  exhaustedAt = Infinity;
  readonly history: TextHistory;

  readonly #cursor: Cursor;
  readonly #boundaries: Boundaries | undefined;
  readonly #allowed: AllowedPhrases | undefined;
  readonly #isLongest: boolean;
  readonly #unit: OffsetUnit;
  #candidatesLeft: number;
  /** Occurrences that wait on the filters. */
  readonly #undecided = new SpanQueue();
  /** The leftmost-longest choice so far. A later, longer occurrence may yet replace its last entries. */
  readonly #chosen = new SpanQueue();

  constructor(index: SearchIndex, rules: SearchRules, source?: SourceRules) {
    const { boundary, offsets, allowed } = rules;
    this.history = new TextHistory({
      characters: boundary !== false,
      bytes: offsets === 'utf8' || source?.needsBytes === true,
      codePoints: offsets === 'codePoint',
    });
    this.#cursor = index.open(this.history);
    this.#boundaries =
      boundary === false
        ? undefined
        : new Boundaries(boundary, rules.isWordChar ?? index.isWordChar, this.history);
    this.#allowed = allowed && new AllowedPhrases(allowed);
    this.#isLongest = rules.isLongest;
    this.#unit = source ? 'utf16' : offsets;
    this.#candidatesLeft = source?.maxCandidates ?? Infinity;
  }

  get position(): number {
    return this.#cursor.position;
  }

  read(text: WindowSource, from: number, isLast: boolean): number {
    this.history.forget(this.frontier);
    this.origin = this.history.offsetOf(this.frontier, this.#unit);
    this.matchCount = 0;
    const next = this.#cursor.read(text, from, isLast);
    const isEnd = isLast && next === text.length;
    // First, as the occurrences lie in engine memory, and the steps below may search or call the user.
    this.#takeOccurrences();
    this.#allowed?.catchUp(text, from, next, isLast);
    this.#filter(isEnd);
    this.#advanceFrontier(isEnd);
    return next;
  }

  #takeOccurrences(): void {
    const { matches, matchCount, origin } = this.#cursor;
    const taken = Math.min(matchCount, this.#candidatesLeft);
    for (let i = 0; i < taken * MATCH_FIELDS; i += MATCH_FIELDS) {
      const end = origin + matches[i];
      this.#undecided.push(end - matches[i + 1], end, matches[i + 2]);
    }
    this.#candidatesLeft -= taken;
    if (taken < matchCount)
      this.exhaustedAt = Math.min(this.exhaustedAt, origin + matches[taken * MATCH_FIELDS]);
  }

  #filter(isEnd: boolean): void {
    const queue = this.#undecided;
    const boundaries = this.#boundaries;
    const { position } = this.#cursor;
    for (; queue.head < queue.tail; queue.head++) {
      const start = queue.starts[queue.head];
      const end = queue.ends[queue.head];
      // The frontier passes only starts that are ruled out, and their text may be forgotten.
      if (start < this.frontier) continue;
      if (boundaries !== undefined) {
        if (!boundaries.mayStartAt(start)) continue;
        if (!boundaries.alwaysEndsAt(end)) {
          if (end === position && !isEnd) break;
          if (!boundaries.isFollowedByBoundary(end)) continue;
        }
      }
      const isAllowed = this.#allowed === undefined ? false : this.#allowed.covers(start, end);
      if (isAllowed === undefined) break;
      if (isAllowed) continue;
      if (this.#isLongest) this.#choose(start, end, queue.ids[queue.head]);
      else this.#report(start, end, queue.ids[queue.head]);
    }
    this.#allowed?.forget(this.frontier);
    queue.compact();
  }

  /**
   * Occurrences arrive by end, so a new one covers every chosen one that starts no earlier, and replaces them.
   * One that overlaps an earlier choice is out for good: whatever replaces that choice covers it too.
   */
  #choose(start: number, end: number, id: number): void {
    const chosen = this.#chosen;
    const covered = chosen.firstFrom(start);
    if (covered > chosen.head && chosen.ends[covered - 1] > start) return;
    // Folds can give two keywords the same span. The first is the better one.
    if (covered < chosen.tail && chosen.ends[covered] === end && chosen.starts[covered] === start) return;
    chosen.tail = covered;
    chosen.push(start, end, id);
  }

  /** Reports the choices that nothing can replace any more. Each rules out the starts that it spans. */
  #advanceFrontier(isEnd: boolean): void {
    const chosen = this.#chosen;
    let open = isEnd ? Infinity : this.#earliestOpenStart();
    for (; chosen.head < chosen.tail && chosen.starts[chosen.head] < open; chosen.head++) {
      this.frontier = chosen.ends[chosen.head];
      this.#report(chosen.starts[chosen.head], this.frontier, chosen.ids[chosen.head]);
      if (this.frontier > open) open = this.#earliestOpenStart();
    }
    chosen.compact();
    this.frontier = Math.min(open, this.#cursor.position);
  }

  /** The earliest start, from the frontier on, of a match that is undecided or not yet complete. */
  #earliestOpenStart(): number {
    const cursor = this.#cursor;
    const boundaries = this.#boundaries;
    let open = cursor.pendingStart(this.frontier);
    for (
      let i = 0;
      i < MAX_REFINEMENTS && open < cursor.position && boundaries?.mayStartAt(open) === false;
      i++
    ) {
      open = cursor.pendingStart(open + 1);
    }
    const { starts, head, tail } = this.#undecided;
    for (let i = head; i < tail; i++) {
      if (starts[i] < open && starts[i] >= this.frontier) open = starts[i];
    }
    return open;
  }

  #report(start: number, end: number, id: number): void {
    const at = this.matchCount++ * MATCH_FIELDS;
    if (at === this.matches.length) {
      const full = this.matches;
      this.matches = new Int32Array(at * 4);
      this.matches.set(full);
    }
    const endOffset = this.history.offsetOf(end, this.#unit);
    this.matches[at] = endOffset - this.origin;
    this.matches[at + 1] = endOffset - this.history.offsetOf(start, this.#unit);
    this.matches[at + 2] = id;
  }
}
