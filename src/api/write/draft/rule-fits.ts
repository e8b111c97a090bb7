// Finds the rules that fit no entry. Proving that of a rule means reading every entry, so the ledger remembers the
// answer for each rule: a bucket with an entry that fits, its *witness*, or that there is none. A write then looks
// beyond its own buckets only for a new `when`, or for a rule whose witness it has taken away.
import { type Details, decodeDetails, POLICY_KEY } from '../../../format/details.js';
import { isPlainObject } from '../../../format/fields.js';
import { fitsData, type PolicyRule } from '../../../format/policy.js';
import type { StoredBucket } from '../../../format/v3/bucket.js';
import { decodeContent, detailsOf, policyBucket } from '../../../format/v3/content.js';
import type { Ledger } from '../../../format/v3/ledger.js';
import { Pacer } from '../../../support/pacer.js';
import { toPolicy } from '../../read/changes.js';
import { KEYWORD_WORK, readPolicyDetails, type StoredVersion } from '../../read/contents.js';
import { type Draft, isRewritten, keptBuckets, rewrittenBuckets } from './draft.js';

const NO_WITNESS = -1;
/** Entries mostly repeat a few values, so each is tried once. This bounds the memory where they do not. */
const MAX_REMEMBERED = 10_000;

type Leased = StoredVersion & { ledger: Ledger | undefined };

export async function checkRules(
  leased: Leased,
  draft: Draft,
  signal: AbortSignal,
): Promise<Pick<Ledger, 'witnesses'> & { warnings: string[] }> {
  const before = await readPolicyDetails({ ...leased, generation: draft.kept }, signal);
  const [rewritten] = rewrittenBuckets(draft, [policyBucket()]);
  const rules = toPolicy(rewritten ? decodeContent(rewritten).details.get(POLICY_KEY) : before)?.rules ?? [];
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
  await findWitnesses(open, keptBuckets(leased, draft, signal), witnesses, signal);
  return {
    witnesses: rules.map((rule) => witnesses.get(rule) ?? NO_WITNESS),
    warnings: rules
      .filter((rule) => rule.when && !witnesses.has(rule))
      .map(({ name }) => `The rule ${JSON.stringify(name)} fits no entry`),
  };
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

function novelty(): (text: string) => boolean {
  const seen = new Set<string>();
  return (text) => {
    if (seen.has(text)) return false;
    if (seen.size < MAX_REMEMBERED) seen.add(text);
    return true;
  };
}
