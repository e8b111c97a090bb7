// The keywords and text that commands take from their arguments, a file or standard input.
import { existsSync } from 'node:fs';
import { UsageError } from './failures.js';
import type { ListSourceFlags } from './flags.js';
import { readWhole, STANDARD_INPUT } from './input.js';
import { report } from './output.js';
import { readWordLists } from './word-list/read.js';

/** Keywords as typed, then those of `--words`. A lone `-` is a list on standard input. */
export async function readKeywords(args: string[], flags: ListSourceFlags): Promise<string[]> {
  const { words = [] } = flags;
  if (args.length + words.length === 0) {
    throw new UsageError('give keywords, a list with --words FILE, or - to read standard input');
  }
  const file = args.find((arg) => /\.(txt|csv|tsv|json)$/i.test(arg) && existsSync(arg));
  if (file) report(`taking ${JSON.stringify(file)} as a keyword. To read that file, pass --words`);
  if (!args.includes(STANDARD_INPUT)) return args.concat(await readWordLists(words, flags));
  if (args.length > 1) throw new UsageError('give - alone, with no other keywords');
  return readWordLists([STANDARD_INPUT, ...words], flags);
}

/** With no `--words`, standard input must be JSON as in Go, so that a piped error page replaces nothing. */
export function readReplacement(flags: ListSourceFlags): Promise<string[]> {
  if (flags.words) return readWordLists(flags.words, flags);
  const format = flags.format ?? (flags.column === undefined ? 'json' : 'csv');
  return readWordLists([STANDARD_INPUT], { ...flags, format });
}

/** The text itself, or all of standard input for `-`. As in Go, an invalid byte reads as U+FFFD. */
export async function readText(argument: string): Promise<string | Uint8Array> {
  return argument === STANDARD_INPUT ? readWhole(argument) : argument;
}
