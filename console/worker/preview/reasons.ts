// Why an entry matched, or did not. A search does not say, so the entry is searched for again by itself, with one fold
// or one rule at a time. A reason is given only if that experiment shows it.
import { createMatcher, moderationFolds, type Policy, type PolicyRule, spellingFolds } from 'acor-wasm';
import { bare, conditionsOf, type Entry, nameOf, textOf } from '../../shared/entries.js';
import type { Cause, Context, Finding } from '../../shared/model.js';
import { expandFolds, type FoldGroups } from '../../shared/policy.js';
import { phrasesOf } from '../../shared/words.js';
import type { Contents } from '../list/contents.js';

const [spelling, moderation] = [spellingFolds, moderationFolds].map((folds) => folds.map(({ name }) => name));
/** Despite its name, this group has only the first seven folds that the library had. */
const all = ['compatibility', 'accents', 'invisibles', 'look-alikes', 'leet', 'separators', 'repeats'];
export const FOLD_GROUPS: FoldGroups = { spelling, moderation, all };

type Span = { start: number; end: number };

/** The item that first makes a match go, of items that together do. */
async function culpritIn<Item>(
  items: readonly Item[],
  isGoneWith: (some: Item[]) => Promise<boolean>,
): Promise<Item> {
  let [harmless, enough] = [0, items.length];
  while (enough - harmless > 1) {
    const middle = (harmless + enough) >> 1;
    if (await isGoneWith(items.slice(0, middle))) enough = middle;
    else harmless = middle;
  }
  return items[enough - 1];
}

export class Experiment {
  readonly #caseSensitive: boolean;
  readonly #policy: Policy;
  readonly #text: string;
  readonly #entry: Entry;
  readonly #span: Span;

  constructor({ caseSensitive, policy = {} }: Contents, text: string, finding: Finding) {
    this.#caseSensitive = caseSensitive;
    this.#policy = policy;
    this.#text = text;
    this.#entry = finding.entry;
    this.#span = { start: finding.start, end: finding.start + finding.text.length };
  }

  /** A smallest set of the policy's folds under which the entry matches here. */
  async foldsBehind(): Promise<string[]> {
    const { wholeWord, check } = this.#entry;
    const suffice = async (folds: string[]): Promise<boolean> =>
      (
        await this.#alone(
          { ...bare(this.#entry), wholeWord, check },
          { folds, wholeWord: this.#policy.wholeWord },
        )
      )
        .findMatches(this.#text)
        .some(({ start, end }) => start === this.#span.start && end === this.#span.end);
    let needed = expandFolds(this.#policy.folds, FOLD_GROUPS);
    if (needed.length === 0 || (await suffice([]))) return [];
    for (const fold of needed) if (await suffice([fold])) return [fold];
    for (const fold of needed.toReversed()) {
      const others = needed.filter((one) => one !== fold);
      if (await suffice(others)) needed = others;
    }
    return needed;
  }

  /** Gives the entry its rules back one by one, until the match is gone. */
  async causeOfMiss(): Promise<Cause> {
    const entry = this.#entry;
    let sofar: Entry = entry.pattern === undefined ? { keyword: nameOf(entry) } : bare(entry);
    const isGone = async (rules: Entry, policy?: Policy): Promise<boolean> => {
      const matcher = await this.#alone({ ...sofar, ...rules }, { folds: this.#policy.folds, ...policy });
      return !matcher.findMatches(this.#text).some((match) => this.#overlaps(match));
    };
    const { caseSensitive, folds, check, minEntropy, except = [] } = entry;
    const wholeWord = entry.wholeWord ?? (entry.pattern === undefined ? this.#policy.wholeWord : undefined);
    const steps = {
      case: { caseSensitive },
      spelling: { folds },
      boundary: { wholeWord },
      checksum: { check },
      entropy: { minEntropy },
    };
    for (const [kind, rules] of Object.entries(steps) as [keyof typeof steps, Entry][]) {
      if (Object.values(rules)[0] === undefined) continue;
      if (await isGone(rules)) return { kind };
      sofar = { ...sofar, ...rules };
    }

    const { allow = [] } = this.#policy;
    if (await isGone({ except })) {
      return { kind: 'exception', phrase: await culpritIn(except, (except) => isGone({ except })) };
    }
    if (await isGone({}, { allow })) {
      return { kind: 'allowed', phrase: await culpritIn(allow, (allow) => isGone({}, { allow })) };
    }
    // The policy's boundary applies to the phrases of a condition too.
    const boundary = { wholeWord: this.#policy.wholeWord };
    for (const near of conditionsOf(entry.near)) {
      if (await isGone({ near }, boundary))
        return { kind: 'near', phrases: phrasesOf(near), within: near.within };
    }
    for (const { any, within } of conditionsOf(entry.unless)) {
      const isGoneWith = (some: typeof any) => isGone({ unless: { any: some, within } }, boundary);
      if (!(await isGoneWith(any))) continue;
      return { kind: 'unless', phrases: phrasesOf({ any: [await culpritIn(any, isGoneWith)] }), within };
    }
    return { kind: 'combination' };
  }

  /** For a match about which `check` did nothing: why each rule that is for its entry did not apply. */
  async causeOfInaction(context: Context): Promise<Cause> {
    const { rules = [] } = this.#policy;
    const applying = async (adapt: (rule: PolicyRule) => PolicyRule): Promise<string[]> => {
      const matcher = await this.#alone(this.#entry, { ...this.#policy, rules: rules.map(adapt) });
      const { matches } = matcher.check(this.#text, { context });
      return matches.filter((match) => this.#overlaps(match)).flatMap((match) => match.rules);
    };
    const fitting = await applying(({ name, when, action }) => ({ name, when, action }));
    const inContext = await applying(({ name, when, context, action }) => ({ name, when, context, action }));
    const inTime = await applying(({ name, when, until, action }) => ({ name, when, until, action }));
    const idleOf = ({ name, enabled }: PolicyRule) =>
      enabled === false
        ? 'disabled'
        : !inTime.includes(name)
          ? 'ended'
          : inContext.includes(name)
            ? 'allowed'
            : 'context';
    const idle = rules.filter(({ name }) => fitting.includes(name));
    if (idle.length === 0) return { kind: 'combination' };
    return { kind: 'rules', rules: idle.map((rule) => ({ name: rule.name, idle: idleOf(rule) })) };
  }

  #alone(entry: Entry, policy: Policy) {
    // The library refuses a pattern's fields on a keyword, even if they are undefined.
    return createMatcher([JSON.parse(textOf(entry))], { caseSensitive: this.#caseSensitive, policy });
  }

  #overlaps({ start, end }: Span): boolean {
    return start < this.#span.end && this.#span.start < end;
  }
}
