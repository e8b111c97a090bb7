// Several passes over one text, as one. Their occurrences come in the one order: by end, then longest first, then
// the later layer first.
import { type Cursor, NEEDS_ASIDES } from '../engine/cursor.js';
import { MatchList } from '../engine/match-list.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import { isKeywords } from '../parts/keyword-part.js';
import type { PlacedPart } from '../plan/placed-part.js';
import type { Plan } from '../plan/plan.js';
import type { Pass } from '../plan/view.js';
import { ID_MASK } from './boundaries.js';
import { SpanQueue } from './span-queue.js';

const MAX_SPARES = 4;
const spares: MergedCursor[] = [];

export function openPasses(plan: Plan, passes: readonly Pass[], wordEdges: number): Cursor {
  const first = passes[0];
  if (passes.length === 1 && first.firstId === 0) return first.scan.open(wordEdges);
  return (spares.pop() ?? new MergedCursor()).start(plan, passes, wordEdges);
}

export function mergeCursors(plan: Plan, cursors: readonly Cursor[]): Cursor {
  return openPasses(
    plan,
    cursors.map((cursor) => ({ scan: { open: () => cursor }, firstId: 0, isAside: false })),
    0,
  );
}

class MergedCursor implements Cursor {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  #plan!: Plan;
  #passes!: readonly Pass[];
  #wordEdges = 0;
  #skipsAsides = false;
  /** By pass, for the first `#openCount`. A queue holds what one pass has found and another may still precede. */
  readonly #cursors: Cursor[] = [];
  readonly #queues: SpanQueue[] = [];
  #openCount = 0;
  #queuedCount = 0;

  start(plan: Plan, passes: readonly Pass[], wordEdges: number): this {
    this.#plan = plan;
    this.#passes = passes;
    this.#skipsAsides = !(wordEdges & NEEDS_ASIDES);
    // One pass may hold both entries and the phrases that another's entries need.
    this.#wordEdges = passes[1]?.isAside === false ? wordEdges | NEEDS_ASIDES : wordEdges;
    return this;
  }

  read(text: WindowSource, from: number, isLast: boolean, to?: number): number {
    const passes = this.#passes;
    const cursors = this.#cursors;
    const next = this.#readPass(0, text, from, isLast, to);
    const isWholeText = isLast && next === text.length && this.position === 0;
    this.found.clear(this.position);
    this.position = cursors[0].position;
    this.settledEnd = cursors[0].settledEnd;
    for (let i = 1; i < passes.length; i++) {
      if (this.#skipsAsides && isWholeText && this.#queuedCount === 0 && passes[i].isAside) break;
      let at = from;
      do at = this.#readPass(i, text, at, isLast, next);
      while (at < next);
      this.settledEnd = Math.min(this.settledEnd, cursors[i].settledEnd);
    }
    if (this.#queuedCount > 0) this.#reportSettled();
    return next;
  }

  get traits(): number | undefined {
    return this.#cursors[0].traits;
  }

  pendingStart(notBefore: number, ofEntries?: boolean): number {
    let pending = this.position;
    for (let i = 0; i < this.#openCount; i++) {
      if (ofEntries && this.#passes[i].isAside) break;
      pending = Math.min(
        pending,
        this.#cursors[i].pendingStart(notBefore, ofEntries),
        this.#queues[i].earliestStart(notBefore),
      );
    }
    return pending;
  }

  close(): void {
    let isKept = spares.length < MAX_SPARES;
    for (let i = 0; i < this.#openCount; i++) {
      this.#cursors[i].close();
      // A spare cursor must not keep a version alive.
      this.#cursors[i] = this;
      this.#queues[i].clear();
      isKept &&= !this.#queues[i].isLarge;
    }
    this.#plan = this.#passes = undefined as never;
    this.position = this.settledEnd = this.#openCount = this.#queuedCount = 0;
    if (isKept) spares.push(this);
  }

  #readPass(pass: number, text: WindowSource, from: number, isLast: boolean, to: number | undefined): number {
    const { scan, firstId, aliases, removedIds, isAside } = this.#passes[pass];
    if (pass === this.#openCount) {
      this.#cursors[this.#openCount++] = scan.open(
        isAside ? this.#wordEdges | NEEDS_ASIDES : this.#wordEdges,
      );
      this.#queues[pass] ??= new SpanQueue();
    }
    const cursor = this.#cursors[pass];
    const next = cursor.read(text, from, isLast, to);
    const { found } = cursor;
    for (let i = 0; i < found.count; i++) {
      const ids = aliases?.get(found.id(i));
      for (let each = 0; each < (ids?.length ?? 1); each++) {
        const id = ids?.[each] ?? found.id(i);
        if (removedIds?.has(id)) continue;
        this.#queues[pass].push(found.start(i), found.end(i), id + firstId);
        this.#queuedCount++;
      }
    }
    return next;
  }

  #reportSettled(): void {
    for (; this.#queuedCount > 0; this.#queuedCount--) {
      let best: SpanQueue | undefined;
      for (let i = 0; i < this.#openCount; i++) {
        const queue = this.#queues[i];
        if (!queue.isEmpty && (best === undefined || this.#precedes(queue, best))) best = queue;
      }
      const { starts, ends, ids, head } = best as SpanQueue;
      if (ends[head] > this.settledEnd) break;
      (best as SpanQueue).head++;
      if (!this.#isReported(starts[head], ends[head], ids[head]))
        this.found.push(starts[head], ends[head], ids[head]);
    }
    for (let i = 0; i < this.#openCount; i++) this.#queues[i].compact();
  }

  /** Two readings of a text, or two spellings of a host, can give the same occurrence. */
  #isReported(start: number, end: number, id: number): boolean {
    const { found } = this;
    for (let i = found.count - 1; i >= 0 && found.end(i) === end && found.start(i) === start; i--) {
      if (found.id(i) === id) return true;
    }
    return false;
  }

  #precedes(a: SpanQueue, b: SpanQueue): boolean {
    const order = a.ends[a.head] - b.ends[b.head] || a.starts[a.head] - b.starts[b.head];
    if (order !== 0) return order < 0;
    const [first, second] = [a.ids[a.head] & ID_MASK, b.ids[b.head] & ID_MASK];
    return compareAcrossPasses(this.#plan.partOf(first), first, this.#plan.partOf(second), second) < 0;
  }
}

/** The later layer's comes first, then keywords, then patterns by key, whichever part each is in. */
function compareAcrossPasses(first: PlacedPart, a: number, second: PlacedPart, b: number): number {
  const keyOf = ({ part, firstId }: PlacedPart, id: number): string =>
    isKeywords(part) ? '' : part.key(id - firstId);
  return second.layerOrder - first.layerOrder || (keyOf(first, a) < keyOf(second, b) ? -1 : 0);
}
