// `acor scan`. Files go to the engine as bytes, and matches go from those bytes to the output.
import type { MatchStream } from '../../runtime/results/match-stream.js';
import type { Match } from '../../runtime/types.js';
import { decode, wrongEncoding } from '../decode.js';
import { EXIT_USAGE, UsageError } from '../failures.js';
import { labelOf, readChunks } from '../input.js';
import { printJson, report, writeOut } from '../output.js';
import { Locator } from '../scan/locator.js';
import { OutputBuffer } from '../scan/output-buffer.js';
import { filePrefix, grepPrinter, jsonPrinter, type Printer } from '../scan/printers.js';
import { prepareTextJob, type TextFlags } from '../source/text-job.js';

export interface ScanFlags extends TextFlags {
  json?: boolean;
  count?: boolean;
  quiet?: boolean;
  longest?: boolean;
  color: 'auto' | 'always' | 'never';
}

/** A text's chunks, then undefined for its end. */
type Text = AsyncIterable<Buffer | undefined>;

const EXIT_MATCH = 0;
const EXIT_NO_MATCH = 1;
const FULL_OUTPUT_BYTES = 256 * 1024;
const UTF16_BOMS = ['fffe', 'feff'];

export async function scan(files: string[], flags: ScanFlags): Promise<number> {
  const { paths, searcher, options } = await prepareTextJob(files, flags);
  const kind = flags.longest ? 'leftmost-longest' : 'overlapping';
  const color = flags.color === 'auto' ? terminalWantsColor() : flags.color === 'always';
  const prints = !flags.count && !flags.quiet;
  let total = 0;
  let hasFailed = false;
  for (const path of paths) {
    const file = labelOf(path);
    const text = readUtf8(path, flags.textEncoding);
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
  return total > 0 ? EXIT_MATCH : EXIT_NO_MATCH;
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

async function* readUtf8(path: string, encoding = 'utf-8'): Text {
  const label = labelOf(path);
  const flag = '--text-encoding';
  if (encoding === 'utf-8') {
    let isFirst = true;
    for await (const chunk of readChunks(path)) {
      // Read as UTF-8, such a file would pass for clean.
      if (isFirst && UTF16_BOMS.includes(chunk.toString('hex', 0, 2)))
        throw wrongEncoding(label, encoding, flag);
      isFirst = false;
      yield chunk;
    }
  } else {
    for await (const piece of decode(readChunks(path), { label, encoding, flag })) yield Buffer.from(piece);
  }
  yield undefined;
}

function terminalWantsColor(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
