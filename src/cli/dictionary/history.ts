// `acor dictionary history`, and the two ways back: `rollback` and `undo`.
import { readHistoryPage } from '../../api/history/history.js';
import { isVersion } from '../../format/version.js';
import { UsageError } from '../failures.js';
import { printJson, report } from '../output.js';
import { retrying, write } from './commit.js';
import { toGoChange, toGoCommit, toGoPolicyChanges, toGoReceipt, toGoSummary } from './results.js';
import { type DictionaryFlags, withDictionary } from './session.js';

export function history(flags: DictionaryFlags): Promise<void> {
  const { before, limit = 0 } = flags;
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) => {
    const { commits, nextBefore } = await readHistoryPage(dictionary, { before, limit, signal });
    await printJson({ Commits: commits.map(toGoCommit), NextBefore: nextBefore });
  });
}

export function rollback(version: string, flags: DictionaryFlags): Promise<void> {
  requireVersionArgument(version);
  if (flags.dryRun) return printPreview('previewRollback', version, flags);
  const { expectedVersion, repair } = flags;
  return write(flags, { create: false }, async (dictionary, options) => {
    // A version that has lost data cannot be previewed.
    if (repair)
      return toGoReceipt(await dictionary.rollback(version, { ...options, expectedVersion, repair }));
    return retrying(flags, options, async () => {
      const preview = await dictionary.previewRollback(version, { signal: options.signal });
      const result = await dictionary.rollback(version, {
        ...options,
        expectedVersion: expectedVersion ?? preview.version,
      });
      return { ...toGoReceipt(result), Undone: preview.commits.map(toGoSummary) };
    });
  });
}

export function undo(version: string, flags: DictionaryFlags): Promise<void> {
  requireVersionArgument(version);
  if (flags.dryRun) return printPreview('previewUndo', version, flags);
  const { expectedVersion } = flags;
  return write(flags, { create: false }, async (dictionary, options) =>
    toGoReceipt(await dictionary.undo(version, { ...options, expectedVersion })),
  );
}

function printPreview(
  method: 'previewRollback' | 'previewUndo',
  version: string,
  flags: DictionaryFlags,
): Promise<void> {
  return withDictionary(flags, { readOnly: true }, async (dictionary, signal) => {
    const preview = await dictionary[method](version, { signal });
    for (const warning of preview.warnings) report(warning);
    await printJson({
      Version: preview.version,
      Added: preview.added,
      Removed: preview.removed,
      Changed: preview.changed,
      Changes: preview.changes.map(toGoChange),
      PolicyChanges: toGoPolicyChanges(preview.policy),
      Skipped: preview.skipped.length > 0 ? preview.skipped.map(toGoChange) : undefined,
      Undone: preview.commits.map(toGoSummary),
    });
  });
}

function requireVersionArgument(version: string): void {
  if (!isVersion(version)) throw new UsageError('give a version, as acor dictionary history prints it');
}
