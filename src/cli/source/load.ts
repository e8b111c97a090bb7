// Loads a matcher once, from whichever source the flags name.
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import { UsageError } from '../failures.js';
import { presetOf, type SourceFlags } from '../flags.js';
import { labelOf } from '../input.js';
import { readLists } from '../word-list/read.js';
import { sourceKind } from './kind.js';

export async function loadSource(flags: SourceFlags): Promise<Matcher> {
  const kind = sourceKind(flags);
  if (kind === 'words') return buildFromLists(flags.words as string[], flags);
  if (kind === 'snapshot')
    return (await import('./snapshot.js')).loadSnapshot(flags.snapshot as string, flags);
  return (await import('./live.js')).loadCurrentVersion(flags);
}

async function buildFromLists(paths: string[], flags: SourceFlags): Promise<Matcher> {
  const { entries, caseSensitive } = await readLists(paths, flags);
  const matcher = await createMatcher(entries, { caseSensitive, preset: presetOf(flags) });
  if (matcher.size === 0 && !flags.allowEmpty) {
    throw new UsageError(
      `no keywords in ${paths.map(labelOf).join(', ')}. To match nothing, pass --allow-empty`,
    );
  }
  return matcher;
}
