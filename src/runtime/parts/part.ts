import { conditionsOf, keyOf } from '../../format/context.js';
import type { Details } from '../../format/details.js';
import { type Entry, WHOLE_WORD_RULES, type WholeWord } from '../../format/entry.js';
import {
  BOUNDARY_SHIFT,
  EXACT_CASE,
  HAS_CONTEXT,
  HAS_EXCEPT,
  NEEDS_END,
  NEEDS_START,
  OWN_BOUNDARY,
  UNFOLDED,
} from '../engine/interface.generated.js';

/** Entries that were compiled together, and never change. Their ids run from 1, with gaps, and mean one entry each. */
export interface Part {
  /** Every id is below this. */
  readonly idCount: number;
  /** Its records. */
  readonly size: number;
  /** Some entry has data or a rule. */
  readonly hasDetails: boolean;
  readonly hasRules: boolean;
  readonly memoryBytes: number;
  /** The phrases of its entries' `except`, and the phrases and patterns of their `near` and `unless`. */
  readonly exceptions: Part | undefined;
  readonly context: readonly Part[];
  hasId(id: number): boolean;
  /** The bits of assembly/rules.ts. */
  rulesOf(id: number): number;
  /** Frozen. */
  entry(id: number): Entry;
  /** The ids of a record's entries, or none. The first is the record's own, which the next two take. */
  idsOf(key: string): number[];
  key(id: number): string;
  detailsOf(id: number): Details;
  keys(): Iterable<[id: number, key: string]>;
}

/** NEEDS_START and NEEDS_END, as a rule has them. A host may start right after an escape, as in `%2Fevil.com`. */
export function edgesOf(rule: WholeWord): number {
  return rule
    ? (rule === 'suffix' || rule === 'domain' ? 0 : NEEDS_START) | (rule === 'prefix' ? 0 : NEEDS_END)
    : 0;
}

/** Turns entries' rules into bits, and gathers the phrases that they name. */
export class RuleReader {
  readonly exceptions = new Set<string>();
  /** By record key. */
  readonly context = new Set<string>();
  hasHosts = false;

  read({ pattern, wholeWord, caseSensitive, folds, except, near, unless }: Entry): number {
    for (const phrase of except ?? []) this.exceptions.add(phrase);
    for (const { any } of near || unless ? [...conditionsOf(near), ...conditionsOf(unless)] : [])
      for (const item of any) this.context.add(keyOf(item));
    // A pattern has its boundary and its case compiled into it.
    const boundary = pattern === undefined && wholeWord;
    this.hasHosts ||= boundary === 'domain';
    return (
      (boundary === undefined
        ? 0
        : OWN_BOUNDARY | edgesOf(boundary) | (WHOLE_WORD_RULES.indexOf(boundary) << BOUNDARY_SHIFT)) |
      (caseSensitive && pattern === undefined ? EXACT_CASE : 0) |
      (folds === false ? UNFOLDED : 0) |
      (except ? HAS_EXCEPT : 0) |
      (near || unless ? HAS_CONTEXT : 0)
    );
  }
}

export function weigh(parts: Iterable<{ readonly memoryBytes: number } | undefined>): number {
  let bytes = 0;
  for (const part of parts) bytes += part?.memoryBytes ?? 0;
  return bytes;
}
