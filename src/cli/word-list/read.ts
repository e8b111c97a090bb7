// Reads the lists that a command names, and reports their warnings.
import type { Entry } from '../../format/entry.js';
import type { Policy } from '../../format/policy.js';
import { ALL_FIELDS } from '../../lists/entries/columns.js';
import { readPolicy } from '../../lists/policy.js';
import { quote } from '../../lists/problems.js';
import { type List, openList } from '../../lists/read.js';
import { hasDetails } from '../../lists/write.js';
import { UsageError } from '../failures.js';
import { labelOf, readWhole, STANDARD_INPUT } from '../input.js';
import { report } from '../output.js';
import type { WordListFlags } from './flags.js';
import { asUsageError, describeWithFlags, flagSpelling } from './messages.js';

export interface WordList<Entries = (string | Entry)[]> {
  entries: Entries;
  /** The flag, or else the policy that an export states. */
  caseSensitive: boolean | undefined;
  /** That of `--policy`, where null clears one, or else the lists' own. */
  policy?: Policy | null;
  /** The files that the entries came from, for `keepStoredDetails`. */
  parts?: ListPart[];
}

export interface ListPart extends Pick<List, 'fields' | 'format' | 'columns'> {
  entries: Iterable<string | Entry>;
  /** It is a table of entries, or was read as one, so it can stand for all that a dictionary holds. */
  isWhole: boolean;
}

const TABLE_FORMATS = ['csv', 'tsv', 'xlsx', 'json', 'yaml'];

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
  const { format, column, sheet, header, delimiter, encoding, comments, rename, wildcards, gather } = flags;
  // A policy's rules test the entries' data, and gathering is of data too.
  const entries = flags.entries ?? (flags.policy !== undefined || gather ? true : undefined);
  const options = {
    format,
    column,
    sheet,
    header,
    delimiter,
    encoding,
    comments,
    entries,
    rename,
    wildcards,
    gather,
  };
  if (flags.policy === STANDARD_INPUT && paths.includes(STANDARD_INPUT))
    throw new UsageError('standard input can be the list or the policy, but not both');
  let { caseSensitive } = flags;
  let policy = await readPolicyFile(flags);
  const parts: ListPart[] = [];
  for (const path of paths) {
    const name = labelOf(path);
    if (/\.acor$/i.test(path)) throw new UsageError(`${name} is a snapshot file. Give it to --snapshot`);
    const list = await openList(await readWhole(path), { ...options, name, caseSensitive }).catch((error) => {
      throw asUsageError(name, error, spelling);
    });
    for (const warning of list.warnings) report(describeWithFlags(name, warning, spelling));
    caseSensitive = list.caseSensitive;
    if (list.policy && policy !== undefined && JSON.stringify(policy) !== JSON.stringify(list.policy)) {
      if (flags.policy === undefined)
        throw new UsageError(
          `${name} has a policy, and an earlier list has another. Choose one with --policy FILE`,
        );
      report(`${name}: --policy takes the place of the list's own policy`);
    }
    if (policy === undefined) policy = list.policy;
    const isTable = TABLE_FORMATS.includes(list.format) && list.columns.length > 1;
    parts.push({
      ...list,
      isWhole: flags.entries === true || isTable || list.fields.length === ALL_FIELDS.length,
    });
  }
  const lists = parts.map((part) => part.entries);
  return { entries: lists.length === 1 ? lists[0] : chain(lists), caseSensitive, policy, parts };
}

/** Undefined without `--policy`, and null if its file says to clear the policy. */
export async function readPolicyFile({ policy: path }: WordListFlags): Promise<Policy | null | undefined> {
  if (path === undefined) return undefined;
  const name = labelOf(path);
  return readPolicy(await readWhole(path), { name }).catch((error) => {
    throw asUsageError(name, error);
  });
}

/** For a command that has no place for rules, data or a policy. */
export async function readWordLists(paths: string[], flags: WordListFlags): Promise<string[]> {
  if (flags.policy !== undefined) throw new UsageError('only keywords can be used here, so --policy cannot');
  const { parts = [] } = await readLists(paths, flags);
  // The rule `domain` is ours, and not something that a blocklist says.
  return parts.flatMap(({ entries, format }) => keywordsAlone(entries, format === 'hosts' && !flags.entries));
}

function keywordsAlone(entries: Iterable<string | Entry>, dropsRules: boolean): string[] {
  return Array.from(entries, (entry) => {
    if (typeof entry === 'string') return entry;
    if (dropsRules || !hasDetails(entry)) return entry.keyword;
    throw new UsageError(
      `only keywords can be used here, and ${quote(entry.keyword)} has rules or data. ` +
        'To read keywords alone, pass --no-entries',
    );
  });
}

/** The phrases of `--allow`, whose files have a format and a column of their own. */
export async function readAllowedPhrases(
  paths: string[],
  flags: AllowedListFlags,
): Promise<(string | Entry)[]> {
  const { allowFormat: format, allowColumn: column, header, delimiter, encoding, comments } = flags;
  const table = format === undefined && column === undefined ? {} : { format, column, header, delimiter };
  const { entries } = await readLists(
    paths,
    { ...table, encoding, comments, entries: false, wildcards: false },
    flagSpelling({ format: 'allow-format', column: 'allow-column' }),
  );
  return Array.from(entries);
}

function* chain<Item>(lists: Iterable<Item>[]): Generator<Item> {
  for (const list of lists) yield* list;
}
