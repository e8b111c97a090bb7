// The word boundaries that `foldJoins` gives. The engine finds those beside digits and capitals. Those between
// occurrences that touch, and together make a whole word, are found here, where removed entries are known.
import {
  CORE_END,
  CORE_START,
  ENDS_AT_JOIN,
  ENDS_IN_HANGUL,
  ENDS_INSIDE,
  NEEDS_CHAIN,
  OCCURRENCE_END,
  OCCURRENCE_FLAGS,
  OCCURRENCE_START,
  STARTS_AT_JOIN,
  STARTS_INSIDE,
} from '../engine/interface.generated.js';
import type { MatchList } from '../engine/match-list.js';
import { JOINED_END, JOINED_START } from './boundaries.js';

/** An occurrence with an end inside a word. Two touch if the first can end where the second can start. */
interface Link {
  start: number;
  coreStart: number;
  coreEnd: number;
  end: number;
  id: number;
  flags: number;
  /** It begins a word, or touches one before it that is reached. */
  isReached: boolean;
}

/** What more text could still change. See assembly/folds/report.ts. */
export interface Progress {
  settledEnd: number;
  pendingMainStart: number;
}

function addRange(positions: Set<number>, first: number, last: number): void {
  for (let at = first; at <= last; at++) positions.add(at);
}

function hasAny(positions: Set<number>, first: number, last: number): boolean {
  for (let at = first; at <= last; at++) if (positions.has(at)) return true;
  return false;
}

/** The id of an occurrence with these flags, as it is reported. */
export function withJoins(id: number, flags: number): number {
  return id | (flags & STARTS_AT_JOIN ? JOINED_START : 0) | (flags & ENDS_AT_JOIN ? JOINED_END : 0);
}

export class Chains {
  #links: Link[] = [];

  get isEmpty(): boolean {
    return this.#links.length === 0;
  }

  /** Takes the `Occurrence` at `fields[at]`. */
  add(fields: Int32Array, at: number, id: number): void {
    this.#links.push({
      start: fields[at + OCCURRENCE_START],
      coreStart: fields[at + CORE_START],
      coreEnd: fields[at + CORE_END],
      end: fields[at + OCCURRENCE_END],
      id,
      flags: fields[at + OCCURRENCE_FLAGS],
      isReached: false,
    });
  }

  /** Gives `found` the links that may be matches, and forgets them all. `progress` holds back the chains that may go on. */
  resolve(found: MatchList, progress: Progress | undefined): void {
    const links = this.#links.sort((a, b) => a.end - b.end);
    this.#links = [];
    const ends = new Set<number>();
    for (const link of links) {
      link.isReached = !(link.flags & STARTS_INSIDE) || hasAny(ends, link.start, link.coreStart);
      if (link.isReached && link.flags & ENDS_INSIDE) addRange(ends, link.coreEnd, link.end);
    }
    const starts = new Set<number>();
    for (const { start, coreStart, coreEnd, end, id, flags, isReached } of links.reverse()) {
      const goesOn = flags & ENDS_INSIDE && hasAny(starts, coreEnd, end);
      const isChained = isReached && (goesOn || !(flags & ENDS_INSIDE) || flags & ENDS_IN_HANGUL);
      let joins = flags;
      if (isChained && goesOn) joins |= ENDS_AT_JOIN;
      if (isChained && flags & STARTS_INSIDE) {
        joins |= STARTS_AT_JOIN;
        addRange(starts, start, coreStart);
      }
      if (isChained || !(flags & NEEDS_CHAIN))
        found.push(found.origin + start, found.origin + end, withJoins(id, joins));
      if (!progress || !isReached) continue;
      if (end > progress.settledEnd || (flags & ENDS_INSIDE && end >= progress.pendingMainStart)) {
        progress.pendingMainStart = Math.min(progress.pendingMainStart, start);
        progress.settledEnd = Math.min(progress.settledEnd, end - 1);
      }
    }
  }
}
