// Edits JSON that arrives in pieces. A model's JSON may be cut short or malformed, so nothing here refuses its input.
import type { Rewriter } from '../runtime/types.js';
import { type Editor, editText, rewriteWhole } from './editor.js';
import { decode, endOfInside, JsonStringRewriter } from './json-string.js';

/** `'json'` is known to be valid. `'arguments'` should be JSON. `'text'` is JSON only if it starts as `{"` or `["`. */
export type Content = 'json' | 'arguments' | 'text';

const OPENERS = /[\s[{]*/y;
const PUNCTUATION = /[ \t\r\n,:]*/y;
const WORD = /[^ \t\r\n,:[\]{}"]*/y;
const NUMBER = /^-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const LITERALS = ['true', 'false', 'null'];
/** Of a stream, no more than this is held to learn what it is. */
const MAX_UNDECIDED = 1024;

export class JsonRewriter implements Rewriter {
  readonly #editor: Editor;
  readonly #content: Content;
  /** In `'broken'`, JSON has gone wrong, and the rest is read as one string. In `'text'` it never began. */
  #place: 'start' | 'between' | 'string' | 'broken' | 'text';
  /** For the text or the open string. */
  #inner: Rewriter | undefined;
  #depth = 0;
  /** The input, of which what stands before `#at` is dealt with. */
  #input = '';
  #at = 0;
  #output = '';

  constructor(editor: Editor, content: Content) {
    this.#editor = editor;
    this.#content = content;
    this.#place = content === 'json' ? 'between' : 'start';
  }

  push(piece: string): string {
    return this.#read(piece, false);
  }

  flush(): string {
    return this.#read('', true) + (this.#inner?.flush() ?? '');
  }

  #read(piece: string, isLast: boolean): string {
    this.#input = this.#input.slice(this.#at) + piece;
    this.#at = 0;
    this.#output = '';
    while (this.#at < this.#input.length && this.#step(isLast));
    return this.#output;
  }

  /** False if it must wait for more input. */
  #step(isLast: boolean): boolean {
    switch (this.#place) {
      case 'start':
        return this.#readStart(isLast);
      case 'between':
        return this.#readBetween(isLast);
      case 'string':
      case 'broken':
        return this.#readString(isLast);
      case 'text':
        this.#inner ??= this.#editor.open();
        this.#output += this.#inner.push(this.#takeTo(this.#input.length));
        return true;
    }
  }

  #readStart(isLast: boolean): boolean {
    const end = this.#endOf(OPENERS);
    if (this.#mayGoOn(end, isLast)) return false;
    const signs = Number(/\S/.test(this.#input.slice(this.#at, end))) + Number(this.#input[end] === '"');
    this.#place = signs >= (this.#content === 'text' ? 2 : 1) ? 'between' : 'text';
    return true;
  }

  #readBetween(isLast: boolean): boolean {
    this.#output += this.#takeTo(this.#endOf(PUNCTUATION));
    const next = this.#input[this.#at];
    if (next === undefined) return false;
    if (!'"[]{}'.includes(next)) return this.#readWord(isLast);
    this.#output += this.#takeTo(this.#at + 1);
    if (next === '"') this.#place = 'string';
    else {
      this.#depth += next === '[' || next === '{' ? 1 : -1;
      this.#endValue();
    }
    return true;
  }

  #readWord(isLast: boolean): boolean {
    const end = this.#endOf(WORD);
    if (this.#mayGoOn(end, isLast)) return false;
    const word = this.#input.slice(this.#at, end);
    if (NUMBER.test(word)) this.#output += this.#editNumber(this.#takeTo(end));
    else if (LITERALS.includes(word)) this.#output += this.#takeTo(end);
    else this.#place = 'broken';
    return true;
  }

  #readString(isLast: boolean): boolean {
    const stop = endOfInside(this.#input, this.#at, this.#place === 'string' ? '"' : '');
    const isClosed = this.#input[stop] === '"';
    const inside = this.#takeTo(isLast && !isClosed ? this.#input.length : stop);
    if (!isClosed) {
      this.#inner ??= new JsonStringRewriter(this.#editor);
      this.#output += this.#inner.push(inside);
      return false;
    }
    if (!this.#inner && this.#editor.mayEdit(decode(inside)))
      this.#inner = new JsonStringRewriter(this.#editor);
    this.#output += (this.#inner ? rewriteWhole(this.#inner, inside) : inside) + this.#takeTo(stop + 1);
    this.#inner = undefined;
    this.#endValue();
    return true;
  }

  /** After a whole document may come another, or prose. */
  #endValue(): void {
    this.#place = this.#depth > 0 ? 'between' : 'start';
  }

  /** An edited number becomes a string. `1.5e3` is also searched as 1500, which is what its reader sees. */
  #editNumber(written: string): string {
    for (const spelling of /e/i.test(written) ? [written, String(Number(written))] : [written]) {
      const edited = editText(this.#editor, spelling);
      if (edited !== spelling) return JSON.stringify(edited);
    }
    return written;
  }

  #mayGoOn(end: number, isLast: boolean): boolean {
    return (
      !isLast && end === this.#input.length && (this.#content === 'json' || end - this.#at < MAX_UNDECIDED)
    );
  }

  #endOf(run: RegExp): number {
    run.lastIndex = this.#at;
    run.test(this.#input);
    return run.lastIndex;
  }

  #takeTo(end: number): string {
    const taken = this.#input.slice(this.#at, end);
    this.#at = end;
    return taken;
  }
}
