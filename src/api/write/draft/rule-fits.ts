// Finds the rules that fit no entry. Proving that of a rule means reading every entry, so the ledger remembers the
// answer for each rule: a bucket with an entry that fits, its *witness*, or that there is none. A write then looks
// beyond its own buckets only for a new `when`, or for a rule whose witness it has taken away.
import { type Details, decodeDetails, POLICY_KEY } from '../../../format/details.js';
import { isPlainObject } from '../../../format/fields.js';
import { fitsData, type PolicyRule } from '../../../format/policy.js';
import { fromUtf8 } from '../../../format/stored-json.js';
import type { StoredBucket } from '../../../format/v3/bucket.js';
import { decodeContent, detailsOf, policyBucket } from '../../../format/v3/content.js';
import { changedBuckets } from '../../../format/v3/generation.js';
import type { Ledger } from '../../../format/v3/ledger.js';
import type { Generation } from '../../../format/v3/manifest.js';
import { Pacer } from '../../../support/pacer.js';
import { groupBy } from '../../../support/tasks.js';
import { toPolicy } from '../../read/changes.js';
import { KEYWORD_WORK, readPolicyDetails, type StoredVersion } from '../../read/contents.js';
import { type Draft, isRewritten, keptBuckets, rewrittenBuckets } from './draft.js';

const NO_WITNESS = -1;
/** Entries mostly repeat a few values, so each is tried once. This bounds the memory where they do not. */
const MAX_REMEMBERED = 10_000;
const SEARCHED_UNITS_PER_WORK = 32;

type Leased = StoredVersion & { ledger: Ledger | undefined };

/** Serves one write. What it has read in vain, it does not read again after a lost race. */
export class RuleCheck {
  #last: { generation: Generation; unfitTests: Set<string> } | undefined;

  async run(
    leased: Leased,
    draft: Draft,
    signal: AbortSignal,
  ): Promise<Pick<Ledger, 'witnesses'> & { warnings: string[] }> {
    const before = await readPolicyDetails({ ...leased, generation: draft.kept }, signal);
    const [rewritten] = rewrittenBuckets(draft, [policyBucket()]);
    const rules =
      toPolicy(rewritten ? decodeContent(rewritten).details.get(POLICY_KEY) : before)?.rules ?? [];
    if (!rules.some(({ when }) => when)) return { warnings: [] };

    const known = knownWitnesses(leased, before);
    const witnesses = new Map<PolicyRule, number>();
    const open = new Set<PolicyRule>();
    for (const rule of rules.filter(({ when }) => when)) {
      const witness = known.get(testOf(rule)) ?? NO_WITNESS;
      if (witness === NO_WITNESS || isRewritten(draft, witness)) open.add(rule);
      else witnesses.set(rule, witness);
    }
    await findWitnesses(open, rewrittenBuckets(draft), witnesses, signal);
    for (const rule of open) if (known.get(testOf(rule)) === NO_WITNESS) open.delete(rule);
    if (open.size > 0) await this.#searchKept(leased, draft, [...open], witnesses, signal);
    return {
      witnesses: rules.map((rule) => witnesses.get(rule) ?? NO_WITNESS),
      warnings: rules
        .filter((rule) => rule.when && !witnesses.has(rule))
        .map(({ name }) => `The rule ${JSON.stringify(name)} fits no entry`),
    };
  }

  async #searchKept(
    leased: Leased,
    draft: Draft,
    rules: PolicyRule[],
    witnesses: Map<PolicyRule, number>,
    signal: AbortSignal,
  ): Promise<void> {
    const last = this.#last;
    const generation = await leased.storedDictionary.complete(draft.kept, signal, { like: last?.generation });
    for (const [wasUnfit, group] of groupBy(rules, (rule) => last?.unfitTests.has(testOf(rule)))) {
      const unread = new Set(changedBuckets(wasUnfit ? last?.generation : undefined, generation));
      const kept = keptBuckets(leased, { ...draft, kept: generation }, signal, (_, bucket) =>
        unread.has(bucket),
      );
      await findWitnesses(new Set(group), kept, witnesses, signal);
    }
    this.#last = {
      generation,
      unfitTests: new Set(rules.filter((rule) => !witnesses.has(rule)).map(testOf)),
    };
  }
}

function testOf({ when }: PolicyRule): string {
  return JSON.stringify(when ?? null);
}

/** By test. Go may have removed any witness since the ledger was written, but it adds only entries without data. */
function knownWitnesses({ generation, ledger }: Leased, policy: Details | undefined): Map<string, number> {
  const known = new Map<string, number>();
  for (const [i, rule] of toPolicy(policy)?.rules?.entries() ?? []) {
    const witness = ledger?.witnesses?.[i];
    const holds =
      ledger?.version === generation.version || (witness === NO_WITNESS && !fitsData(rule, undefined));
    if (witness !== undefined && holds) known.set(testOf(rule), witness);
  }
  return known;
}

/** Moves rules from `open` to `witnesses`, and stops reading when none is left. */
async function findWitnesses(
  open: Set<PolicyRule>,
  buckets: Iterable<StoredBucket> | AsyncIterable<StoredBucket>,
  witnesses: Map<PolicyRule, number>,
  signal: AbortSignal,
): Promise<void> {
  if (open.size === 0) return;
  const pacer = new Pacer({ signal, background: true });
  const fields = new Set(
    [...open].flatMap(({ when = {} }) => Object.keys(when).map((name) => name.toLowerCase())),
  );
  const [isNewDetails, isNewData] = [novelty(), novelty()];
  for await (const stored of buckets) {
    const text = stored.details ? fromUtf8(stored.details, 'a text of details') : '';
    await pacer.spend((text.length * open.size) / SEARCHED_UNITS_PER_WORK);
    if (![...open].some((rule) => mayFit(rule, text))) continue;
    const content = decodeContent(stored);
    for (const key of content.keys) {
      const details = detailsOf(content, key);
      let tries = 1;
      for (const { data } of isNewDetails(details) ? decodeDetails(key, details) : []) {
        const tested = isPlainObject(data)
          ? Object.entries(data).filter(([name]) => fields.has(name.toLowerCase()))
          : [];
        if (!isNewData(JSON.stringify(tested))) continue;
        tries += open.size;
        for (const rule of open)
          if (fitsData(rule, data) && open.delete(rule)) witnesses.set(rule, stored.bucket);
      }
      if (open.size === 0) return;
      const pause = pacer.spend(KEYWORD_WORK * tries);
      if (pause) await pause;
    }
  }
}

/** A test that names values fits only data that spells one of them. That rules out most buckets without parsing. */
function mayFit({ when = {} }: PolicyRule, detailsText: string): boolean {
  const isSpelled = (value: unknown): boolean =>
    detailsText.includes(JSON.stringify(String(value)).slice(1, -1));
  return Object.values(when).every((test) => isPlainObject(test) || [test].flat().some(isSpelled));
}

function novelty(): (text: string) => boolean {
  const seen = new Set<string>();
  return (text) => {
    if (seen.has(text)) return false;
    if (seen.size < MAX_REMEMBERED) seen.add(text);
    return true;
  };
}
