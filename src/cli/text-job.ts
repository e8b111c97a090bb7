// What `scan` and `mask` share: their texts, their matcher and its options.
import { createMatcher, type Matcher } from '../runtime/matcher.js';
import type { FilterOptions } from '../runtime/types.js';
import { UsageError } from './failures.js';
import type { SourceFlags } from './flags.js';
import { STANDARD_INPUT } from './input.js';
import { loadSource } from './source/load.js';
import { readWordLists } from './word-list/read.js';

export interface TextFlags extends SourceFlags {
  wholeWord?: boolean;
  wordBoundary?: 'prefix' | 'suffix' | 'mixed';
  allow?: string[];
  allowColumn?: string;
  textEncoding?: string;
}

export interface TextJob {
  paths: string[];
  matcher: Matcher;
  options: FilterOptions;
}

export async function prepareTextJob(files: string[], flags: TextFlags): Promise<TextJob> {
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  const lists = [...(flags.words ?? []), ...(flags.allow ?? [])];
  if (paths.includes(STANDARD_INPUT) && lists.includes(STANDARD_INPUT)) {
    throw new UsageError('standard input cannot be both the word list and the text');
  }
  const matcher = await loadSource(flags);
  const allow = await loadAllowed(flags, matcher);
  return { paths, matcher, options: { wholeWord: flags.wordBoundary ?? flags.wholeWord, allow } };
}

async function loadAllowed(flags: TextFlags, { caseSensitive }: Matcher): Promise<Matcher | undefined> {
  const { allow, allowColumn: column, allowName: name, encoding } = flags;
  if (name !== undefined) {
    const others = { words: undefined, snapshot: undefined, published: undefined, legacy: undefined };
    return loadSource({ ...flags, ...others, name, caseSensitive: undefined });
  }
  if (!allow) return undefined;
  const table = column === undefined ? {} : { column, header: flags.header, delimiter: flags.delimiter };
  return createMatcher(await readWordLists(allow, { ...table, encoding }), { caseSensitive });
}
