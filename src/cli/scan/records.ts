// `acor scan --field`: the matches in each record of JSON Lines.
import { EXIT_MATCH, EXIT_NO_MATCH, EXIT_USAGE } from '../failures.js';
import { labelOf } from '../input.js';
import { readBatches } from '../messages/batches.js';
import { Runner } from '../messages/runner.js';
import type { Task } from '../messages/task.js';
import { printJson, writeOut } from '../output.js';
import { prepareTextJob } from '../source/text-job.js';
import { filePrefix } from './printers.js';

export interface RecordScanFlags extends Omit<Task, 'command'> {
  json?: boolean;
  workers?: number;
}

export async function scanRecords(paths: string[], flags: RecordScanFlags): Promise<number> {
  const matching = await prepareTextJob(paths, flags);
  // One thread can stop at the first match.
  const runner = new Runner(matching, { ...flags, command: 'scan' }, flags.quiet ? 1 : flags.workers);
  let total = 0;
  try {
    for (const path of paths) {
      const count = (await runner.run(readBatches(path, flags)))?.findings;
      if (count === undefined) continue;
      total += count;
      if (flags.quiet && count > 0) return EXIT_MATCH;
      if (!flags.count) continue;
      const file = labelOf(path);
      if (flags.json) await printJson({ file, count });
      else await writeOut(`${paths.length > 1 ? filePrefix(file, false) : ''}${count}\n`);
    }
  } finally {
    await runner.close();
  }
  if (runner.hasFailed) return EXIT_USAGE;
  return total > 0 ? EXIT_MATCH : EXIT_NO_MATCH;
}
