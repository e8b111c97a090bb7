// The `acor dictionary` commands that write.

import type { Dictionary } from '../../api/dictionary.js';
import type { WriteOptions } from '../../api/write/types.js';
import { normalizeKeyword } from '../../format/keyword.js';
import { isVersion } from '../../format/version.js';
import { hasCode, UsageError } from '../failures.js';
import { readEntries, readReplacementList } from '../operands.js';
import { printJson, report } from '../output.js';
import { withProgressBar } from '../progress.js';
import { type DictionaryFlags, toGoReceipt, withDictionary } from './dictionary-session.js';

const LATEST_ATTEMPTS = 10;

export function create(flags: DictionaryFlags): Promise<void> {
  return withDictionary(flags, { create: true }, async (dictionary, signal) => {
    const version = await dictionary.readVersion({ signal });
    await warnOfKeptShards(dictionary, flags, signal);
    await printJson({ Version: version });
  });
}

/** Adding and removing need no expected version: a change to named keywords cannot undo a change to others. */
export async function change(kind: 'add' | 'remove', args: string[], flags: DictionaryFlags): Promise<void> {
  const { entries, caseSensitive } = await readEntries(args, flags);
  for (const [index, keyword] of args.entries()) requireKeyword(keyword, index);
  const { expectedVersion } = flags;
  await write({ ...flags, caseSensitive }, { create: kind === 'add' }, async (dictionary, options) =>
    toGoReceipt(await dictionary.update({ [kind]: entries }, { ...options, expectedVersion })),
  );
}

export async function replace(flags: DictionaryFlags): Promise<void> {
  requireVersionChoice(flags);
  const { entries, caseSensitive } = await readReplacementList(flags);
  if (entries.length === 0 && !flags.allowEmpty) {
    throw new UsageError('the list has no keywords. To empty the dictionary, pass --allow-empty');
  }
  await write({ ...flags, caseSensitive }, { create: true }, async (dictionary, options) =>
    toGoReceipt(
      await atVersion(dictionary, flags, options, (version) =>
        dictionary.replace(version, entries, { ...options, repair: flags.repair }),
      ),
    ),
  );
}

export function rollback(version: string, flags: DictionaryFlags): Promise<void> {
  if (!isVersion(version)) throw new UsageError('give a version, as acor dictionary history prints it');
  const { expectedVersion, repair } = flags;
  return write(flags, { create: false }, async (dictionary, options) =>
    toGoReceipt(await dictionary.rollback(version, { ...options, expectedVersion, repair })),
  );
}

export function reshard(flags: DictionaryFlags): Promise<void> {
  requireVersionChoice(flags);
  const count = flags.shards as number;
  return write({ ...flags, shards: undefined }, { create: false }, async (dictionary, options) =>
    toGoReceipt(
      await atVersion(dictionary, flags, options, (version) => dictionary.reshard(version, count, options)),
    ),
  );
}

export function copyV2(flags: DictionaryFlags): Promise<void> {
  requireVersionChoice(flags);
  const copy = async (dictionary: Dictionary, options: WriteOptions) => {
    const result = await atVersion(dictionary, flags, options, (version) =>
      dictionary.copyV2(flags.source as string, version, { ...options, allowEmpty: flags.allowEmpty }),
    ).catch((error) => {
      if (!(error instanceof RangeError)) throw error;
      throw new Error(error.message.replace('allowEmpty', '--allow-empty'), { cause: error });
    });
    const { sourceVersion, count, checksum } = result;
    return {
      SourceVersion: sourceVersion,
      Count: count,
      Checksum: checksum,
      Write: toGoReceipt(result.write),
    };
  };
  return write(flags, { create: true, partial: (receipt) => ({ Write: receipt }) }, copy);
}

/** On a missing dictionary, Go's command creates it and succeeds. This one succeeds too, but creates nothing. */
export async function prune(flags: DictionaryFlags): Promise<void> {
  try {
    await write(flags, { create: false }, async (dictionary, { signal, onProgress }) => {
      const { retain: retainMs, keepVersions } = flags;
      const { generations, chunks } = await dictionary.prune({ signal, onProgress, retainMs, keepVersions });
      return { Generations: generations, Chunks: chunks };
    });
  } catch (error) {
    if (!hasCode(error, 'NOT_FOUND')) throw error;
    report(error.message);
    await printJson({ Generations: 0, Chunks: 0 });
  }
}

/** Prints the result; or, when the commit's outcome is unknown, the id that will settle it. */
function write(
  flags: DictionaryFlags,
  { create, partial = (receipt) => receipt }: { create: boolean; partial?: (receipt: object) => object },
  work: (dictionary: Dictionary, options: WriteOptions) => Promise<object>,
): Promise<void> {
  const { author, message } = flags;
  // A write with an expected version cannot be meant for a dictionary that does not exist yet.
  const access = { create: create && flags.expectedVersion === undefined };
  return withDictionary(flags, access, async (dictionary, signal) => {
    await warnOfKeptShards(dictionary, flags, signal);
    try {
      await printJson(
        await withProgressBar((onProgress) => work(dictionary, { signal, onProgress, author, message })),
      );
    } catch (error) {
      if (hasCode(error, 'COMMIT_UNKNOWN')) {
        const operationId = error.operationId as string;
        await printJson(
          partial(toGoReceipt({ previousVersion: '', version: '', operationId, added: 0, removed: 0 })),
        );
        error.message += `\nTo learn the outcome, run: acor dictionary resolve ${operationId}`;
      }
      throw error;
    }
  });
}

/** With `--latest`, a write that loses a race is tried again on the newer version. */
async function atVersion<T>(
  dictionary: Dictionary,
  { expectedVersion }: DictionaryFlags,
  { signal }: WriteOptions,
  commit: (version: string) => Promise<T>,
): Promise<T> {
  if (expectedVersion !== undefined) return commit(expectedVersion);
  for (let attempt = 1; ; attempt++) {
    try {
      return await commit(await dictionary.readVersion({ signal }));
    } catch (error) {
      if (!hasCode(error, 'CONFLICT') || attempt === LATEST_ATTEMPTS) throw error;
    }
  }
}

function requireVersionChoice({ expectedVersion, latest }: DictionaryFlags): void {
  if (!expectedVersion && !latest) {
    throw new UsageError('give --expected-version, or --latest to write over whatever version is current');
  }
}

function requireKeyword(keyword: string, index: number): void {
  try {
    normalizeKeyword(keyword);
  } catch (error) {
    throw new UsageError(`argument ${index + 1}: ${(error as Error).message}`);
  }
}

async function warnOfKeptShards(dictionary: Dictionary, { shards }: DictionaryFlags, signal: AbortSignal) {
  if (shards === undefined) return;
  const snapshot = await dictionary.snapshot({ signal });
  const { shardCount } = snapshot;
  await snapshot.close();
  if (shards !== shardCount) {
    report(
      `the dictionary keeps its shard count of ${shardCount}. To change it, run acor dictionary reshard`,
    );
  }
}
