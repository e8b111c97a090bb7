// `acor compile`.
import { statSync } from 'node:fs';
import { describeFileError, UsageError } from '../failures.js';
import type { SourceFlags } from '../flags.js';
import { writeFileAtomically } from '../folder-publisher.js';
import { isSameFile } from '../input.js';
import { printJson, writeOut } from '../output.js';
import { loadSource } from '../source/load.js';

export interface CompileFlags extends SourceFlags {
  output: string;
  keywordsOnly?: boolean;
}

const STANDARD_OUTPUT = '-';

export async function compile(flags: CompileFlags): Promise<void> {
  const { output, keywordsOnly } = flags;
  requireWritable(flags);
  const matcher = await loadSource(flags);
  const bytes = await matcher.toBytes({ keywordsOnly });
  if (output === STANDARD_OUTPUT) return writeOut(bytes);
  await writeFileAtomically(output, bytes).catch((error) => {
    throw new Error(describeFileError(output, error), { cause: error });
  });
  await printJson({ file: output, bytes: bytes.length, keywords: matcher.size, version: matcher.version });
}

/** The file takes the place of whatever has its name, which must not be a device or the list itself. */
function requireWritable({ output, words = [], policy }: CompileFlags): void {
  if (output === STANDARD_OUTPUT) {
    if (process.stdout.isTTY) throw new UsageError('a snapshot file is binary. Redirect it, or name a file');
  } else if (statSync(output, { throwIfNoEntry: false })?.isFile() === false) {
    throw new UsageError(`${output} is not a regular file. Give --output a file, or - for standard output`);
  } else if (words.some((list) => isSameFile(list, output))) {
    throw new UsageError(`${output} is the word list. Give --output another file`);
  } else if (policy !== undefined && isSameFile(policy, output)) {
    throw new UsageError(`${output} is the policy. Give --output another file`);
  }
}
