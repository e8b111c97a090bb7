// The inside of a JSON string: what its escapes mean is searched, and they are kept as they are written.
import type { Output, Reader } from '../editor.js';

/** Each stands for one UTF-16 unit. In broken JSON, a backslash that starts none of them stands for itself. */
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/y;
const CUT_ESCAPE = /\\(?:u[\da-fA-F]{0,3})?$/y;
const PLAIN = /[^"\\]*/y;
/** The letters of the short escapes, and below them what they stand for. */
const LETTERS = '"\\/bfnrt';
const MEANINGS = '"\\/\b\f\n\r\t';

export function decode(written: string): string {
  let text = '';
  let copied = 0;
  for (let at = written.indexOf('\\'); at >= 0; at = written.indexOf('\\', copied)) {
    text += written.slice(copied, at);
    const short = MEANINGS[LETTERS.indexOf(written[at + 1])];
    copied = short ? at + 2 : stepFrom(written, at);
    text +=
      short ??
      (copied === at + 1 ? '\\' : String.fromCharCode(Number.parseInt(written.slice(at + 2, copied), 16)));
  }
  return copied === 0 ? written : text + written.slice(copied);
}

export function encode(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** Where the sticky `pattern` ends if it matches at `at`, or -1. */
export function endOf(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** Where the character or escape at `at` ends. */
function stepFrom(written: string, at: number): number {
  return written[at] === '\\' ? Math.max(endOf(ESCAPE, written, at), at + 1) : at + 1;
}

/** Where a string's inside stops: at its quote, at an escape that the end of the text cuts short, or at that end. */
export function endOfInside(text: string, from: number): number {
  let at = endOf(PLAIN, text, from);
  while (text[at] === '\\' && endOf(CUT_ESCAPE, text, at) < 0) at = endOf(PLAIN, text, stepFrom(text, at));
  return at;
}

/** Gives the decoded text to a reader of its own. No piece but the last may end inside an escape. */
export class StringReader implements Reader, Output {
  readonly #output: Output;
  readonly #decoded: Reader;
  /** As it is written. */
  #unsettled = '';

  constructor(output: Output, open: (decoded: Output) => Reader) {
    this.#output = output;
    this.#decoded = open(this);
  }

  read(written: string, isLast: boolean): void {
    this.#unsettled += written;
    this.#decoded.read(decode(written), isLast);
  }

  keep(length: number): void {
    this.#output.keep(this.#take(length));
  }

  replace(length: number, replacement: () => string): void {
    this.#output.replace(this.#take(length), () => encode(replacement()));
  }

  /** The written length of the next decoded units. */
  #take(units: number): number {
    const written = this.#unsettled;
    let at = 0;
    for (let left = units; left > 0; left--) at = stepFrom(written, at);
    this.#unsettled = written.slice(at);
    return at;
  }
}
