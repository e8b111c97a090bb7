// The keywords and text that commands take from their arguments, a file or standard input.
import { existsSync } from 'node:fs';
import type { Entry } from '../format/entry.js';
import { UsageError } from './failures.js';
import type { ListSourceFlags, SourceFlags } from './flags.js';
import { readWhole, STANDARD_INPUT } from './input.js';
import { report } from './output.js';
import { hasExtras, readExtras } from './source/extras.js';
import { readLists, readPolicyFile, readWordLists, type WordList } from './word-list/read.js';

/** Keywords as typed, then the entries of `-e`, `--detect` and `--words`. A lone `-` is a list on standard input. */
export async function readEntries(args: string[], flags: SourceFlags): Promise<WordList> {
  const { typed, paths } = sortOperands(args, flags, hasExtras(flags) || flags.policy !== undefined);
  const list = await readLists(paths, flags);
  return { ...list, entries: [...typed, ...((await readExtras(flags)) as Entry[]), ...list.entries] };
}

/** As `readEntries`, for a collection, which has keywords alone. */
export async function readKeywords(args: string[], flags: ListSourceFlags): Promise<string[]> {
  const { typed, paths } = sortOperands(args, flags, false);
  return typed.concat(await readWordLists(paths, flags));
}

function sortOperands(
  args: string[],
  flags: ListSourceFlags,
  mayBeNone: boolean,
): { typed: string[]; paths: string[] } {
  const { words = [] } = flags;
  if (args.length + words.length === 0 && !mayBeNone) {
    throw new UsageError('give keywords, a list with --words FILE, or - to read standard input');
  }
  if (args.includes(STANDARD_INPUT)) {
    if (args.length > 1) throw new UsageError('give - alone, with no other keywords');
    return { typed: [], paths: [STANDARD_INPUT, ...words] };
  }
  if (flags.wildcards && args.length > 0) {
    throw new UsageError(
      '--wildcards is for lists. Give the keywords with --words FILE, or - and standard input',
    );
  }
  const file = args.find((arg) => /\.(txt|[ct]sv|jsonl?|ya?ml|xlsx|gz)$/i.test(arg) && existsSync(arg));
  if (file) report(`taking ${JSON.stringify(file)} as a keyword. To read that file, pass --words`);
  return { typed: args, paths: words };
}

/**
 * What is to take the place of a whole dictionary. With no `--words`, standard input must be JSON as in Go, unless
 * flags say what else it is, so that a piped error page replaces nothing.
 */
export async function readReplacementList(flags: SourceFlags): Promise<WordList> {
  if (flags.snapshot !== undefined) {
    const matcher = await (await import('./source/snapshot.js')).loadSnapshot(flags.snapshot, flags);
    const policy = flags.policy === undefined ? matcher.policy : await readPolicyFile(flags);
    return { entries: Array.from(matcher.entries()), caseSensitive: matcher.caseSensitive, policy };
  }
  const isDescribed = flags.words !== undefined || flags.column !== undefined;
  const format = flags.format ?? (isDescribed ? undefined : 'json');
  const list = await readLists(flags.words ?? [STANDARD_INPUT], { ...flags, format });
  return { ...list, entries: Array.from(list.entries) };
}

/** The text itself, or all of standard input for `-`. As in Go, an invalid byte reads as U+FFFD. */
export async function readText(argument: string): Promise<string | Uint8Array> {
  return argument === STANDARD_INPUT ? readWhole(argument) : argument;
}
