// The occurrences in one text that are spelled as their entries ask, and have the word boundaries that they need.
import { isWordCharacter } from '../../format/unicode.js';
import type { Cursor } from '../engine/cursor.js';
import { ANY_EDGES, EXACT_CASE } from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import type { KeywordPart } from '../parts/keyword-part.js';
import { edgesOf } from '../parts/part.js';
import { boundaryOf, CONTEXT, ENTRIES, type PlacedPart, rulesOf } from '../plan/placed-part.js';
import type { Plan } from '../plan/plan.js';
import type { Pass } from '../plan/view.js';
import { Boundaries, ID_MASK, isInsideAsciiWord, JOINED_END, JOINED_START } from './boundaries.js';
import { type MeasuredUnit, TextHistory } from './history.js';
import { openPasses } from './merged-cursor.js';
import type { Settings } from './options.js';
import { SpanQueue } from './span-queue.js';

/** Asking for the next possible start walks a failure chain, so refining it is cut off here. */
const MAX_REFINEMENTS = 32;

/** What a search's scans are opened with. */
export function wordEdgesOf(plan: Plan, { boundary, isWordChar }: Settings): number {
  return isWordChar ? ANY_EDGES : boundary === undefined ? plan.wordEdges : edgesOf(boundary);
}

export class Reading implements Cursor {
  readonly found = new MatchList();
  readonly history = new TextHistory();
  /** Its owner wants no occurrence that starts before this, and may have had the text before it forgotten. */
  floor = 0;
  /** Once there have been more occurrences than `maxCandidates`: the earliest start of those that are ignored. */
  ignoredFrom = Infinity;
  #candidatesLeft = 0;
  #plan!: Plan;
  #settings!: Settings;
  #cursor!: Cursor;
  readonly #boundaries = new Boundaries(this.history);
  /** An id below zero stands for whichever case-sensitive entry of that keyword the text spells. */
  readonly #undecided = new SpanQueue();

  start(
    plan: Plan,
    passes: readonly Pass[],
    settings: Settings,
    maxCandidates: number,
    wordEdges: number,
  ): this {
    this.#plan = plan;
    this.#settings = settings;
    this.#candidatesLeft = maxCandidates;
    this.#cursor = openPasses(plan, passes, wordEdges);
    return this;
  }

  get position(): number {
    return this.#cursor.position;
  }

  get settledEnd(): number {
    const { isEmpty, ends, head } = this.#undecided;
    return isEmpty ? this.#cursor.settledEnd : ends[head] - 1;
  }

  get traits(): number | undefined {
    return this.#cursor.traits;
  }

  get isLarge(): boolean {
    return this.#undecided.isLarge;
  }

  read(piece: string | Uint16Array, from: number, isLast: boolean, to?: number): number {
    const { history } = this;
    const cursor = this.#cursor;
    const next = cursor.read(piece, from, isLast, to);
    const isEnd = isLast && next === piece.length;
    this.found.count = 0;
    if (isEnd && cursor.found.count === 0 && history.end === 0) return next;

    if (history.end < cursor.position) history.record(piece, from, next);
    // First, as the occurrences may lie in engine memory, which the next step can use.
    this.#take(cursor.found, typeof piece === 'string' ? piece : '', next - cursor.position);
    this.found.clear(cursor.position);
    if (!this.#undecided.isEmpty) this.#decide(isEnd);
    return next;
  }

  pendingStart(notBefore: number, ofEntries?: boolean): number {
    const plan = this.#plan;
    const cursor = this.#cursor;
    // A join is known only with its occurrence, so it could make a start of any position.
    const rule =
      ofEntries &&
      !plan.layers[0].folds?.table.findsJoins &&
      !plan.hasRules &&
      plan.layers.length === 1 &&
      boundaryOf(plan.parts[0], 0, this.#settings.boundary);
    let open = cursor.pendingStart(notBefore, ofEntries);
    for (let i = 0; rule && rule !== 'domain' && i < MAX_REFINEMENTS && open < cursor.position; i++) {
      if (this.#boundariesFor(plan.parts[0]).mayStartAt(rule, open)) break;
      open = cursor.pendingStart(open + 1, ofEntries);
    }
    return Math.min(open, this.#undecided.earliestStart(notBefore), Math.max(notBefore, this.ignoredFrom));
  }

  /** Lets go of the text before `position`. Offsets in `units` can still be asked for. */
  forget(position: number, units: readonly MeasuredUnit[]): void {
    this.history.forget(position, units);
  }

  close(): void {
    this.#cursor.close();
    if (this.history.end > 0) {
      this.history.clear();
      this.#undecided.clear();
      this.#boundaries.isWordChar = isWordCharacter;
      this.floor = 0;
      this.ignoredFrom = Infinity;
    }
    // A spare search must not keep a version alive.
    this.#plan = this.#cursor = undefined as never;
  }

  /** `shift` leads from a position to its index in `text`. Most occurrences in prose lie inside a word, and stop here. */
  #take(found: MatchList, text: string, shift: number): void {
    const settings = this.#settings;
    const queue = this.#undecided;
    for (let i = 0; i < found.count; i++) {
      const start = found.start(i);
      const end = found.end(i);
      const id = found.id(i);
      const placed = this.#plan.partOf(id & ID_MASK);
      const { part, firstId } = placed;
      if (placed.role === ENTRIES && --this.#candidatesLeft < 0) {
        this.ignoredFrom = Math.min(this.ignoredFrom, start);
        continue;
      }
      if (placed.layer.folds !== undefined) {
        queue.push(start, end, id);
        continue;
      }
      const rules = part.hasRules ? part.rulesOf(id - firstId) : 0;
      if (rules & EXACT_CASE) {
        const inAnyCase = (part as KeywordPart).entryInAnyCase(id - firstId);
        queue.push(start, end, -id);
        if (inAnyCase !== 0) queue.push(start, end, firstId + inAnyCase);
        continue;
      }
      const rule = settings.isWordChar === undefined && boundaryOf(placed, rules, settings.boundary);
      const isInsideWord =
        rule !== false &&
        ((rule !== 'prefix' && isInsideAsciiWord(text, end + shift)) ||
          (rule !== 'suffix' && rule !== 'domain' && isInsideAsciiWord(text, start + shift)));
      if (!isInsideWord) queue.push(start, end, id);
    }
  }

  /** Occurrences go on in order, so one that waits for more text holds back those behind it. */
  #decide(isEnd: boolean): void {
    const queue = this.#undecided;
    for (; !queue.isEmpty; queue.head++) {
      const start = queue.starts[queue.head];
      const end = queue.ends[queue.head];
      let id = queue.ids[queue.head];
      let joins = id < 0 ? 0 : id & ~ID_MASK;
      id -= joins;
      if (start < this.floor) continue;
      const placed = this.#plan.partOf(Math.abs(id));
      const { part, firstId } = placed;
      if (id < 0) {
        id = firstId + (part as KeywordPart).spelledAs(-id - firstId, this.history.slice(start, end));
        if (id === firstId) continue;
      }
      const rule = boundaryOf(placed, rulesOf(placed, id), this.#settings.boundary);
      // A host is judged later, in the text as it was written.
      if (rule !== false && (rule !== 'domain' || placed.role === CONTEXT)) {
        const boundaries = this.#boundariesFor(placed);
        if (rule === 'domain') joins = 0;
        const isWord =
          (joins & JOINED_START || boundaries.mayStartAt(rule, start)) &&
          (joins & JOINED_END || boundaries.mayEndAt(rule, end, isEnd));
        if (isWord === undefined) break;
        if (!isWord) continue;
      }
      this.found.push(start, end, id);
    }
    queue.compact();
  }

  /** Each layer has its own word characters. */
  #boundariesFor({ layer: { folds }, takesOptions }: PlacedPart): Boundaries {
    const boundaries = this.#boundaries;
    const custom = takesOptions ? this.#settings.isWordChar : undefined;
    boundaries.isWordChar = custom ?? folds?.table.isWordChar ?? isWordCharacter;
    boundaries.isCustom = custom !== undefined;
    boundaries.endsTakeMarks = folds !== undefined;
    return boundaries;
  }
}
