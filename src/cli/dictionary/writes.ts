// The `acor dictionary` commands that write.

import type { Snapshot } from '../../api/read/listing.js';
import { readV2Keywords } from '../../api/upkeep/copy-v2.js';
import { normalizeKeyword } from '../../format/keyword.js';
import { hasCode, UsageError } from '../failures.js';
import { readEntries, readReplacementList } from '../operands.js';
import { printJson, report } from '../output.js';
import { readPolicyFile, type WordList } from '../word-list/read.js';
import { keepStoredDetails } from '../word-list/stored.js';
import { onCurrent, type Write, warnOfKeptShards, write } from './commit.js';
import { toGoReceipt } from './results.js';
import { type DictionaryFlags, readStored, withDictionary } from './session.js';
import { refuseShrink, refuseShrinkUnread } from './shrink.js';

const PATTERN_MARK = /[\\[(|+*?^$]/;

export function create(flags: DictionaryFlags): Promise<void> {
  return withDictionary(flags, { create: true }, async (dictionary, signal) => {
    const version = await dictionary.readVersion({ signal });
    await warnOfKeptShards(dictionary, flags, signal);
    await printJson({ Version: version });
  });
}

/** Adding and removing need no expected version: a change to named keywords cannot undo a change to others. */
export async function add(args: string[], flags: DictionaryFlags): Promise<void> {
  const list = await readOperands(args, flags);
  const { entries, caseSensitive, policy, parts = [] } = list;
  const bringsPolicy = policy !== undefined && flags.policy === undefined;
  const dependsOnStored =
    bringsPolicy || unreadColumns(list, flags).length > 0 || parts.some(({ fields }) => fields.length > 0);
  await write({ ...flags, caseSensitive }, { create: true }, async (dictionary, options) => {
    const commit = (add: typeof entries, expectedVersion: string | undefined) =>
      dictionary.update({ add, policy }, { ...options, expectedVersion });
    if (!dependsOnStored) return toGoReceipt(await commit(entries, flags.expectedVersion));
    const receipt = await onCurrent(dictionary, flags, options, async (current, version) => {
      if (bringsPolicy) refuseOtherPolicy(list, current);
      refuseUnreadColumn(list, current, flags);
      const stored = () => readStored(current, options.signal);
      return commit(await keepStoredDetails(list, stored, { replaces: false }), version);
    });
    return toGoReceipt(receipt);
  });
}

/** Adding a file's entries must not cost the dictionary its own rules. */
function refuseOtherPolicy(list: WordList, { policy }: Snapshot): void {
  if (policy === undefined || JSON.stringify(policy) === JSON.stringify(list.policy)) return;
  throw new UsageError(
    'the list has a policy, and the dictionary has another. Give the one to keep with --policy FILE; ' +
      "acor dictionary policy prints the dictionary's",
  );
}

/** The headings of each table whose data was left out without `--no-entries`. */
function unreadColumns({ parts = [] }: WordList, { entries }: DictionaryFlags): string[] {
  if (entries !== undefined) return [];
  return parts.flatMap(({ columns, fields }) =>
    columns.length < 2 || fields.some((field) => field.startsWith('data')) ? [] : columns,
  );
}

/** Without the data that a rule tests, an entry would get another action. */
function refuseUnreadColumn(list: WordList, { policy }: Snapshot, flags: DictionaryFlags): void {
  const tested = (policy?.rules ?? []).flatMap(({ when = {} }) =>
    Object.keys(when).map((field) => field.toLowerCase()),
  );
  const column = unreadColumns(list, flags).find((name) => tested.includes(name.toLowerCase()));
  if (column === undefined) return;
  throw new UsageError(
    `the dictionary's policy tests ${JSON.stringify(column)}. To read that column, pass --entries; to leave it out, --no-entries`,
  );
}

export async function remove(args: string[], flags: DictionaryFlags): Promise<void> {
  if (flags.policy !== undefined)
    throw new UsageError('remove takes no --policy. To clear it, run acor dictionary policy --clear');
  const { entries, caseSensitive } = await readOperands(args, flags);
  const { expectedVersion } = flags;
  await write({ ...flags, caseSensitive }, { create: false }, async (dictionary, options) => {
    const result = await dictionary.update({ remove: entries }, { ...options, expectedVersion });
    if (
      result.removed === 0 ||
      (result.removed < entries.length && args.some((arg) => PATTERN_MARK.test(arg)))
    )
      report(
        `${result.removed === 0 ? 'nothing was' : 'not all were'} removed. A pattern is named with -e, ` +
          'and with the flags that acor dictionary export shows',
      );
    return toGoReceipt(result);
  });
}

export async function setPolicy(file: string | undefined, flags: DictionaryFlags): Promise<void> {
  if (file !== undefined && (flags.clear || flags.at !== undefined))
    throw new UsageError(`give only one of a file and ${flags.clear ? '--clear' : '--at'}`);
  const policy = (await readPolicyFile({ policy: file })) ?? null;
  const { expectedVersion } = flags;
  await write(flags, { create: false }, async (dictionary, options) =>
    toGoReceipt(await dictionary.update({ policy }, { ...options, expectedVersion })),
  );
}

export async function replace(flags: DictionaryFlags): Promise<void> {
  requireVersionChoice(flags);
  const list = await readReplacementList(flags);
  const { caseSensitive, policy } = list;
  if (list.entries.length === 0 && !flags.allowEmpty) {
    throw new UsageError('the list has no keywords. To empty the dictionary, pass --allow-empty');
  }
  await write({ ...flags, caseSensitive }, { create: true }, async (dictionary, options) => {
    if (flags.repair) {
      await refuseShrinkUnread(dictionary, list.entries.length, flags, options);
      const { expectedVersion } = flags;
      const changes = { replace: list.entries, policy };
      return toGoReceipt(await dictionary.update(changes, { ...options, expectedVersion, repair: true }));
    }
    const receipt = await onCurrent(dictionary, flags, options, async (current, version) => {
      refuseUnreadColumn(list, current, flags);
      const stored = () => readStored(current, options.signal);
      const entries = await keepStoredDetails(list, stored, { replaces: true });
      await refuseShrink(current, entries, flags, options);
      return dictionary.replace(version, entries, { ...options, policy });
    });
    return toGoReceipt(receipt);
  });
}

export function reshard(flags: DictionaryFlags): Promise<void> {
  requireVersionChoice(flags);
  const count = flags.shards as number;
  return write({ ...flags, shards: undefined }, { create: false }, async (dictionary, options) =>
    toGoReceipt(
      await onCurrent(dictionary, flags, options, (_, version) =>
        dictionary.reshard(version, count, options),
      ),
    ),
  );
}

export function copyV2(flags: DictionaryFlags): Promise<void> {
  requireVersionChoice(flags);
  const source = flags.source as string;
  const copy: Write = async (dictionary, options, store) => {
    const result = await onCurrent(dictionary, flags, options, async (current, version) => {
      const { keywords } = await readV2Keywords(store.writer(dictionary.name), source, options.signal);
      if (keywords.length > 0 || flags.allowEmpty) await refuseShrink(current, keywords, flags, options);
      return dictionary.copyV2(source, version, { ...options, allowEmpty: flags.allowEmpty });
    }).catch((error) => {
      if (!(error instanceof RangeError)) throw error;
      throw new Error(error.message.replace('allowEmpty', '--allow-empty'), { cause: error });
    });
    const { sourceVersion, count, checksum } = result;
    const { warnings, ...receipt } = toGoReceipt(result.write);
    return {
      SourceVersion: sourceVersion,
      Count: count,
      Checksum: checksum,
      Write: receipt,
      warnings,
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

function requireVersionChoice({ expectedVersion, latest }: DictionaryFlags): void {
  if (!expectedVersion && !latest) {
    throw new UsageError('give --expected-version, or --latest to write over whatever version is current');
  }
}

async function readOperands(args: string[], flags: DictionaryFlags): Promise<WordList> {
  const list = await readEntries(args, flags);
  for (const [index, keyword] of args.entries()) {
    try {
      normalizeKeyword(keyword);
    } catch (error) {
      throw new UsageError(`argument ${index + 1}: ${(error as Error).message}`);
    }
  }
  return list;
}
