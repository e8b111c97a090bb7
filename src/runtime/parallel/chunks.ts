// Splits one search between threads. They scan chunks of the text for keywords, and one ordinary search takes what
// they found in order, so every rule and option means what it always does. Patterns are searched by that one alone.
import { pastPair } from '../../format/unicode.js';
import { requireLimit, requireOneOf } from '../../support/options.js';
import type { Reader } from '../engine/cursor.js';
import type { MatchList } from '../engine/match-list.js';
import type { FoldedScan } from '../folds/folded-cursor.js';
import type { Plan } from '../plan/plan.js';
import type { SearchOptions } from '../search/options.js';
import { wordEdgesOf } from '../search/reading.js';
import { openReader, Search } from '../search/search.js';
import type { SearchText, ThreadOptions } from '../search/types.js';
import { type ChunkTask, Playback, record, WARM_UP_UNITS } from './recording.js';
import { scanSetOf } from './scan-set.js';
import { coreCount, type Reply, searchOnThread } from './threads.js';

/** Below this, handing a chunk over takes about as long as searching it. Far above, its copies leave the cache. */
const MIN_CHUNK_UNITS = 1 << 18;
const MAX_THREADS = 64;
/** Chunks that a thread is given before the first is waited for, so that it works while results are made. */
const CHUNKS_AHEAD = 3;
/** How far a cut moves to reach a boundary. */
const BOUNDARY_REACH = 1024;
const BOUNDARIES = { word: /\s/, sentence: /[.!?]/, line: /\n/ };

interface Chunk {
  /** Where its text, overlap included, lies in the whole. */
  origin: number;
  end: number;
  task: ChunkTask;
  reply?: Promise<Reply> | undefined;
}

/** Must be done with the matches when it returns. */
type Take = (found: MatchList) => void;

function cut(
  text: string,
  chunkCount: number,
  overlap: number,
  boundary: RegExp,
  wordEdges: number,
): Chunk[] {
  let end = 0;
  return Array.from({ length: chunkCount }, (_, i) => {
    const start = end;
    const origin = pastPair(text, Math.max(0, start - overlap));
    end = Math.round((text.length * (i + 1)) / chunkCount);
    end = pastPair(text, end + text.slice(end, end + BOUNDARY_REACH).search(boundary) + 1);
    return { origin, end, task: { wordEdges, overlap: start - origin, isLast: end === text.length } };
  });
}

function readTo(reader: Reader, text: SearchText, from: number, to: number, take: Take): void {
  for (let at = from; at < to; take(reader.found)) at = reader.read(text, at, true);
}

/** Deals the chunks in turn to this thread and `workers - 1` others. False if a match may span more than an overlap. */
async function deal(
  plan: Plan,
  text: string,
  chunks: Chunk[],
  workers: number,
  options: SearchOptions,
  take: Take,
): Promise<boolean> {
  const set = scanSetOf(plan);
  const playbacks = set.scans.map((scan) => new Playback((scan as Partial<FoldedScan>).compareRivals));
  const passes = plan.passes.map((pass) =>
    pass.isOfPatterns ? pass : { ...pass, scan: { open: () => playbacks[set.scans.indexOf(pass.scan)] } },
  );
  const search = Search.open(plan, options, 0, passes);
  const reader = plan.bareAutomaton && search.settings.arePlain ? playbacks[0] : search;
  let dealt = 0;
  for (const [i, chunk] of chunks.entries()) {
    for (; dealt < Math.min(chunks.length, i + workers * CHUNKS_AHEAD); dealt++) {
      const { origin, end, task } = chunks[dealt];
      if (dealt % workers > 0)
        chunks[dealt].reply = searchOnThread((dealt % workers) - 1, set, text.slice(origin, end), task);
    }
    const { origin, end, task } = chunk;
    const recordings =
      (await chunk.reply) ?? set.scans.map((scan) => record(scan, text.slice(origin, end), task));
    chunk.reply = undefined;
    options.signal?.throwIfAborted();
    if (!playbacks.every((playback, each) => playback.load(recordings[each], origin))) return false;
    readTo(reader, text, origin + task.overlap, end, take);
  }
  search.close();
  return true;
}

/** Hands every match to `take`, in order, with the result that `begin` made. */
export async function searchInChunks<Result>(
  listed: Plan,
  text: SearchText,
  given: (ThreadOptions & SearchOptions) | undefined,
  begin: () => Result,
  take: (result: Result, found: MatchList, plan: Plan) => void,
): Promise<Result> {
  if (given !== undefined && (typeof given !== 'object' || given === null))
    throw new TypeError('options must be an object');
  const {
    workers: wanted,
    chunkSize: least,
    boundary: preferred,
    overlap: longest,
    ...options
  } = given ?? {};
  const probe = Search.open(listed, options, 0);
  const { plan } = probe;
  const wordEdges = wordEdgesOf(plan, probe.settings);
  probe.close();
  // The plan has the allowed phrases now, at the version that they had.
  options.allow = undefined;
  const workers = Math.min(requireLimit('workers', wanted, 0) || coreCount(), MAX_THREADS);
  const overlap = Math.max(requireLimit('overlap', longest, 0), plan.longestKeyword) + 4 * WARM_UP_UNITS;
  const chunkCount = Math.floor(
    text.length / Math.max(requireLimit('chunkSize', least, 0), MIN_CHUNK_UNITS, overlap),
  );
  const boundary = BOUNDARIES[requireOneOf('boundary', preferred, ['word', 'sentence', 'line'] as const)];
  options.signal?.throwIfAborted();

  let result = begin();
  const takeFound: Take = (found) => take(result, found, plan);
  if (workers > 1 && chunkCount > 1 && typeof text === 'string' && !plan.passes[0].isOfPatterns) {
    const chunks = cut(text, chunkCount, overlap, boundary, wordEdges);
    if (await deal(plan, text, chunks, workers, options, takeFound)) return result;
    result = begin();
  }
  const reader = openReader(plan, options);
  readTo(reader, text, 0, text.length, takeFound);
  reader.close();
  return result;
}
