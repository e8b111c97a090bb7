// `acor check`.
import { existsSync } from 'node:fs';
import { EXIT_FAILURE, EXIT_USAGE, UsageError } from '../failures.js';
import { labelOf, STANDARD_INPUT } from '../input.js';
import { readBatches } from '../messages/batches.js';
import type { Batch, RecordFlags } from '../messages/records.js';
import { Runner } from '../messages/runner.js';
import { report, toJson } from '../output.js';
import { pathsOf, prepareTextJob, type TextFlags } from '../source/text-job.js';

export interface CheckFlags extends TextFlags, RecordFlags {
  text?: string[];
  workers?: number;
}

export async function check(files: string[], flags: CheckFlags): Promise<number> {
  if (flags.text && files.length > 0) throw new UsageError('give only one of --text and files');
  const missing = files.find((file) => file !== STANDARD_INPUT && !existsSync(file));
  if (missing !== undefined)
    throw new UsageError(`${toJson(missing)}: no such file. To check a text, pass --text`);
  const paths = flags.text ? [] : pathsOf(files);
  const runner = new Runner(
    await prepareTextJob(paths, flags),
    { ...flags, command: 'check' },
    flags.workers,
  );
  const expects = flags.expect !== undefined || flags.expectField !== undefined;
  let [messages, differences] = [0, 0];
  try {
    for (const path of flags.text ? [undefined] : paths) {
      const totals = await runner.run(path === undefined ? batchesOf(flags) : readBatches(path, flags));
      // A test of nothing must not pass.
      if (expects && totals?.messages === 0 && !runner.hasFailed)
        throw new UsageError(`${labelOf(path as string)} has no messages`);
      messages += totals?.messages ?? 0;
      differences += totals?.findings ?? 0;
    }
  } finally {
    await runner.close();
  }
  if (expects) report(`${messages - differences} of ${messages} messages got the expected action`);
  if (runner.hasFailed) return EXIT_USAGE;
  return differences > 0 ? EXIT_FAILURE : 0;
}

function batchesOf({ text: texts = [] }: CheckFlags): Batch[] {
  return texts.map((text) => ({
    file: undefined,
    line: 1,
    form: 'text',
    separator: 0,
    bytes: Buffer.from(text),
  }));
}
