// The forms in which `acor scan` prints a match.
import type { Match } from '../../runtime/types.js';
import { escapeControls, toJson } from '../output.js';
import type { Locator } from './locator.js';
import type { OutputBuffer } from './output-buffer.js';

/** Puts one line for a match with byte offsets. The locator stands at its start. */
export type Printer = (output: OutputBuffer, match: Match, locator: Locator) => void;

/** GNU grep's colours. */
const COLORS = { file: 35, number: 32, separator: 36, match: '1;31' };
/** Marks a field in a line's template. No escaped text holds it. */
const FIELD = '\0';
/** Beyond this many, a keyword's JSON is made again at each match. */
const MAX_KEPT_KEYWORDS = 65_536;

export function filePrefix(file: string, color: boolean): string {
  return paint('file', escapeControls(file), color) + paint('separator', ':', color);
}

export function grepPrinter(file: string, color: boolean): Printer {
  const number = paint('number', FIELD, color) + paint('separator', ':', color);
  const [beforeLine, beforeColumn, beforeText, afterText] = splitTemplate(
    `${filePrefix(file, color)}${number}${number}${paint('match', FIELD, color)}\n`,
  );
  return (output, { start, end }, { bytes, place }) => {
    const to = place.index + end - start;
    output.putBytes(beforeLine);
    output.putNumber(place.line);
    output.putBytes(beforeColumn);
    output.putNumber(place.column);
    output.putBytes(beforeText);
    if (hasNoControl(bytes, place.index, to)) output.putBytes(bytes, place.index, to);
    else output.putText(escapeControls(bytes.toString('utf8', place.index, to)));
    output.putBytes(afterText);
  };
}

export function jsonPrinter(file: string): Printer {
  const [beforeLine, beforeColumn, beforeKeyword, beforeText, beforeStart, beforeEnd, afterEnd] =
    splitTemplate(
      `{"file":${toJson(file)},"line":\0,"column":\0,"keyword":\0,"text":"\0","byteStart":\0,"byteEnd":\0}\n`,
    );
  const keywords = new Map<string, Uint8Array>();
  return (output, { keyword, start, end, data, isPattern }, { bytes, place }) => {
    let spelled = keywords.get(keyword);
    if (spelled === undefined) {
      spelled = Buffer.from(toJson(keyword));
      if (keywords.size < MAX_KEPT_KEYWORDS) keywords.set(keyword, spelled);
    }
    const to = place.index + end - start;
    output.putBytes(beforeLine);
    output.putNumber(place.line);
    output.putBytes(beforeColumn);
    output.putNumber(place.column);
    output.putBytes(beforeKeyword);
    output.putBytes(spelled);
    output.putBytes(beforeText);
    if (isOwnJson(bytes, place.index, to)) output.putBytes(bytes, place.index, to);
    else output.putText(toJson(bytes.toString('utf8', place.index, to)).slice(1, -1));
    output.putBytes(beforeStart);
    output.putNumber(start);
    output.putBytes(beforeEnd);
    output.putNumber(end);
    if (isPattern) output.putText(',"isPattern":true');
    if (data !== undefined) output.putText(`,"data":${toJson(data)}`);
    output.putBytes(afterEnd);
  };
}

function paint(part: keyof typeof COLORS, text: string, color: boolean): string {
  return color ? `\x1b[${COLORS[part]}m${text}\x1b[m` : text;
}

function splitTemplate(template: string): Uint8Array[] {
  return template.split(FIELD).map((text) => Buffer.from(text));
}

/** Every character that `escapeControls` changes starts with one of these bytes. */
function hasNoControl(bytes: Uint8Array, from: number, to: number): boolean {
  for (let i = from; i < to; i++) {
    const byte = bytes[i];
    if (byte < 0x20 || byte === 0x7f || byte === 0xc2 || byte === 0xe2) return false;
  }
  return true;
}

/** Printable ASCII, but for `"` and `\`. Other bytes may not be valid UTF-8, which JSON must be. */
function isOwnJson(bytes: Uint8Array, from: number, to: number): boolean {
  for (let i = from; i < to; i++) {
    const byte = bytes[i];
    if (byte < 0x20 || byte > 0x7e || byte === 0x22 || byte === 0x5c) return false;
  }
  return true;
}
