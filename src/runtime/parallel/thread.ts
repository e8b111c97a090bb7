// What a search thread runs. The build bundles it into a string, so that it needs no file of its own.
import { runNow } from '../../support/pacer.js';
import { Automaton } from '../engine/automaton.js';
import type { Scan } from '../engine/cursor.js';
import { FIXED_END } from '../engine/interface.generated.js';
import { Guest } from '../engine/wasm/guest.js';
import { engineProgram } from '../engine/wasm/program.js';
import { Scanner } from '../engine/wasm/scanner.js';
import { FoldedScan } from '../folds/folded-cursor.js';
import { chooseFolds } from '../folds/index.js';
import type { Lexicon } from '../folds/lexicon.js';
import type { Answer, AutomatonCopy, Job, LexiconSource } from './job.js';
import { record } from './recording.js';
import { received } from './thread-modules.js';

/** Declared before the bundle, by whoever starts the thread. */
declare const port: {
  onmessage(event: { data: Job }): void;
  postMessage(answer: Answer, transfer: ArrayBufferLike[]): void;
};

let held = new Map<number, Automaton | Lexicon[]>();
let scans: Scan[] = [];

function restore(source: AutomatonCopy | LexiconSource): Automaton | Lexicon[] {
  if ('entries' in source)
    return runNow(chooseFolds(source.folds, source.caseSensitive).compile(source.entries, source.settings));
  const scanner = new Scanner(engineProgram(), source.image.length);
  scanner.bytes.set(source.image, FIXED_END);
  scanner.reserve(...source.reserved);
  return new Automaton(scanner, undefined, source.patch && new Guest(source.patch));
}

function setUp({ scans: wanted, sources }: NonNullable<Job['setUp']>): void {
  const earlier = held;
  held = new Map();
  const take = (key: number): Automaton | Lexicon[] => {
    if (!held.has(key)) held.set(key, earlier.get(key) ?? restore(sources.get(key) as LexiconSource));
    return held.get(key) as Automaton | Lexicon[];
  };
  scans = wanted.map((keys) => {
    if (typeof keys === 'number') return take(keys) as Automaton;
    const parts = keys.map(({ key, ...part }) => ({ ...part, lexicons: take(key) as Lexicon[] }));
    // The search puts rivals in order, since it has their entries.
    return new FoldedScan(parts, (a, b) => a - b);
  });
}

port.onmessage = ({ data: job }) => {
  Object.assign(received, job.modules);
  if (job.setUp) setUp(job.setUp);
  const recordings = scans.map((scan) => record(scan, job.text, job.task));
  const buffers = recordings.flatMap(({ fields }) => (fields.length > 0 ? fields.buffer : []));
  port.postMessage([recordings, job.text.buffer], [job.text.buffer, ...buffers]);
};
