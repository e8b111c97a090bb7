// What `scan`, `mask` and `check` share: their texts, their matcher and its options.
import { UsageError } from '../failures.js';
import type { MatchFlags } from '../flags.js';
import { STANDARD_INPUT } from '../input.js';
import { loadSource } from './load.js';
import { type Matching, matchingOf } from './matching.js';

export interface TextFlags extends MatchFlags {
  textEncoding?: string;
}

export function pathsOf(files: string[]): string[] {
  return files.length > 0 ? files : [STANDARD_INPUT];
}

/** `paths` are those of the texts. */
export async function prepareTextJob(paths: string[], flags: TextFlags): Promise<Matching> {
  const lists = [...(flags.words ?? []), ...(flags.allow ?? []), flags.snapshot, flags.policy];
  if (paths.includes(STANDARD_INPUT) && lists.includes(STANDARD_INPUT)) {
    const other = flags.policy === STANDARD_INPUT ? 'policy' : 'word list';
    throw new UsageError(`standard input cannot be both the ${other} and the text`);
  }
  if (lists.indexOf(STANDARD_INPUT) !== lists.lastIndexOf(STANDARD_INPUT)) {
    throw new UsageError('standard input can be only one of the lists');
  }
  return matchingOf(await loadSource(flags), flags);
}
