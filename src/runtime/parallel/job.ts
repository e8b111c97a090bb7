// What passes between a search and its threads.
import type { PresetSettings } from '../engine/presets.js';
import type { ChunkTask, Recording } from './recording.js';

export interface AutomatonCopy {
  image: Uint8Array<ArrayBuffer>;
  patch: Int32Array | undefined;
  reserved: [nested: number, longest: number];
}

/** A folded part is compiled again by the thread, since its tables are filled in by functions. */
export interface LexiconSource {
  entries: [id: number, keyword: string, rules: number][];
  folds: string[];
  caseSensitive: boolean;
  settings: PresetSettings;
}

/** The key of an automaton, or the parts of a folded scan, each with the key of its lexicons. */
export type ScanKeys =
  number | { key: number; firstId: number; removedIds: ReadonlySet<number> | undefined; isAside: boolean }[];

export interface Job {
  /** With a thread's first job. */
  modules: Record<'engine' | 'folds', WebAssembly.Module> | undefined;
  /** Sent when the scans are not those of the job before. `sources` has, by key, what the thread lacks for them. */
  setUp: { scans: ScanKeys[]; sources: Map<number, AutomatonCopy | LexiconSource> } | undefined;
  task: ChunkTask;
  /** UTF-16. Its buffer comes back with the answer. */
  text: Uint16Array<ArrayBuffer>;
}

export type Answer = [recordings: Recording[], textBuffer: ArrayBuffer];
