// Which of a policy's rules apply to a match.
import type { Entry } from '../../format/entry.js';
import { ACTIONS, type Action, fitsData, fitsTests, type PolicyRule } from '../../format/policy.js';
import type { CompiledPolicy } from '../parts/version.js';
import type { PlacedPart } from '../plan/placed-part.js';
import type { Surroundings } from '../search/options.js';

/** A rule as a verdict needs it. The one that stands for `otherwise` has no name. */
export interface Ruling {
  readonly rule: PolicyRule;
  /** Its action's index in ACTIONS. */
  readonly strength: number;
  readonly until: number;
  readonly phrases: readonly string[];
}

const KEPT_KINDS_OF_DATA = 4096;

function rulingOf(rule: PolicyRule, phrases: readonly string[] = []): Ruling {
  return {
    rule,
    strength: ACTIONS.indexOf(rule.action),
    until: rule.until ? Date.parse(rule.until) : Infinity,
    phrases,
  };
}

function otherwise(action: Action = 'block'): Ruling {
  return rulingOf({ name: '', action });
}

class Rulebook {
  readonly #rulings: readonly Ruling[];
  readonly #otherwise: Ruling;
  readonly #byEntry = new WeakMap<Entry, readonly Ruling[]>();
  /** By the JSON of entries' data, which in most lists has a few values. */
  readonly #byData = new Map<string | undefined, readonly Ruling[]>();

  constructor({ policy, phrasesOf }: CompiledPolicy) {
    this.#rulings = policy.rules?.map((rule) => rulingOf(rule, phrasesOf.get(rule))) ?? [];
    this.#otherwise = otherwise(policy.otherwise);
  }

  /** Those that are enabled, and fit the entry. */
  rulingsFor(entry: Entry): readonly Ruling[] {
    let rulings = this.#byEntry.get(entry);
    if (rulings) return rulings;
    const json = JSON.stringify(entry.data);
    rulings = this.#byData.get(json) ?? this.#fit(entry.data);
    if (this.#byData.size === KEPT_KINDS_OF_DATA) this.#byData.clear();
    this.#byData.set(json, rulings);
    this.#byEntry.set(entry, rulings);
    return rulings;
  }

  #fit(data: unknown): Ruling[] {
    const fitting = this.#rulings.filter(({ rule }) => fitsData(rule, data));
    // A rule that is turned off still displaces `otherwise`, or turning it off would block its entries.
    const isClaimed = fitting.some(({ rule }) => Object.keys(rule.when ?? {}).length > 0);
    return fitting.filter(({ rule }) => rule.enabled !== false).concat(isClaimed ? [] : this.#otherwise);
  }
}

const rulebooks = new WeakMap<CompiledPolicy, Rulebook>();
let withoutPolicy: readonly Ruling[] | undefined;

/** The rules that apply to a match of `entry`, which is in `placed`, now and in this context. */
export function rulingsOn(
  around: Surroundings,
  placed: PlacedPart,
  entry: Entry,
  start: number,
  end: number,
  context: unknown,
): readonly Ruling[] {
  const { policy } = placed.layer;
  if (!policy) {
    withoutPolicy ??= [otherwise()];
    return withoutPolicy;
  }
  let rulebook = rulebooks.get(policy);
  if (!rulebook) {
    rulebook = new Rulebook(policy);
    rulebooks.set(policy, rulebook);
  }
  return rulebook
    .rulingsFor(entry)
    .filter(
      ({ rule, until, phrases }) =>
        (until === Infinity || Date.now() < until) &&
        (rule.context === undefined || fitsTests(rule.context, context, true)) &&
        !around.isCovered(placed.rulePhrases, phrases, start, end),
    );
}

export function strongestOf(rulings: readonly Ruling[]): number {
  let strength = -1;
  for (const ruling of rulings) strength = Math.max(strength, ruling.strength);
  return strength;
}
