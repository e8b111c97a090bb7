// Takes a text through an index's lexicons, a window at a time. The engine keeps nothing between windows, so the
// part of one in which a match may have begun is given to it again with the next.
import { isHighSurrogate, isLowSurrogate } from '../../format/unicode.js';
import { unitsToString } from '../../support/units.js';
import type { Cursor } from '../engine/cursor.js';
import { MATCH_FIELDS, WINDOW_UNITS } from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import type { Lexicon } from './lexicon.js';

/** The engine looks this far before a match, for its neighbours. */
const CONTEXT_UNITS = 4;
/** A longer tail is searched again only when it has grown by a share, so that tiny pieces take linear time. */
const SHORT_TAIL_UNITS = 256;
const TAIL_GROWTH = 1 / 8;
/** For each match, on average, before they are sorted in earnest. */
const MAX_SWAPS = 4;

/** A base, a patch, a layer or a list of phrases. */
export interface FoldedPart {
  readonly lexicons: readonly Lexicon[];
  /** Added to an entry's id when it is reported. */
  readonly firstId: number;
  /** Entries that are not reported, by their ids before `firstId` is added. */
  readonly removedIds?: ReadonlySet<number>;
  /** Its occurrences matter only beside those of other parts, and need no word boundary. */
  readonly isAside: boolean;
}

/** Orders two reported ids that have one span. `written` is the text of that span. */
export type RivalOrder = (a: number, b: number, written: string) => number;

const spares: FoldedCursor[] = [];
const MAX_SPARES = 8;

export class FoldedScan {
  readonly parts: readonly FoldedPart[];
  readonly compareRivals: RivalOrder;
  readonly longestMatch: number;

  constructor(parts: readonly FoldedPart[], compareRivals: RivalOrder) {
    this.parts = parts;
    this.compareRivals = compareRivals;
    this.longestMatch = Math.max(
      0,
      ...parts.flatMap((part) => part.lexicons.map((each) => each.longestMatch)),
    );
  }

  open(wordEdges: number): Cursor {
    return (spares.pop() ?? new FoldedCursor()).start(this, wordEdges);
  }
}

function unitAt(text: WindowSource, at: number): number {
  return typeof text === 'string' ? text.charCodeAt(at) : text[at];
}

class FoldedCursor implements Cursor {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  #index!: FoldedScan;
  #wordEdges = 0;
  /** The end of the text read, and how much of that the engine has not seen. */
  #tail = '';
  #unseenUnits = 0;
  #pendingStart = 0;

  start(index: FoldedScan, wordEdges: number): this {
    this.#index = index;
    this.#wordEdges = wordEdges;
    return this;
  }

  read(text: WindowSource, from: number, isLast: boolean, to = text.length): number {
    const tail = this.#tail;
    let next = Math.min(from + Math.max(WINDOW_UNITS - 64, tail.length), to);
    if (next < text.length && isLowSurrogate(unitAt(text, next)) && isHighSurrogate(unitAt(text, next - 1)))
      next++;
    const isEnd = isLast && next === text.length;
    const origin = this.position - tail.length;
    const source =
      tail +
      (typeof text === 'string'
        ? text.slice(from, next)
        : unitsToString(text as Uint16Array, from, next - from));
    this.position += next - from;
    this.#unseenUnits += next - from;
    this.found.clear(origin);
    if (isEnd) this.#search(source, true);
    else if (tail.length > SHORT_TAIL_UNITS && this.#unseenUnits < tail.length * TAIL_GROWTH)
      this.#tail = source;
    else {
      this.#search(source, false);
      this.#tail = source.slice(Math.max(0, this.#pendingStart - CONTEXT_UNITS - origin));
    }
    return next;
  }

  pendingStart(notBefore: number): number {
    return Math.min(Math.max(this.#pendingStart, notBefore), this.position);
  }

  close(): void {
    this.position = this.settledEnd = this.#unseenUnits = this.#pendingStart = 0;
    this.#tail = '';
    // A spare cursor must not keep a version alive.
    this.#index = undefined as never;
    if (spares.length < MAX_SPARES && this.found.fields.length < WINDOW_UNITS * 16) spares.push(this);
  }

  #search(source: string, isEnd: boolean): void {
    const index = this.#index;
    const { found } = this;
    const { origin } = found;
    let settled = source.length;
    let pending = source.length;
    for (const { lexicons, firstId, removedIds, isAside } of index.parts)
      for (const { folder, table, image, offset, ownEdges } of lexicons) {
        folder.find(
          table,
          image.automaton,
          offset,
          source,
          Math.max(0, this.settledEnd - origin),
          isEnd,
          ownEdges ?? (isAside ? 0 : this.#wordEdges),
        );
        const own = folder.found;
        for (let i = 0; i < own.count; i++) {
          if (!removedIds?.has(own.id(i)))
            found.push(origin + own.start(i), origin + own.end(i), firstId + own.id(i));
        }
        if (isEnd) continue;
        settled = Math.min(settled, folder.settledEnd);
        pending = Math.min(pending, folder.pendingStart);
      }
    this.settledEnd = Math.max(this.settledEnd, origin + settled);
    this.#pendingStart = Math.max(this.#pendingStart, origin + pending, this.settledEnd - index.longestMatch);
    this.#unseenUnits = 0;
    if (found.count > 1) this.#order(source);
    // Matches go out by end, so none may pass one that is not settled. They will be found again.
    while (found.count > 0 && found.end(found.count - 1) > this.settledEnd) {
      this.#pendingStart = Math.min(this.#pendingStart, found.start(--found.count));
    }
  }

  /** By end, then longest first, each once. Of keywords with one span, the one that the text spells comes first. */
  #order(source: string): void {
    const { found } = this;
    const index = this.#index;
    const compare = (a: number, b: number): number => {
      const bySpan = found.end(a) - found.end(b) || found.length(b) - found.length(a);
      if (bySpan !== 0 || found.id(a) === found.id(b)) return bySpan;
      const written = source.slice(found.start(a) - found.origin, found.end(a) - found.origin);
      return index.compareRivals(found.id(a), found.id(b), written);
    };
    // One pass finds its matches nearly in order, so a few swaps are enough.
    let kept = 1;
    let swapsLeft = found.count * MAX_SWAPS;
    for (let i = 1; i < found.count; i++) {
      let place = kept;
      let order = compare(place - 1, i);
      while (order > 0 && swapsLeft-- > 0) order = --place === 0 ? -1 : compare(place - 1, i);
      if (order === 0) continue;
      for (let at = i; at > place; at = Math.min(at - 1, kept)) found.swap(at, Math.min(at - 1, kept));
      kept++;
    }
    found.count = kept;
    if (swapsLeft >= 0) return;
    const order = Array.from({ length: found.count }, (_, i) => i).sort(compare);
    const distinct = order.filter((each, i) => i === 0 || compare(order[i - 1], each) !== 0);
    const unordered = found.from(0, 0);
    unordered.fields = found.fields.slice(0, found.count * MATCH_FIELDS);
    found.clear(found.origin);
    for (const each of distinct) found.push(unordered.start(each), unordered.end(each), unordered.id(each));
  }
}
