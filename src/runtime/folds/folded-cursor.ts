// Takes a text through the lexicons of a search's parts, a window at a time. The engine keeps nothing between windows,
// so the part of one in which a match may have begun is given to it again with the next.
import { pastPair } from '../../format/unicode.js';
import { unitsToString } from '../../support/units.js';
import { type Cursor, NEEDS_ASIDES } from '../engine/cursor.js';
import { type PassList, passListsOf } from '../engine/folding.js';
import {
  CONTEXT_UNITS,
  ENDS_INSIDE,
  FINDS_SOME,
  MAY_HAVE_ESCAPES,
  NOT_PLAIN,
  OCCURRENCE_END,
  OCCURRENCE_FIELDS,
  OCCURRENCE_FLAGS,
  OCCURRENCE_ID,
  OCCURRENCE_START,
  PASS_SHIFT,
  STARTS_INSIDE,
  WINDOW_UNITS,
} from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import { ID_MASK } from '../search/boundaries.js';
import { Chains, withJoins } from '../search/joins.js';
import type { Lexicon } from './lexicon.js';

/** The engine's context, and a character that it may cut in two. */
const KEPT_UNITS = CONTEXT_UNITS + 2;
/** With the usual tail, a window is one scan of the automaton. */
const NEW_UNITS = WINDOW_UNITS - 4 * CONTEXT_UNITS;
/** A longer tail is searched again only when it has grown by a share, so that tiny pieces take linear time. */
const SHORT_TAIL_UNITS = 256;
const TAIL_GROWTH = 1 / 8;
/** For each occurrence, on average, before they are sorted in earnest. */
const MAX_SWAPS = 2;
const MAX_SPARES = 8;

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
const ALL_TRAITS = MAY_HAVE_ESCAPES | NOT_PLAIN;

/** The last glance, if it found something and nothing has been searched since. Its occurrences are still in its folder. */
const glanced = { list: 0, text: '', wordEdges: 0, count: 0 };

/** Under `foldJoins`, the ids that its cursors report may have the bits JOINED_START and JOINED_END. */
export class FoldedScan {
  /** One for each scanner. Nearly always that is one. */
  readonly passLists: readonly PassList<FoldedPart>[];
  readonly compareRivals: RivalOrder;

  constructor(parts: readonly FoldedPart[], compareRivals: RivalOrder) {
    this.passLists = passListsOf(parts);
    this.compareRivals = compareRivals;
  }

  /** Searches a whole text with no cursor, and gives FINDS_SOME and its traits. The next cursor takes what was found. */
  glance(text: string, wordEdges: number): number {
    const { passLists } = this;
    if (passLists.length > 1 || text.length > NEW_UNITS) return FINDS_SOME | ALL_TRAITS;
    const list = passLists[0];
    glanced.list = 0;
    glanced.count = list.folder.find(list, text, 0, 0, wordEdges & ~NEEDS_ASIDES, undefined, true);
    if (glanced.count === 0) return list.folder.traits;
    glanced.list = list.id;
    glanced.text = text;
    glanced.wordEdges = wordEdges & ~NEEDS_ASIDES;
    return FINDS_SOME | list.folder.traits;
  }

  open(wordEdges: number): Cursor {
    return (spares.pop() ?? new FoldedCursor()).start(this, wordEdges);
  }
}

class FoldedCursor implements Cursor {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  /** MAY_HAVE_ESCAPES and NOT_PLAIN, if they hold for what the last `read` took. They may be set without. */
  traits = 0;
  #scan!: FoldedScan;
  #wordEdges = 0;
  #needsAsides = false;
  /** The end of the text read, and how much of that the engine has not seen. */
  #tail = '';
  #unseenUnits = 0;
  #pendingStart = 0;
  /** The same, for the parts that are not aside. */
  #pendingMainStart = 0;
  readonly #chains = new Chains();

  start(scan: FoldedScan, wordEdges: number): this {
    this.#scan = scan;
    this.#wordEdges = wordEdges & ~NEEDS_ASIDES;
    this.#needsAsides = (wordEdges & NEEDS_ASIDES) !== 0;
    return this;
  }

  read(text: WindowSource, from: number, isLast: boolean, to = text.length): number {
    const tail = this.#tail;
    const next = pastPair(text as string, Math.min(from + Math.max(NEW_UNITS, tail.length), to));
    const origin = this.position - tail.length;
    let source: string;
    if (typeof text !== 'string') source = tail + unitsToString(text as Uint16Array, from, next - from);
    else if (next - from === text.length && tail === '') source = text;
    // Slicing copies nothing, as joining would.
    else source = from >= tail.length ? text.slice(from - tail.length, next) : tail + text.slice(from, next);
    this.position += next - from;
    this.#unseenUnits += next - from;
    this.found.clear(origin);
    this.traits = ALL_TRAITS;
    if (isLast && next === text.length) this.#search(source, true);
    else if (tail.length > SHORT_TAIL_UNITS && this.#unseenUnits < tail.length * TAIL_GROWTH)
      this.#tail = source;
    else {
      this.#search(source, false);
      this.#tail = source.slice(Math.max(0, this.#pendingStart - KEPT_UNITS - origin));
    }
    return next;
  }

  pendingStart(notBefore: number, ofEntries?: boolean): number {
    return Math.min(
      Math.max(ofEntries ? this.#pendingMainStart : this.#pendingStart, notBefore),
      this.position,
    );
  }

  close(): void {
    this.position = this.settledEnd = this.#unseenUnits = this.#pendingStart = this.#pendingMainStart = 0;
    this.#tail = '';
    // A spare cursor must not keep a version alive.
    this.#scan = undefined as never;
    if (spares.length < MAX_SPARES && this.found.fields.length < WINDOW_UNITS * 16) spares.push(this);
  }

  #search(source: string, isEnd: boolean): void {
    const { found } = this;
    const { origin } = found;
    const { passLists } = this.#scan;
    const from = this.#pendingStart - origin;
    const reportedEnd = Math.max(0, this.settledEnd - origin);
    const isWhole = isEnd && this.#unseenUnits === this.position;
    const maySkipAsides = isWhole && passLists.length === 1 && !this.#needsAsides;
    const progress = isEnd
      ? undefined
      : { settledEnd: source.length, pendingStart: source.length, pendingMainStart: source.length };
    for (let i = 0; i < passLists.length; i++) {
      const list = passLists[i];
      const wasGlanced =
        glanced.list === list.id &&
        isWhole &&
        glanced.wordEdges === this.#wordEdges &&
        glanced.text === source &&
        list.folder.isInPlace;
      glanced.list = 0;
      glanced.text = '';
      const count = wasGlanced
        ? glanced.count
        : list.folder.find(list, source, from, reportedEnd, this.#wordEdges, progress, maySkipAsides);
      this.traits = list.folder.traits;
      if (count > 0) this.#take(list, count);
    }
    if (!this.#chains.isEmpty) this.#chains.resolve(found, progress);
    if (found.count > 1) this.#order(source);
    this.#unseenUnits = 0;
    if (progress === undefined) {
      this.settledEnd = this.#pendingStart = this.#pendingMainStart = this.position;
      return;
    }
    this.settledEnd = Math.max(this.settledEnd, origin + progress.settledEnd);
    // Occurrences go out by end, so none may pass one that is not settled. They will be found again.
    let pending = origin + progress.pendingMainStart;
    while (found.count > 0 && found.end(found.count - 1) > this.settledEnd)
      pending = Math.min(pending, found.start(--found.count));
    this.#pendingMainStart = Math.max(this.#pendingMainStart, pending);
    this.#pendingStart = Math.max(this.#pendingStart, Math.min(pending, origin + progress.pendingStart));
  }

  #take({ folder, parts }: PassList<FoldedPart>, count: number): void {
    const { found } = this;
    const fields = folder.occurrences;
    for (let at = 0; at < count * OCCURRENCE_FIELDS; at += OCCURRENCE_FIELDS) {
      const flags = fields[at + OCCURRENCE_FLAGS];
      const id = fields[at + OCCURRENCE_ID];
      const { firstId, removedIds } = parts[flags >>> PASS_SHIFT];
      if (removedIds?.has(id)) continue;
      if (flags & (STARTS_INSIDE | ENDS_INSIDE)) this.#chains.add(fields, at, firstId + id);
      else {
        const start = found.origin + fields[at + OCCURRENCE_START];
        found.push(start, found.origin + fields[at + OCCURRENCE_END], withJoins(firstId + id, flags));
      }
    }
  }

  /** By end, then longest first, then by `compareRivals`. */
  #compare(a: number, b: number, source: string): number {
    const { found } = this;
    const bySpan = found.end(a) - found.end(b) || found.length(b) - found.length(a);
    if (bySpan !== 0) return bySpan;
    const [first, second] = [found.id(a) & ID_MASK, found.id(b) & ID_MASK];
    // Of one occurrence that was found twice, the one with more joins comes first, and is kept.
    if (first === second) return found.id(b) - found.id(a);
    const written = source.slice(found.start(a) - found.origin, found.end(a) - found.origin);
    return this.#scan.compareRivals(first, second, written) || first - second;
  }

  /** Sorts `found`, and keeps each occurrence once. */
  #order(source: string): void {
    const { found } = this;
    // One pass finds its occurrences nearly in order, so a few swaps are often enough.
    let swapsLeft = found.count * MAX_SWAPS;
    for (let i = 1; i < found.count && swapsLeft >= 0; i++) {
      for (let at = i; at > 0 && this.#compare(at - 1, at, source) > 0 && swapsLeft-- > 0; at--)
        found.swap(at - 1, at);
    }
    let order: number[] | undefined;
    let unordered = found;
    const { count } = found;
    if (swapsLeft < 0) {
      order = [];
      for (let i = 0; i < count; i++) order.push(i);
      order.sort((a, b) => this.#compare(a, b, source));
      unordered = found.from(0, 0);
      unordered.fields = found.fields.slice();
    }
    found.count = 0;
    for (let i = 0, last = -1; i < count; i++) {
      const each = order?.[i] ?? i;
      const start = unordered.start(each);
      const end = unordered.end(each);
      const id = unordered.id(each);
      if (
        last >= 0 &&
        found.end(last) === end &&
        found.start(last) === start &&
        !((found.id(last) ^ id) & ID_MASK)
      )
        continue;
      found.push(start, end, id);
      last++;
    }
  }
}
