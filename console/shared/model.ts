// What the page and its worker say to each other. The page draws; the worker holds the library and the list.
import type { Action, Policy, Verdict } from 'acor-wasm';
import type { ListProblem } from 'acor-wasm/lists';
import type { Entry } from './entries.js';

/** Where the dictionaries are. It is read from `home.json`, beside the page. */
export interface Home {
  kind: 'store' | 'sample' | 'browser';
  /** Keeps apart the drafts for stores that have been served at one address. */
  id: string;
  /** The dictionary to open first. */
  name?: string;
}

export interface Person {
  /** Present only if the server has verified it. */
  name?: string;
  role: 'search' | 'view' | 'publish';
  /** Absent for someone who may reach them all. */
  dictionaries?: string[];
  via: 'token' | 'proxy' | 'none';
  signOutUrl?: string;
}

export interface Progress {
  label: string;
  /** From 0 to 1, where that is known. */
  share?: number;
}

export type State = 'added' | 'removed' | 'changed';

/** Of entries, but for `policy`, which counts its settings and rules. */
export type Counts = Record<State | 'policy', number>;

/** The open dictionary and its draft. A new one is sent whenever either changes. */
export interface Overview {
  name: string;
  version: string;
  size: number;
  caseSensitive: boolean;
  livePolicy: Policy | undefined;
  /** With the draft. */
  policy: Policy | undefined;
  draft: Counts;
  /** Edits of things that someone else has since changed in another way. */
  conflicts: number;
  /** Edits that change nothing at present, since someone else has published the same. */
  dormant: number;
}

/** The entries of one keyword or pattern, or one part of the policy. It is empty where the list has none. */
export interface Item {
  entries: Entry[];
  part?: Policy;
}

export interface Change {
  key: string;
  before: Item;
  after: Item;
  isConflict?: boolean;
  isAbridged?: boolean;
}

export interface EntryRow {
  key: string;
  entry: Entry;
  /** What the draft does to it. */
  state?: State;
}

export interface PolicyRow {
  key: string;
  part: Policy;
  state?: State;
}

export interface Page<One> {
  items: One[];
  total: number;
}

/** The counts are of all the changes, of which only the first may be listed. */
export interface Difference extends Counts {
  changes: Change[];
}

export interface Commit {
  version: string;
  sequence: number;
  restoredVersion?: string;
  undoneVersion?: string;
  time?: string;
  author?: string;
  message?: string;
  isRestorable: boolean;
  isUndoable: boolean;
  /** Undefined if its changes are no longer known. */
  difference: Difference | undefined;
}

export type Reversal = 'rollback' | 'undo';

export interface ReversalPreview {
  /** The live version that it was worked out for. */
  version: string;
  difference: Difference;
  /** The versions whose work would be undone, newest first. */
  commits: Page<Commit>;
  /** What an undo leaves alone, since it was changed again later. */
  skipped: Change[];
  warnings: string[];
}

export interface Signature {
  author: string;
  message: string;
}

export type Context = Record<string, unknown>;

export interface Finding {
  text: string;
  start: number;
  entry: Entry;
}

export interface Found extends Finding {
  action: Action;
  /** The rules that gave the action. Empty where the policy's `otherwise` did. */
  rules: string[];
  /** The other rules that apply. */
  weaker: string[];
  /** The folds without which it would not match. */
  folds: string[];
}

export type Cause =
  | { kind: 'case' | 'spelling' | 'boundary' | 'checksum' | 'entropy' | 'combination' }
  | { kind: 'exception' | 'allowed'; phrase: string }
  | { kind: 'near' | 'unless'; phrases: string[]; within: number }
  | { kind: 'rules'; rules: { name: string; idle: 'disabled' | 'ended' | 'context' | 'allowed' }[] };

export interface Dropped extends Finding {
  cause: Cause;
}

export interface Segment {
  text: string;
  /** The strongest action of the matches that cover it. */
  action?: Action;
}

export interface Outcome {
  action: Verdict['action'];
  text: string;
  /** The matches that have the strongest action, each entry once. */
  reasons: { name: string; rules: string[] }[];
  /** The "log" rules that apply, and the entries that `otherwise` logs. */
  logged: string[];
}

export interface Trial {
  outcome: Outcome;
  segments: Segment[];
  /** There are more matches than `check` lists. */
  truncated: boolean;
  found: Page<Found>;
  dropped: Page<Dropped>;
}

export type Shift = 'stricter' | 'milder' | 'text' | 'logged';

/** A context with one more field. Without a value, it has one that no rule names. */
export interface ContextVariant {
  field: string;
  value?: string;
}

export interface Impact {
  messages: number;
  /** The variants of the context in which it changes other messages, each with how many it changes there. */
  elsewhere: (ContextVariant & { changed: number })[];
  shifts: Record<Shift, Page<{ message: string; before: Outcome; after: Outcome }>>;
}

export interface EntryProblem {
  message: string;
  /** The pattern at fault, with the place in it. */
  pattern?: string;
  position?: number;
}

export interface Examination {
  problem?: EntryProblem;
  examples: Segment[][];
}

export interface FilePreview {
  /** As they would be after the import. */
  entries: Entry[];
  policy?: Policy;
  truncated: boolean;
  format?: string;
  columns: string[];
  column?: string | number;
  warnings: ListProblem[];
  /** Why the list cannot be read with these options. */
  problem?: ListProblem;
}

export interface HitsQuery {
  days: number;
  /** Counts only the matches that this rule applied to. */
  rule?: string;
  /** Where the page of unmatched entries starts. */
  cursor?: string;
}

export interface Hits {
  count: number;
  days: { day: string; count: number }[];
  rules: { name: string; count: number }[];
  entries: { entry: Entry; count: number }[];
  matchedCount: number;
  unmatchedCount: number;
  unmatched: Entry[];
  nextCursor: string;
  /** False if a day had too many different entries to count each. */
  isComplete: boolean;
}

export const PAGE_ROWS = 50;
export const MAX_TRIAL_LENGTH = 50_000;

// An error's class does not cross from a worker, so the kinds that the page acts on are told by `name`.
/** A new token would mend it. */
export const SIGNED_OUT = 'SignedOut';
/** The server or its store cannot be reached. Waiting may mend it. */
export const OUTAGE = 'Outage';

export function totalOf({ added, removed, changed, policy }: Counts): number {
  return added + removed + changed + policy;
}

export function pageOf<One>(all: readonly One[], page: number): Page<One> {
  return { items: all.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS), total: all.length };
}
