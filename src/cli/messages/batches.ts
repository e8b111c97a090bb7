// Cuts a file of messages into batches of whole lines, which any thread can then read.
import { toUtf8 } from '../decode.js';
import { UsageError } from '../failures.js';
import { labelOf, readChunks } from '../input.js';
import { report } from '../output.js';
import type { Batch, RecordFlags } from './records.js';

/** For a line, or a file that is read whole. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const JSON_NAME = /\.(json|jsonl|ndjson)$/i;

/** A batch is given as soon as it has a whole line, so that a live pipe gets its answers at once. */
export async function* readBatches(path: string, flags: RecordFlags): AsyncGenerator<Batch> {
  const file = labelOf(path);
  let layout: Pick<Batch, 'form' | 'separator'> | undefined;
  let line = 1;
  let held: Buffer[] = [];
  let heldBytes = 0;
  const take = (pieces: Buffer[]): Batch => {
    const bytes = Buffer.concat(pieces);
    const batch = { file, line, bytes, ...(layout as NonNullable<typeof layout>) };
    line += countOf(batch.separator, bytes);
    return batch;
  };
  for await (let chunk of toUtf8(readChunks(path), { label: file, encoding: flags.textEncoding })) {
    if (chunk.length === 0) continue;
    if (!layout && BYTE_ORDER_MARK.equals(chunk.subarray(0, 3))) chunk = chunk.subarray(3);
    layout ??= { form: formOf(path, chunk, flags), separator: separatorOf(chunk) };
    const isByLine = layout.form === 'lines' || layout.form === 'records';
    const end = isByLine ? chunk.lastIndexOf(layout.separator) + 1 : 0;
    if (end > 0) {
      yield take([...held, chunk.subarray(0, end)]);
      [held, heldBytes] = [[], 0];
    }
    held.push(chunk.subarray(end));
    heldBytes += chunk.length - end;
    if (heldBytes > MAX_MESSAGE_BYTES) {
      const what = isByLine ? `${file}:${line}: the line` : file;
      const advice = layout.form === 'array' ? '. Write it as JSON Lines' : '';
      throw new UsageError(`${what} is longer than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB${advice}`);
    }
  }
  if (heldBytes > 0) yield take(held);
}

function formOf(path: string, start: Buffer, flags: RecordFlags): Batch['form'] {
  if (flags.wholeFile) return 'text';
  const opening = start.toString('latin1', 0, 256);
  const namesField = (flags.field ?? flags.idField ?? flags.contextField ?? flags.expectField) !== undefined;
  if (namesField || JSON_NAME.test(path)) return /^\s*\[/.test(opening) ? 'array' : 'records';
  if (/^\{\s*"[^"]*"\s*:/.test(opening))
    report(`${labelOf(path)} looks like JSON Lines, and is read as text. Name the text's field with --field`);
  return 'lines';
}

/** Excel for the Mac ends lines with a carriage return alone. */
function separatorOf(start: Buffer): number {
  return !start.includes(LINE_FEED) && start.subarray(0, -1).includes(CARRIAGE_RETURN)
    ? CARRIAGE_RETURN
    : LINE_FEED;
}

function countOf(byte: number, bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf(byte); at >= 0; at = bytes.indexOf(byte, at + 1)) count++;
  return count;
}
