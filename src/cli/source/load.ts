// Loads a matcher once, from whichever source the flags name.
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import { unusedRules } from '../../runtime/policy/unused-rules.js';
import { blameInput, UsageError } from '../failures.js';
import { presetOf, type SourceFlags } from '../flags.js';
import { labelOf } from '../input.js';
import { report, toJson } from '../output.js';
import { readLists, readPolicyFile } from '../word-list/read.js';
import { hasExtras, readExtras } from './extras.js';
import { requireEntries, sourceKind, WITHOUT_EDITS } from './kind.js';

/** With the patterns, detectors and policy that the flags lay over the source. */
export async function loadSource(flags: SourceFlags): Promise<Matcher> {
  const isFromLists = sourceKind(flags) === 'words';
  const matcher = await (isFromLists ? buildFromLists(flags) : loadStored(flags)).catch(blameInput);
  // A stored policy was checked when it was written.
  if (isFromLists || flags.policy !== undefined) warnOfUnusedRules(matcher);
  return matcher;
}

export function warnOfUnusedRules(matcher: Matcher): void {
  if (!matcher.policy) return;
  for (const name of unusedRules(matcher)) report(`the rule ${toJson(name)} fits no entry`);
}

async function buildFromLists(flags: SourceFlags): Promise<Matcher> {
  const { words } = flags;
  const { entries, caseSensitive, policy } = await readLists(words ?? [], flags);
  const options = { caseSensitive, policy, preset: presetOf(flags) };
  if (!words) return createMatcher(await readExtras(flags), options);
  const matcher = await createMatcher(entries, options);
  if (matcher.size === 0 && !flags.allowEmpty) {
    throw new UsageError(
      `no keywords in ${words.map(labelOf).join(', ')}. To match nothing, pass --allow-empty`,
    );
  }
  return hasExtras(flags) ? matcher.with({ add: await readExtras(flags) }) : matcher;
}

async function loadStored(flags: SourceFlags): Promise<Matcher> {
  const policy = await readPolicyFile(flags);
  const matcher = await (flags.snapshot === undefined
    ? (await import('./live.js')).loadCurrentVersion({ ...flags, ...WITHOUT_EDITS })
    : (await import('./snapshot.js')).loadSnapshot(flags.snapshot, flags));
  requireEntries(matcher, flags);
  if (policy === undefined && !hasExtras(flags)) return matcher;
  return matcher.with({ add: await readExtras(flags), policy });
}
