import { abortable } from '../../support/abort.js';
import type { MatchList } from '../engine/match-list.js';
import type { Plan } from '../plan/plan.js';
import type { SearchOptions } from '../search/options.js';
import { Search } from '../search/search.js';
import { requireText } from '../search/search-text.js';
import type { Match, SearchText } from '../search/types.js';
import { ChunkJoiner } from './chunk-joiner.js';
import { concatAll, matchesOf } from './matches.js';

export type Chunks = AsyncIterable<SearchText> | Iterable<SearchText> | ReadableStream<SearchText>;

/** A search over a text that arrives in chunks. In each method, no chunk means that the text has ended. */
export class MatchStream {
  readonly #search: Search;
  readonly #joiner = new ChunkJoiner();

  constructor(plan: Plan, options: SearchOptions | undefined) {
    this.#search = Search.open(plan, options, 0);
  }

  /** No match that is still to come starts before this offset. */
  get settled(): number {
    return this.#search.history.offsetOf(this.#search.frontier, this.#search.settings.offsets);
  }

  /** The matches that the chunk decides, a window at a time. */
  *batches(chunk: SearchText | undefined): Generator<Match[]> {
    for (const found of this.#windows(chunk)) yield matchesOf(found, this.#search.plan);
  }

  write(chunk: SearchText | undefined): Match[] {
    return concatAll([...this.batches(chunk)]);
  }

  count(chunk: SearchText | undefined): number {
    let count = 0;
    for (const found of this.#windows(chunk)) count += found.count;
    return count;
  }

  *#windows(chunk: SearchText | undefined): Generator<MatchList> {
    const piece = chunk === undefined ? this.#joiner.rest() : this.#joiner.join(chunk);
    let at = 0;
    do {
      at = this.#search.read(piece, at, chunk === undefined);
      if (this.#search.found.count > 0) yield this.#search.found;
    } while (at < piece.length);
  }
}

/** Reads a stream or an iterable. Safari's ReadableStream is not async iterable. */
function pullFrom(chunks: Chunks): { next(): unknown; stop(): unknown } {
  if ('getReader' in chunks) {
    const reader = chunks.getReader();
    const stop = (): Promise<void> => {
      const cancelling = reader.cancel();
      reader.releaseLock();
      return cancelling;
    };
    return { next: () => reader.read(), stop };
  }
  const iterator =
    Symbol.asyncIterator in chunks ? chunks[Symbol.asyncIterator]() : chunks[Symbol.iterator]();
  return { next: () => iterator.next(), stop: () => iterator.return?.() };
}

export function requireChunks(chunks: Chunks): void {
  const isIterable =
    typeof chunks === 'object' && chunks && (Symbol.asyncIterator in chunks || Symbol.iterator in chunks);
  if (ArrayBuffer.isView(chunks) || !(isIterable || (chunks as ReadableStream | undefined)?.getReader)) {
    throw new TypeError('chunks must be a ReadableStream or an iterable of strings or bytes');
  }
}

export async function* streamMatches(
  stream: MatchStream,
  chunks: Chunks,
  signal?: AbortSignal,
): AsyncGenerator<Match> {
  signal?.throwIfAborted();
  const source = pullFrom(chunks);
  const next = async (): Promise<IteratorResult<SearchText>> =>
    (await source.next()) as IteratorResult<SearchText>;
  let isDone = false;
  try {
    for (let result = await abortable(next, signal); !result.done; result = await abortable(next, signal)) {
      const chunk = await result.value;
      requireText(chunk);
      for (const batch of stream.batches(chunk)) yield* batch;
    }
    isDone = !('getReader' in chunks);
  } finally {
    const stopping = isDone ? undefined : Promise.resolve(source.stop()).catch(() => {});
    // A generator that is stalled stops only when it moves again.
    if (!signal?.aborted && !('getReader' in chunks)) await stopping;
  }
  yield* stream.write(undefined);
}
