import { decodeDetails } from '../../format/details.js';
import { fitsData } from '../../format/policy.js';
import { PLAN } from '../plan/plan.js';
import type { Searcher } from '../searcher.js';

/** The names of the policy's rules whose `when` fits no entry of the list. Such a rule is mostly mistyped. */
export function unusedRules(searcher: Searcher): string[] {
  return searcher[PLAN](true).layers.flatMap(({ version, policy }) => {
    let unused = policy?.policy.rules?.filter((rule) => rule.when) ?? [];
    const seen = new Set<string>();
    for (const [key, details] of version.records()) {
      if (unused.length === 0) break;
      if (seen.has(details)) continue;
      if (seen.size < 1 << 16) seen.add(details);
      for (const { data } of decodeDetails(key, details))
        unused = unused.filter((rule) => !fitsData(rule, data));
    }
    return unused.map(({ name }) => name);
  });
}
