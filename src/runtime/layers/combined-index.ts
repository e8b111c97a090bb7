// Several lists searched as one. An id here is the layer's id times the number of layers, plus the layer.
import type { Entry } from '../../format/entry.js';
import { AcorError } from '../../support/errors.js';
import type { Cursor } from '../engine/cursor.js';
import { MatchList } from '../engine/match-list.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import type { SearchIndex } from '../search/search-index.js';
import { SpanQueue } from '../search/span-queue.js';

const MAX_ID = 2 ** 31 - 1;

export class CombinedIndex implements SearchIndex {
  readonly layers: readonly SearchIndex[];
  readonly longestMatch: number;
  readonly bareAutomaton = undefined;
  readonly hasExtras = true;
  readonly hasRules: boolean;
  readonly exceptions: readonly SearchIndex[] = [];
  readonly isWordChar: SearchIndex['isWordChar'];

  constructor(layers: readonly SearchIndex[]) {
    this.layers = layers;
    this.longestMatch = 0;
    this.hasRules = false;
    for (const layer of layers) {
      this.longestMatch = Math.max(this.longestMatch, layer.longestMatch);
      this.hasRules ||= layer.hasRules;
      this.isWordChar ??= layer.isWordChar;
      if (layer.exceptions.length > 0)
        this.exceptions = [...new Set([...this.exceptions, ...layer.exceptions])];
    }
  }

  open(wordEdges?: number): Cursor {
    const cursor = spare ?? new CombinedCursor();
    spare = undefined;
    return cursor.start(this.layers, wordEdges);
  }

  hasId(id: number): boolean {
    return this.#layer(id).hasId(this.#inner(id));
  }

  keyword(id: number): string {
    return this.#layer(id).keyword(this.#inner(id));
  }

  entry(id: number): Entry {
    return this.#layer(id).entry(this.#inner(id));
  }

  nextEntry(id: number): number {
    const next = this.#layer(id).hasRules ? this.#layer(id).nextEntry(this.#inner(id)) : 0;
    return next && next * this.layers.length + this.layerOf(id);
  }

  isSpelledAs(id: number, written: string): boolean {
    return this.#layer(id).isSpelledAs(this.#inner(id), written);
  }

  exceptionsOf(id: number): readonly SearchIndex[] {
    return this.#layer(id).exceptionsOf(this.#inner(id));
  }

  layerOf(id: number): number {
    return id % this.layers.length;
  }

  *keywords(): IterableIterator<string> {
    for (const layer of this.layers) yield* layer.keywords();
  }

  #layer(id: number): SearchIndex {
    return this.layers[this.layerOf(id)];
  }

  #inner(id: number): number {
    return Math.floor(id / this.layers.length);
  }
}

/** One for all combinations, since a program may make a combination for each message. */
let spare: CombinedCursor | undefined;

class CombinedCursor implements Cursor {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  /** By layer, for the first `#count`. A queue holds what one layer has found and another may still precede. */
  readonly #cursors: Cursor[] = [];
  readonly #queues: SpanQueue[] = [];
  #count = 0;

  start(layers: readonly SearchIndex[], wordEdges: number | undefined): this {
    this.#count = layers.length;
    for (let i = 0; i < layers.length; i++) {
      this.#cursors[i] = layers[i].open(wordEdges);
      this.#queues[i] ??= new SpanQueue();
    }
    return this;
  }

  read(text: WindowSource, from: number, isLast: boolean, to?: number): number {
    const cursors = this.#cursors;
    const next = this.#readLayer(0, text, from, isLast, to);
    this.found.clear(this.position);
    this.position = cursors[0].position;
    this.settledEnd = cursors[0].settledEnd;
    for (let i = 1; i < this.#count; i++) {
      let at = from;
      do at = this.#readLayer(i, text, at, isLast, next);
      while (at < next);
      this.settledEnd = Math.min(this.settledEnd, cursors[i].settledEnd);
    }
    this.#reportSettled();
    return next;
  }

  pendingStart(notBefore: number): number {
    let pending = this.position;
    for (let i = 0; i < this.#count; i++) {
      pending = Math.min(pending, this.#cursors[i].pendingStart(notBefore));
      const { starts, head, tail } = this.#queues[i];
      for (let at = head; at < tail; at++)
        if (starts[at] >= notBefore) pending = Math.min(pending, starts[at]);
    }
    return pending;
  }

  close(): void {
    for (let i = 0; i < this.#count; i++) {
      this.#cursors[i].close();
      // A spare cursor must not keep a version alive.
      this.#cursors[i] = this;
      this.#queues[i].clear();
    }
    this.position = this.settledEnd = 0;
    spare = this;
  }

  #readLayer(
    layer: number,
    text: WindowSource,
    from: number,
    isLast: boolean,
    to: number | undefined,
  ): number {
    const next = this.#cursors[layer].read(text, from, isLast, to);
    const { found } = this.#cursors[layer];
    for (let i = 0; i < found.count; i++) {
      const id = found.id(i) * this.#count + layer;
      if (id > MAX_ID)
        throw new AcorError('INPUT_LIMIT', 'a list this large cannot be combined with so many others');
      this.#queues[layer].push(found.start(i), found.end(i), id);
    }
    return next;
  }

  /** By end, then longest first, then the later layer first. */
  #reportSettled(): void {
    for (;;) {
      let best: SpanQueue | undefined;
      let start = 0;
      let end = this.settledEnd + 1;
      for (let i = this.#count - 1; i >= 0; i--) {
        const queue = this.#queues[i];
        if (queue.isEmpty) continue;
        const itsEnd = queue.ends[queue.head];
        if (itsEnd < end || (itsEnd === end && queue.starts[queue.head] < start)) {
          best = queue;
          start = queue.starts[queue.head];
          end = itsEnd;
        }
      }
      if (best === undefined) break;
      this.found.push(start, end, best.ids[best.head++]);
    }
    if (this.found.count > 0) for (let i = 0; i < this.#count; i++) this.#queues[i].compact();
  }
}
