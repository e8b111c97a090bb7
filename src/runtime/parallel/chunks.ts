// Splits one search between threads. A chunk reports the matches that end in it, and reads enough of the text
// before it to find them all. So the chunks' results, end to end, are the serial ones wherever the cuts fall.
import { codePointLength, utf8Length } from '../../format/text-length.js';
import { EngineIndex } from '../engine-index.js';
import { requireLimit, requireOneOf } from '../options.js';
import { type Found, MATCH_FIELDS, type SearchIndex } from '../search-index.js';
import type { OffsetUnit, ParallelOptions, SearchText } from '../types.js';
import { coreCount, searchOnThread } from './threads.js';

/** Below this, handing a chunk over takes about as long as searching it. */
const MIN_CHUNK_UNITS = 1 << 18;
const MAX_THREADS = 64;
/** How far a cut moves to reach a boundary. */
const BOUNDARY_REACH = 1024;
const BOUNDARIES = { word: /\s/, sentence: /[.!?]/, line: /\n/ };

/** Where each chunk ends. */
function cut(text: string, chunkCount: number, boundary: RegExp): number[] {
  return Array.from({ length: chunkCount }, (_, i) => {
    const even = Math.round((text.length * (i + 1)) / chunkCount);
    return even + text.slice(even, even + BOUNDARY_REACH).search(boundary) + 1;
  });
}

function searchHere(index: SearchIndex, text: string, origin: number): Found[] {
  const cursor = index.open();
  const windows: Found[] = [];
  for (let at = 0; at < text.length; ) {
    at = cursor.read(text, at, true);
    const { matches, matchCount } = cursor;
    if (matchCount > 0) {
      windows.push({
        matches: matches.slice(0, matchCount * MATCH_FIELDS),
        matchCount,
        origin: origin + cursor.origin,
      });
    }
  }
  return windows;
}

function endingAfter(start: number, { matches, matchCount, origin }: Found): Found {
  let skipped = 0;
  while (skipped < matchCount && origin + matches[skipped * MATCH_FIELDS] <= start) skipped++;
  return { matches: matches.subarray(skipped * MATCH_FIELDS), matchCount: matchCount - skipped, origin };
}

/** Every occurrence, in order and in parts. Undefined when the search is better made in place. */
export function searchInChunks(
  index: SearchIndex,
  text: SearchText,
  options: ParallelOptions = {},
): Promise<Found[]> | undefined {
  const workers = requireLimit('workers', options.workers, 0) || coreCount();
  const overlap = Math.max(requireLimit('overlap', options.overlap, 0), index.longestMatch);
  const chunkSize = Math.max(requireLimit('chunkSize', options.chunkSize, 0), MIN_CHUNK_UNITS, overlap);
  const boundary = requireOneOf('boundary', options.boundary, ['word', 'sentence', 'line'] as const);
  options.signal?.throwIfAborted();
  const chunkCount = Math.min(workers, MAX_THREADS, Math.floor(text.length / chunkSize));
  if (chunkCount < 2 || typeof text !== 'string' || !(index instanceof EngineIndex)) return undefined;

  const [ownEnd, ...ends] = cut(text, chunkCount, BOUNDARIES[boundary]);
  const others = ends.map(async (end, place) => {
    const start = ends[place - 1] ?? ownEnd;
    const origin = Math.max(0, start - overlap);
    const chunk = text.slice(origin, end);
    const matches = await searchOnThread(place, index, chunk);
    options.signal?.throwIfAborted();
    const parts = matches
      ? [{ matches, matchCount: matches.length / MATCH_FIELDS, origin }]
      : searchHere(index, chunk, origin);
    return parts.map((part) => endingAfter(start, part));
  });
  const own = async (): Promise<Found[]> => searchHere(index, text.slice(0, ownEnd), 0);
  return Promise.all([own(), ...others]).then((chunks) => chunks.flat());
}

/** Rewrites the parts' ends and lengths, which are UTF-16 units of `text`, in another unit. */
export function convertOffsets(parts: Found[], text: string, unit: Exclude<OffsetUnit, 'utf16'>): Found[] {
  const lengthOf = unit === 'utf8' ? utf8Length : codePointLength;
  let position = 0;
  let offset = 0;
  return parts.map(({ matches, matchCount, origin }) => {
    const partOffset = offset;
    for (let at = 0; at < matchCount * MATCH_FIELDS; at += MATCH_FIELDS) {
      const end = origin + matches[at];
      offset += lengthOf(text.slice(position, end));
      position = end;
      matches[at] = offset - partOffset;
      matches[at + 1] = lengthOf(text.slice(end - matches[at + 1], end));
    }
    return { matches, matchCount, origin: partOffset };
  });
}
