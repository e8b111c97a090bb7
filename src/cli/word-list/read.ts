// Reads the lists that a command names, and reports their warnings.
import type { Entry } from '../../format/entry.js';
import { quote } from '../../lists/problems.js';
import { openList } from '../../lists/read.js';
import { UsageError } from '../failures.js';
import { labelOf, readWhole } from '../input.js';
import { report } from '../output.js';
import type { WordListFlags } from './flags.js';
import { asUsageError, describeWithFlags, flagSpelling } from './messages.js';

export interface WordList<Entries = (string | Entry)[]> {
  entries: Entries;
  /** The flag, or else the policy that an export states. */
  caseSensitive: boolean | undefined;
}

export interface AllowedListFlags extends WordListFlags {
  allowFormat?: WordListFlags['format'];
  allowColumn?: string;
}

/** The entries as they are written, each of them valid, for one pass. `-` is standard input. */
export async function readLists(
  paths: string[],
  flags: WordListFlags,
  spelling = flagSpelling(),
): Promise<WordList<Iterable<string | Entry>>> {
  const { format, column, header, delimiter, encoding, comments, entries, rename, wildcards } = flags;
  const options = { format, column, header, delimiter, encoding, comments, entries, rename, wildcards };
  let { caseSensitive } = flags;
  const lists: Iterable<string | Entry>[] = [];
  for (const path of paths) {
    const name = labelOf(path);
    if (/\.acor$/i.test(path)) throw new UsageError(`${name} is a snapshot file. Give it to --snapshot`);
    const list = await openList(await readWhole(path), { ...options, name, caseSensitive }).catch((error) => {
      throw asUsageError(name, error, spelling);
    });
    for (const warning of list.warnings) report(describeWithFlags(name, warning, spelling));
    caseSensitive = list.caseSensitive;
    lists.push(list.entries);
  }
  return { entries: lists.length === 1 ? lists[0] : chain(lists), caseSensitive };
}

/** For a command that has no place for rules or data. */
export async function readWordLists(paths: string[], flags: WordListFlags): Promise<string[]> {
  return keywordsAlone((await readLists(paths, flags)).entries);
}

function keywordsAlone(entries: Iterable<string | Entry>): string[] {
  return Array.from(entries, (entry) => {
    if (typeof entry === 'string') return entry;
    if (Object.keys(entry).length === 1) return entry.keyword;
    throw new UsageError(
      `only keywords can be used here, and ${quote(entry.keyword)} has rules or data. ` +
        'To read keywords alone, pass --no-entries',
    );
  });
}

/** The phrases of `--allow`, whose files have a format and a column of their own. */
export async function readAllowedPhrases(paths: string[], flags: AllowedListFlags): Promise<string[]> {
  const { allowFormat: format, allowColumn: column, header, delimiter, encoding, comments } = flags;
  const table = format === undefined && column === undefined ? {} : { format, column, header, delimiter };
  const { entries } = await readLists(
    paths,
    { ...table, encoding, comments, entries: false, wildcards: false },
    flagSpelling({ format: 'allow-format', column: 'allow-column' }),
  );
  return Array.from(entries as Iterable<string>);
}

function* chain<Item>(lists: Iterable<Item>[]): Generator<Item> {
  for (const list of lists) yield* list;
}
