// What `scan` and `mask` share: their texts, their matcher and its options.
import { UsageError } from '../failures.js';
import type { MatchFlags } from '../flags.js';
import { STANDARD_INPUT } from '../input.js';
import { report } from '../output.js';
import { loadSource } from './load.js';
import { type Matching, matchingOf } from './matching.js';

export interface TextFlags extends MatchFlags {
  textEncoding?: string;
}

export interface TextJob extends Matching {
  paths: string[];
}

export async function prepareTextJob(files: string[], flags: TextFlags): Promise<TextJob> {
  const paths = files.length > 0 ? files : [STANDARD_INPUT];
  const lists = [...(flags.words ?? []), ...(flags.allow ?? []), flags.snapshot];
  if (paths.includes(STANDARD_INPUT) && lists.includes(STANDARD_INPUT)) {
    throw new UsageError('standard input cannot be both the word list and the text');
  }
  if (lists.indexOf(STANDARD_INPUT) !== lists.lastIndexOf(STANDARD_INPUT)) {
    throw new UsageError('standard input can be only one of the lists');
  }
  const matcher = await loadSource(flags);
  if (matcher.size === 0 && !flags.allowEmpty)
    report('the dictionary has no keywords, so nothing will match');
  return { paths, ...(await matchingOf(matcher, flags)) };
}
