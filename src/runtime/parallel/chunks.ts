// Splits one search between threads. A chunk reports the matches that end in it, and reads enough of the text
// before it to find them all. So the chunks' results, end to end, are the serial ones wherever the cuts fall.

import { type OptionNames, requireKnownOptions, requireLimit, requireOneOf } from '../../support/options.js';
import { codePointLength, utf8Length } from '../../support/text-length.js';
import type { Automaton } from '../engine/automaton.js';
import { MatchList } from '../engine/match-list.js';
import type { Plan } from '../plan/plan.js';
import type { OffsetUnit, ParallelOptions, SearchText } from '../search/types.js';
import { coreCount, type Reply, searchOnThread } from './threads.js';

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
export type TakePart = (part: MatchList) => void;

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

/** Those of the matches in a chunk's text that are the chunk's own, placed in the whole text. */
function ownedBy(chunk: Chunk, found: MatchList): MatchList {
  let skipped = 0;
  while (skipped < found.count && chunk.origin + found.end(skipped) <= chunk.start) skipped++;
  return found.from(skipped, chunk.origin);
}

function searchHere(automaton: Automaton, chunk: Chunk, take: TakePart): void {
  const cursor = automaton.open();
  for (let at = 0; at < chunk.text.length; take(ownedBy(chunk, cursor.found)))
    at = cursor.read(chunk.text, at, true);
  cursor.close();
}

/** Deals the chunks in turn to this thread and `workers - 1` others, and takes their results in order. */
async function deal(
  automaton: Automaton,
  chunks: Chunk[],
  workers: number,
  take: TakePart,
  signal?: AbortSignal,
): Promise<void> {
  let dealt = 0;
  for (const [i, chunk] of chunks.entries()) {
    for (; dealt < Math.min(chunks.length, i + workers * CHUNKS_AHEAD); dealt++) {
      if (dealt % workers > 0)
        chunks[dealt].reply = searchOnThread((dealt % workers) - 1, automaton, chunks[dealt].text);
    }
    const matches = await chunk.reply;
    chunk.reply = undefined;
    signal?.throwIfAborted();
    if (matches) take(ownedBy(chunk, matches));
    else searchHere(automaton, chunk, take);
  }
}

/** Hands every occurrence to `take`, in order. Undefined, with nothing done, when a plain search is better. */
export function searchInChunks(
  plan: Plan,
  text: SearchText,
  take: TakePart,
  options: ParallelOptions = {},
): Promise<void> | undefined {
  requireKnownOptions(options, PARALLEL_OPTIONS);
  const workers = Math.min(requireLimit('workers', options.workers, 0) || coreCount(), MAX_THREADS);
  const overlap = Math.max(requireLimit('overlap', options.overlap, 0), plan.longestKeyword);
  const chunkSize = Math.max(requireLimit('chunkSize', options.chunkSize, 0), MIN_CHUNK_UNITS, overlap);
  const boundary = requireOneOf('boundary', options.boundary, ['word', 'sentence', 'line'] as const);
  options.signal?.throwIfAborted();
  const chunkCount = Math.floor(text.length / chunkSize);
  if (workers < 2 || chunkCount < 2 || typeof text !== 'string' || !plan.bareAutomaton) return undefined;
  return deal(
    plan.bareAutomaton,
    cut(text, chunkCount, overlap, BOUNDARIES[boundary]),
    workers,
    take,
    options.signal,
  );
}

/** Wraps `take` so that it gets ends and lengths in `unit`. Parts must come in order. */
export function inUnit(unit: OffsetUnit, text: string, take: TakePart): TakePart {
  if (unit === 'utf16') return take;
  const lengthOf = unit === 'utf8' ? utf8Length : codePointLength;
  let position = 0;
  let offset = 0;
  const converted = new MatchList();
  return (part) => {
    converted.clear(offset);
    for (let i = 0; i < part.count; i++) {
      offset += lengthOf(text.slice(position, part.end(i)));
      position = part.end(i);
      converted.push(offset - lengthOf(text.slice(part.start(i), position)), offset, part.id(i));
    }
    take(converted);
  };
}
