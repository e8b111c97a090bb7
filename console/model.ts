// What the page and its worker say to each other. The page draws; the worker holds the library and the list.
import type { Entry, Fold, WholeWord } from 'acor-wasm';
import type { ListProblem } from 'acor-wasm/lists';

/** Where the dictionaries are. It is read from `home.json`, beside the page. */
export interface Home {
  kind: 'store' | 'sample' | 'browser';
  /** Keeps apart the drafts for stores that have been served at one address. */
  id: string;
  /** The dictionary to open first. */
  name?: string;
}

export interface Catalog {
  names: string[];
  isReadOnly: boolean;
}

export interface Progress {
  label: string;
  /** From 0 to 1, where that is known. */
  share?: number;
}

export interface Counts {
  added: number;
  removed: number;
  changed: number;
}

/** The open dictionary and its draft. A new one is sent whenever either changes. */
export interface Overview {
  name: string;
  version: string;
  size: number;
  caseSensitive: boolean;
  draft: Counts;
  /** Keywords of the draft that someone else has since changed in another way. */
  conflicts: number;
}

export interface Change {
  keyword: string;
  before: Entry[];
  after: Entry[];
  isConflict?: boolean;
  isAbridged?: boolean;
}

export interface Row {
  entry: Entry;
  /** What the draft does to the entry's keyword. */
  state?: keyof Counts;
  keyword: string;
}

export interface Page<Item> {
  items: Item[];
  total: number;
}

export interface Commit extends Partial<Counts> {
  version: string;
  sequence: number;
  previousVersion?: string;
  restoredVersion?: string;
  time?: string;
  author?: string;
  message?: string;
  isRestorable: boolean;
  changes: Change[];
}

export interface Comparison extends Counts {
  to: string;
  truncated: boolean;
  changes: Change[];
}

export interface Signature {
  author: string;
  message: string;
}

export interface SearchOptions {
  wholeWord: WholeWord;
  folds: Fold['name'][];
  /** One phrase a line. */
  allow: string;
  mask: string;
  merge: boolean;
}

export interface Finding {
  text: string;
  start: number;
  entry: Entry;
}

export interface Found extends Finding {
  /** The folds without which it would not match. */
  folds: Fold['name'][];
  /** A longer or an earlier match was masked in its place. */
  isOverlapped: boolean;
}

export interface Dropped extends Finding {
  cause: 'case' | 'spelling' | 'boundary' | 'exception' | 'allowed';
  /** The exception or the allowed phrase. */
  phrase?: string;
}

export interface Trial {
  segments: { text: string; keyword: string | undefined }[];
  masked: string;
  found: Page<Found>;
  dropped: Page<Dropped>;
}

export interface Verdict {
  message: string;
  keywords: string[];
}

export interface Impact {
  messages: number;
  newlyFlagged: Page<Verdict>;
  letThrough: Page<Verdict>;
}

export interface Preview {
  entries: Entry[];
  truncated: boolean;
  format?: string;
  columns: string[];
  column?: string | number;
  warnings: ListProblem[];
  /** Why the list cannot be read with these options. */
  problem?: ListProblem;
}

export const PAGE_ROWS = 50;
export const MAX_TRIAL_LENGTH = 50_000;
/** The `name` of an error that a new token would mend. An error's class does not cross from a worker. */
export const SIGNED_OUT = 'SignedOut';
