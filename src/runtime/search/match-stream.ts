import type { Reader, SearchIndex } from '../search-index.js';
import type { Match, SearchText } from '../types.js';
import { ChunkJoiner } from './chunk-joiner.js';
import { concatAll, matchesOf } from './results.js';
import { Search, type SearchRules } from './search.js';
import { requireText } from './search-text.js';

export type Chunks = AsyncIterable<SearchText> | Iterable<SearchText> | ReadableStream<SearchText>;

/** A search over a text that arrives in chunks. In each method, no chunk means that the text has ended. */
export class MatchStream {
  readonly #index: SearchIndex;
  readonly #rules: SearchRules;
  readonly #search: Search;
  readonly #joiner = new ChunkJoiner();

  constructor(index: SearchIndex, rules: SearchRules) {
    this.#index = index;
    this.#rules = rules;
    this.#search = new Search(index, rules);
  }

  /** No match that is still to come starts before this offset. */
  get settled(): number {
    return this.#search.history.offsetOf(this.#search.frontier, this.#rules.offsets);
  }

  /** The matches that the chunk decides, a window at a time. */
  *batches(chunk: SearchText | undefined): Generator<Match[]> {
    for (const reader of this.#windows(chunk)) yield matchesOf(reader, this.#index);
  }

  write(chunk: SearchText | undefined): Match[] {
    return concatAll([...this.batches(chunk)]);
  }

  count(chunk: SearchText | undefined): number {
    let count = 0;
    for (const reader of this.#windows(chunk)) count += reader.matchCount;
    return count;
  }

  *#windows(chunk: SearchText | undefined): Generator<Reader> {
    const piece = chunk === undefined ? this.#joiner.rest() : this.#joiner.join(chunk);
    let at = 0;
    do {
      at = this.#search.read(piece, at, chunk === undefined);
      if (this.#search.matchCount > 0) yield this.#search;
    } while (at < piece.length);
  }
}

/** Safari's ReadableStream is not async iterable. Leaving early cancels the stream, as iterating it would. */
async function* iterate(stream: ReadableStream<SearchText>): AsyncGenerator<SearchText> {
  const reader = stream.getReader();
  try {
    for (let result = await reader.read(); !result.done; result = await reader.read()) yield result.value;
  } finally {
    reader.cancel().catch(() => {});
    reader.releaseLock();
  }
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
  for await (const chunk of 'getReader' in chunks ? iterate(chunks) : chunks) {
    signal?.throwIfAborted();
    requireText(chunk);
    for (const batch of stream.batches(chunk)) yield* batch;
  }
  yield* stream.write(undefined);
}
