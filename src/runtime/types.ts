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
  ParallelOptions,
  RewriteOptions,
  RewriteStreamOptions,
  ScanOptions,
} from './searcher.js';
