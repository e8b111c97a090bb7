// The entries that flags give: `-e` and `--detect`.
import type { PatternEntry } from '../../format/entry.js';
import type { ExtraFlags } from '../flags.js';
import { report, toJson } from '../output.js';

/** As JavaScript writes a pattern. It is not read so, since `/api/ids` may as well be a path. */
const LITERAL = /^\/.+\/[gimsu]+$/s;

export function hasExtras({ pattern, detect }: ExtraFlags): boolean {
  return pattern !== undefined || detect !== undefined;
}

export async function readExtras({ pattern: sources = [], detect }: ExtraFlags): Promise<PatternEntry[]> {
  const slashed = sources.find((source) => LITERAL.test(source));
  if (slashed) report(`-e ${toJson(slashed)} matches only with its slashes. Write flags as (?i) or (?s)`);
  const patterns = sources.map((pattern) => ({ pattern }));
  if (!detect) return patterns;
  const { personalData, secrets } = await import('../../detectors.js');
  const sets = { 'personal-data': personalData, secrets };
  return [...patterns, ...detect.flatMap((name) => sets[name])];
}
