// `acor scan`. Files go to the engine as bytes, and matches go from those bytes to the output.
import type { MatchStream } from '../../runtime/results/match-stream.js';
import type { Match } from '../../runtime/types.js';
import { toUtf8, wrongEncoding } from '../decode.js';
import { EXIT_MATCH, EXIT_NO_MATCH, EXIT_USAGE, UsageError } from '../failures.js';
import { labelOf, readChunks } from '../input.js';
import { printJson, report, writeOut } from '../output.js';
import { Locator } from '../scan/locator.js';
import { OutputBuffer } from '../scan/output-buffer.js';
import { filePrefix, grepPrinter, jsonPrinter, type Printer } from '../scan/printers.js';
import type { RecordScanFlags } from '../scan/records.js';
import { Utf8Check } from '../scan/utf8-check.js';
import { pathsOf, prepareTextJob } from '../source/text-job.js';

export interface ScanFlags extends RecordScanFlags {
  color: 'auto' | 'always' | 'never';
}

/** A text's chunks, then undefined for its end. */
type Text = AsyncIterable<Buffer | undefined>;

const FULL_OUTPUT_BYTES = 256 * 1024;

export async function scan(files: string[], flags: ScanFlags): Promise<number> {
  const paths = pathsOf(files);
  if (flags.field !== undefined) return (await import('../scan/records.js')).scanRecords(paths, flags);
  if (flags.workers !== undefined || flags.idField !== undefined)
    throw new UsageError('--workers and --id-field are for JSON Lines, and need --field');
  const { searcher, options } = await prepareTextJob(paths, flags);
  const kind = flags.longest ? 'leftmost-longest' : 'overlapping';
  const color = flags.color === 'auto' ? terminalWantsColor() : flags.color === 'always';
  const prints = !flags.count && !flags.quiet;
  let total = 0;
  let hasFailed = false;
  let isDoubtful = false;
  for (const path of paths) {
    const file = labelOf(path);
    const text = readUtf8(path, flags.textEncoding, () => {
      isDoubtful = true;
      report(`${wrongEncoding(file).message}. To scan it as it is, name utf-8`);
    });
    const stream = searcher.openStream({ ...options, kind, offsets: prints ? 'utf8' : 'utf16' });
    try {
      if (prints) {
        total += await printMatches(text, stream, flags.json ? jsonPrinter(file) : grepPrinter(file, color));
        continue;
      }
      const count = await countMatches(text, stream, flags.quiet ? 1 : Number.POSITIVE_INFINITY);
      total += count;
      if (flags.quiet) {
        if (count > 0) return EXIT_MATCH;
      } else if (flags.json) await printJson({ file, count });
      else await writeOut(`${paths.length > 1 ? filePrefix(file, color) : ''}${count}\n`);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      report(error.message);
      hasFailed = true;
    }
  }
  if (hasFailed) return EXIT_USAGE;
  if (total > 0) return EXIT_MATCH;
  // A match is one in any case, but text that was misread cannot be called clean.
  return isDoubtful ? EXIT_USAGE : EXIT_NO_MATCH;
}

async function printMatches(text: Text, stream: MatchStream, print: Printer): Promise<number> {
  const locator = new Locator();
  const output = new OutputBuffer();
  const printBatch = (matches: Match[]) => {
    for (const match of matches) {
      locator.seek(match.start);
      print(output, match, locator);
    }
  };
  let count = 0;
  for await (const chunk of text) {
    if (chunk) locator.append(chunk);
    for (const matches of stream.batches(chunk)) {
      count += matches.length;
      printBatch(matches);
      if (output.length >= FULL_OUTPUT_BYTES) await writeOut(output.take());
    }
    // Before the next read, which may wait for as long as a log is quiet.
    await writeOut(output.take());
    if (chunk) locator.forgetBefore(stream.settled);
  }
  return count;
}

async function countMatches(text: Text, stream: MatchStream, enough: number): Promise<number> {
  let count = 0;
  for await (const chunk of text) {
    count += stream.count(chunk);
    if (count >= enough) break;
  }
  return count;
}

/** Where no encoding is named, `onInvalid` is called at the first bytes that are not UTF-8. */
async function* readUtf8(path: string, encoding: string | undefined, onInvalid: () => void): Text {
  let check = encoding === undefined ? new Utf8Check() : undefined;
  for await (const chunk of toUtf8(readChunks(path), { label: labelOf(path), encoding })) {
    if (check?.accepts(chunk) === false) {
      check = undefined;
      onInvalid();
    }
    yield chunk;
  }
  yield undefined;
}

function terminalWantsColor(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
