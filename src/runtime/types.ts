// The public types of searching.
export type { Nearby } from '../format/context.js';
export type { Entry, PatternEntry, WholeWord } from '../format/entry.js';
export type { Action, FieldTest, Policy, PolicyRule } from '../format/policy.js';
export type { Preset } from './engine/presets.js';
export type { Edit } from './matcher/edit.js';
export type { Verdict, VerdictMatch } from './policy/verdict.js';
export type {
  Match,
  OffsetUnit,
  ParallelOptions,
  Replacement,
  RewriteResult,
  Rewriter,
  ScanResult,
  SearchText,
  Segment,
  SourceMatch,
} from './search/types.js';
export type {
  CheckOptions,
  FilterOptions,
  MatchOptions,
  RewriteOptions,
  RewriteStreamOptions,
  ScanOptions,
} from './searcher.js';
