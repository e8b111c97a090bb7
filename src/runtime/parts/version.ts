// One version of a list. Its keywords and its patterns are each a base, which is a full build, and a patch, which is
// one more part. Versions share whatever parts they can.
import { type Details, isKeywordKey, isPatternKey, POLICY_KEY } from '../../format/details.js';
import type { Entry } from '../../format/entry.js';
import { quote } from '../../format/fields.js';
import { normalizeKeywordAt } from '../../format/keyword.js';
import { decodePolicy, type Policy, type PolicyRule } from '../../format/policy.js';
import { newerFormat } from '../../support/errors.js';
import type { Steps } from '../../support/pacer.js';
import type { Automaton } from '../engine/automaton.js';
import type { Preset } from '../engine/presets.js';
import type { FoldChoice } from '../folds/fold-choice.js';
import { codeFor } from '../on-demand.js';
import { compilePatterns, compilePhrases } from './compile.js';
import type { KeywordPart } from './keyword-part.js';
import { type Part, weigh } from './part.js';
import type { PatternPart } from './pattern-part.js';

/** By record key: its details, or undefined where it is removed. */
export type Changes = ReadonlyMap<string, Details | undefined>;

const NO_CHANGES: Changes = new Map();
// What V8 takes for each, about.
const CHANGE_BYTES = 160;
const VERSION_BYTES = 1600;

export class Patched<Kind extends Part> {
  readonly base: Kind;
  /** How this differs from the base. */
  readonly changes: Changes;
  /** The records that are added or changed. */
  readonly patch: Kind | undefined;
  /** The base's entries of the records that are removed or changed. */
  readonly removedIds: ReadonlySet<number> | undefined;
  readonly size: number;

  constructor(base: Kind, changes = NO_CHANGES, patch?: Kind) {
    const replaced = Array.from(changes.keys(), (key) => base.idsOf(key)).filter((ids) => ids.length > 0);
    this.base = base;
    this.changes = changes;
    this.patch = patch;
    this.removedIds = replaced.length > 0 ? new Set(replaced.flat()) : undefined;
    this.size = base.size + (patch?.size ?? 0) - replaced.length;
  }

  get memoryBytes(): number {
    let bytes = weigh([this.base, this.patch]);
    for (const [key, details] of this.changes)
      bytes += CHANGE_BYTES + (key.length + (details?.length ?? 0)) * 2;
    return bytes;
  }

  find(key: string): Details | undefined {
    return this.changes.has(key) ? this.changes.get(key) : this.findInBase(key);
  }

  findInBase(key: string): Details | undefined {
    const [id] = this.base.idsOf(key);
    return id ? this.base.detailsOf(id) : undefined;
  }

  *keys(): Generator<string> {
    for (const [id, key] of this.base.keys()) if (!this.removedIds?.has(id)) yield key;
    for (const [, key] of this.patch?.keys() ?? []) yield key;
  }

  *records(): Generator<[key: string, details: Details]> {
    for (const [id, key] of this.base.keys())
      if (!this.removedIds?.has(id)) yield [key, this.base.detailsOf(id)];
    for (const [key, details] of this.changes) if (details !== undefined) yield [key, details];
  }
}

export interface CompiledPolicy {
  readonly policy: Policy;
  readonly details: Details;
  readonly folds: FoldChoice | undefined;
  /** The policy's `allow`. */
  readonly allowed: KeywordPart | undefined;
  /** The `allow` of all of its rules, and each rule's own phrases as that part spells them. */
  readonly rulePhrases: KeywordPart | undefined;
  readonly phrasesOf: ReadonlyMap<PolicyRule, readonly string[]>;
}

export interface Contents {
  readonly keywords: Patched<KeywordPart>;
  /** Scans the keywords' base and patch together. */
  readonly automaton: Automaton;
  readonly patterns: Patched<PatternPart> | undefined;
  readonly policy: CompiledPolicy | undefined;
  readonly preset: Preset;
}

export class Version {
  readonly contents: Contents;
  /** As its dictionary calls it, if it came from one. */
  readonly name: string | undefined;
  readonly caseSensitive: boolean;
  /** Keywords and patterns. */
  readonly size: number;
  /** Set by a dictionary that reports hits. It is called for each match of `check`. */
  countHit: ((entry: Entry, ruleNames: readonly string[]) => void) | undefined;

  constructor(contents: Contents, name: string | undefined) {
    this.contents = contents;
    this.name = name;
    this.caseSensitive = contents.keywords.base.image.caseSensitive;
    this.size = contents.keywords.size + (contents.patterns?.size ?? 0);
  }

  get memoryBytes(): number {
    const { keywords, automaton, patterns, policy } = this.contents;
    const unweighed = (automaton.patch?.heldBytes ?? 0) + (policy?.details.length ?? 0) * 4;
    return VERSION_BYTES + unweighed + weigh([keywords, patterns, policy?.allowed, policy?.rulePhrases]);
  }

  /** Undefined when this version lacks the record. */
  find(key: string): Details | undefined {
    const { keywords, patterns, policy } = this.contents;
    return key === POLICY_KEY ? policy?.details : (isKeywordKey(key) ? keywords : patterns)?.find(key);
  }

  *records(): Generator<[key: string, details: Details]> {
    yield* this.contents.keywords.records();
    yield* this.otherRecords();
  }

  /** The records that are not keywords. */
  *otherRecords(): Generator<[key: string, details: Details]> {
    const { patterns, policy } = this.contents;
    yield* patterns?.records() ?? [];
    if (policy) yield [POLICY_KEY, policy.details];
  }
}

/** Refuses a kind of record that this release does not know. */
export function isPatternRecord([key]: readonly [string, unknown]): boolean {
  if (isKeywordKey(key) || key === POLICY_KEY) return false;
  if (isPatternKey(key)) return true;
  throw newerFormat(`the list has the record ${quote(key)}`);
}

export function* compilePolicy(
  details: Details | undefined,
  caseSensitive: boolean,
): Steps<CompiledPolicy | undefined> {
  if (details === undefined) return undefined;
  const policy = decodePolicy(details);
  const normalize = (phrases: readonly string[] = []): string[] =>
    phrases.map((phrase) => normalizeKeywordAt(phrase, caseSensitive, undefined));
  const phrasesOf = new Map(policy.rules?.map((rule) => [rule, normalize(rule.allow)]));
  return {
    policy,
    details,
    folds: policy.folds?.length
      ? (yield* codeFor('folds')).chooseFolds(policy.folds, caseSensitive)
      : undefined,
    allowed: yield* compilePhrases(normalize(policy.allow), caseSensitive),
    rulePhrases: yield* compilePhrases([...phrasesOf.values()].flat(), caseSensitive),
    phrasesOf,
  };
}

/** A version with no patch. `others` are its records that are not keywords. */
export function* buildVersion(
  keywords: KeywordPart,
  others: ReadonlyMap<string, Details>,
  preset: Preset,
  name?: string,
): Steps<Version> {
  const { automaton, caseSensitive } = keywords.image;
  const records = [...others].filter(isPatternRecord);
  const patterns =
    records.length > 0 ? new Patched(yield* compilePatterns(records, caseSensitive)) : undefined;
  const policy = yield* compilePolicy(others.get(POLICY_KEY), caseSensitive);
  return new Version({ keywords: new Patched(keywords), automaton, patterns, policy, preset }, name);
}
