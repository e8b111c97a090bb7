// The forms in which `acor scan` prints a match.
import type { Match } from '../../runtime/types.js';
import { escapeControls, toJson } from '../output.js';
import type { Locator } from './locator.js';

export interface Printer {
  /** The output for matches with byte offsets, valid until the next call. */
  format(matches: Match[], locator: Locator): string | Uint8Array;
}

/** GNU grep's colours. */
const COLORS = { file: 35, number: 32, separator: 36, match: '1;31' };
/** Room for two numbers of a line, and for each byte of a match to become a `\u` escape. */
const NUMBERS_BYTES = 32;
const ESCAPE_BYTES = 6;

export function paint(part: keyof typeof COLORS, text: string, color: boolean): string {
  return color ? `\x1b[${COLORS[part]}m${text}\x1b[m` : text;
}

export function jsonPrinter(file: string): Printer {
  const opening = `{"file":${toJson(file)},"line":`;
  return {
    format(matches, locator) {
      let output = '';
      for (const { keyword, start, end } of matches) {
        locator.seek(start);
        const { index, line, column } = locator.place;
        const text = toJson(locator.bytes.toString('utf8', index, index + end - start));
        output += `${opening}${line},"column":${column},"keyword":${toJson(keyword)},"text":${text},"byteStart":${start},"byteEnd":${end}}\n`;
      }
      return output;
    },
  };
}

/** Writes `file:line:column:match` as bytes. Making a string of each line would cost more than finding it. */
export class GrepPrinter implements Printer {
  /** What stands before the line, the column and the match, and after the match. */
  readonly #fixed: Buffer[];
  readonly #fixedBytes: number;
  #output = Buffer.alloc(0);

  constructor(file: string, color: boolean) {
    const fields = [
      paint('file', escapeControls(file), color),
      paint('number', '\0', color),
      paint('number', '\0', color),
      paint('match', '\0', color),
    ];
    const template = `${fields.join(paint('separator', ':', color))}\n`;
    this.#fixed = template.split('\0').map((text) => Buffer.from(text));
    this.#fixedBytes = Buffer.byteLength(template);
  }

  format(matches: Match[], locator: Locator): Uint8Array {
    const [beforeLine, beforeColumn, beforeMatch, afterMatch] = this.#fixed;
    const { bytes, place } = locator;
    let output = this.#output;
    let at = 0;
    for (let i = 0; i < matches.length; i++) {
      const { start, end } = matches[i];
      const needed = at + this.#fixedBytes + NUMBERS_BYTES + (end - start) * ESCAPE_BYTES;
      if (needed > output.length) output = Buffer.concat([output.subarray(0, at)], needed * 2);
      locator.seek(start);
      at = putNumber(output, putBytes(output, at, beforeLine), place.line);
      at = putNumber(output, putBytes(output, at, beforeColumn), place.column);
      at = putText(output, putBytes(output, at, beforeMatch), bytes, place.index, place.index + end - start);
      at = putBytes(output, at, afterMatch);
    }
    this.#output = output;
    return output.subarray(0, at);
  }
}

function putBytes(output: Buffer, at: number, bytes: Buffer): number {
  for (let i = 0; i < bytes.length; i++) output[at + i] = bytes[i];
  return at + bytes.length;
}

function putNumber(output: Buffer, at: number, value: number): number {
  let end = at + 1;
  for (let limit = 10; limit <= value; limit *= 10) end++;
  for (let i = end - 1, rest = value; i >= at; i--) {
    const higher = Math.floor(rest / 10);
    output[i] = 0x30 + rest - higher * 10;
    rest = higher;
  }
  return end;
}

function putText(output: Buffer, at: number, bytes: Buffer, from: number, to: number): number {
  for (let i = from; i < to; i++) {
    const byte = bytes[i];
    // Every character that needs an escape starts with one of these.
    if (byte < 0x20 || byte === 0x7f || byte === 0xc2 || byte === 0xe2) {
      return at + output.write(escapeControls(bytes.toString('utf8', from, to)), at);
    }
    output[at + i - from] = byte;
  }
  return at + to - from;
}
