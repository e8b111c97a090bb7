// Splits one search between threads. A chunk reports the matches that end in it, and reads enough of the text
// before it to find them all. So the chunks' results, end to end, are the serial ones wherever the cuts fall.

import { type OptionNames, requireKnownOptions, requireLimit, requireOneOf } from '../../support/options.js';
import { codePointLength, utf8Length } from '../../support/text-length.js';
import { EngineIndex } from '../engine/engine-index.js';
import { type Found, MATCH_FIELDS, type SearchIndex } from '../search-index.js';
import type { OffsetUnit, ParallelOptions, SearchText } from '../types.js';
import type { Reply } from './thread-program.js';
import { coreCount, searchOnThread } from './threads.js';

/** Below this, handing a chunk over takes about as long as searching it. Far above, its copies leave the cache. */
const MIN_CHUNK_UNITS = 1 << 18;
const MAX_THREADS = 64;
/** Chunks that a thread is given before the first is waited for, so that it works while results are made. */
const CHUNKS_AHEAD = 3;
/** How far a cut moves to reach a boundary. */
const BOUNDARY_REACH = 1024;
const PARALLEL_OPTIONS: OptionNames<ParallelOptions> = {
  workers: true,
  chunkSize: true,
  boundary: true,
  overlap: true,
  offsets: true,
  signal: true,
};
const BOUNDARIES = { word: /\s/, sentence: /[.!?]/, line: /\n/ };

interface Chunk {
  text: string;
  /** Where `text` starts in the whole. */
  origin: number;
  /** Matches that end by here belong to the chunk before. */
  start: number;
  reply?: Promise<Reply>;
}

/** Must be done with the part when it returns. */
export type TakePart = (part: Found) => void;

function cut(text: string, chunkCount: number, overlap: number, boundary: RegExp): Chunk[] {
  let end = 0;
  return Array.from({ length: chunkCount }, (_, i) => {
    const start = end;
    const origin = Math.max(0, start - overlap);
    end = Math.round((text.length * (i + 1)) / chunkCount);
    end += text.slice(end, end + BOUNDARY_REACH).search(boundary) + 1;
    return { text: text.slice(origin, end), origin, start };
  });
}

function ownedBy(chunk: Chunk, matches: Int32Array, matchCount: number, origin: number): Found {
  let skipped = 0;
  while (skipped < matchCount && origin + matches[skipped * MATCH_FIELDS] <= chunk.start) skipped++;
  return { matches: matches.subarray(skipped * MATCH_FIELDS), matchCount: matchCount - skipped, origin };
}

function searchHere(index: SearchIndex, chunk: Chunk, take: TakePart): void {
  const cursor = index.open();
  for (let at = 0; at < chunk.text.length; ) {
    at = cursor.read(chunk.text, at, true);
    take(ownedBy(chunk, cursor.matches, cursor.matchCount, chunk.origin + cursor.origin));
  }
}

/** Deals the chunks in turn to this thread and `workers - 1` others, and takes their results in order. */
async function deal(
  index: EngineIndex,
  chunks: Chunk[],
  workers: number,
  take: TakePart,
  signal?: AbortSignal,
): Promise<void> {
  let dealt = 0;
  for (const [i, chunk] of chunks.entries()) {
    for (; dealt < Math.min(chunks.length, i + workers * CHUNKS_AHEAD); dealt++) {
      if (dealt % workers > 0)
        chunks[dealt].reply = searchOnThread((dealt % workers) - 1, index, chunks[dealt].text);
    }
    const matches = await chunk.reply;
    chunk.reply = undefined;
    signal?.throwIfAborted();
    if (matches) take(ownedBy(chunk, matches, matches.length / MATCH_FIELDS, chunk.origin));
    else searchHere(index, chunk, take);
  }
}

/** Hands every occurrence to `take`, in order. Undefined, with nothing done, when a plain search is better. */
export function searchInChunks(
  index: SearchIndex,
  text: SearchText,
  take: TakePart,
  options: ParallelOptions = {},
): Promise<void> | undefined {
  requireKnownOptions(options, PARALLEL_OPTIONS);
  const workers = Math.min(requireLimit('workers', options.workers, 0) || coreCount(), MAX_THREADS);
  const overlap = Math.max(requireLimit('overlap', options.overlap, 0), index.longestMatch);
  const chunkSize = Math.max(requireLimit('chunkSize', options.chunkSize, 0), MIN_CHUNK_UNITS, overlap);
  const boundary = requireOneOf('boundary', options.boundary, ['word', 'sentence', 'line'] as const);
  options.signal?.throwIfAborted();
  const chunkCount = Math.floor(text.length / chunkSize);
  if (workers < 2 || chunkCount < 2 || typeof text !== 'string' || !(index instanceof EngineIndex))
    return undefined;
  return deal(index, cut(text, chunkCount, overlap, BOUNDARIES[boundary]), workers, take, options.signal);
}

/** Wraps `take` so that it gets ends and lengths in `unit`. Parts must come in order, and are overwritten. */
export function inUnit(unit: OffsetUnit, text: string, take: TakePart): TakePart {
  if (unit === 'utf16') return take;
  const lengthOf = unit === 'utf8' ? utf8Length : codePointLength;
  let position = 0;
  let offset = 0;
  return ({ matches, matchCount, origin }) => {
    const partOffset = offset;
    for (let at = 0; at < matchCount * MATCH_FIELDS; at += MATCH_FIELDS) {
      const end = origin + matches[at];
      offset += lengthOf(text.slice(position, end));
      position = end;
      matches[at] = offset - partOffset;
      matches[at + 1] = lengthOf(text.slice(end - matches[at + 1], end));
    }
    take({ matches, matchCount, origin: partOffset });
  };
}
