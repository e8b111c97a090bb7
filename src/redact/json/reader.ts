// Edits a text that is JSON or has JSON in it, so that the JSON stays valid. Each string is such a text in its turn.
// A model's JSON may be cut short or malformed: from where it goes wrong, it is read as prose.
import { AcorError } from '../../support/errors.js';
import { EditedText, type Editor, type Output, type Reader } from '../editor.js';
import { type Key, keyIn } from '../key.js';
import { UniqueKeys } from '../unique-keys.js';
import { decode, encode, endOf, endOfInside, StringReader } from './string.js';

/** What a text is expected to be. In prose, JSON starts at `{"` or `["`. */
export type Content = 'json' | 'prose';

export interface TextOptions {
  content?: Content;
  key?: Key;
  /** How many JSON strings this text lies inside. */
  level?: number;
}

/** Each level is a call deeper, and reads its text again. */
const MAX_LEVELS = 16;

/** In `env["KEY"] = value`, the bracket is code, and the text around it belongs together. */
const OPENER = /(?:\{|(?<![\w)\]])\[)[\s[{]{0,80}"/g;
const CUT_OPENER = /[[{][\s[{]{0,80}$/g;
const LONGEST_OPENER = 81;
/** An array that starts with a number could be a footnote, so it counts only at the start of the text. */
const LIST = /\[[\s[]{0,80}(?:-?\d[\d.]{0,40}|true|false|null)\s{0,80}(?:,|\]$)/y;
const CUT_LIST = /\[[\s[]{0,80}(?:[-\d.]{0,42}|[a-z]{1,5})\s{0,80}\]?$/y;
const SPACE = /[ \t\r\n:]*/y;
/** What follows must be JSON too, or `4111 1111` would be searched as two numbers. */
const SCALAR = /(?:-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)(?=\s*(?:[,\]}]|$))/y;
const CUT_SCALAR = /(?:[-+\d.eE]{1,400}|[a-z]{1,5})\s{0,400}$/y;

interface Container {
  /** Of the field that is being read. An array's items have the array's. */
  key: Key | undefined;
  /** That of an object itself. */
  parent?: Key;
  /** Undefined in an array. */
  keys: UniqueKeys | undefined;
  expectsKey: boolean;
}

export function editText(editor: Editor, text: string, options: TextOptions = {}): string {
  if (options.content !== 'json' && !mayEditText(editor, text, options.key)) return text;
  return rewriterOf(editor, options).flush(text);
}

export function rewriterOf(editor: Editor, options: TextOptions): EditedText {
  return new EditedText((output) => new JsonReader(editor, output, options));
}

function holdsJson(text: string): boolean {
  if (!text.includes('{') && !text.includes('[')) return false;
  OPENER.lastIndex = 0;
  return OPENER.test(text) || endOf(LIST, text, 0) >= 0;
}

function mayEditText(editor: Editor, text: string, key: Key | undefined): boolean {
  return holdsJson(text) || editor.mayEdit(text, key);
}

class JsonReader implements Reader {
  readonly #editor: Editor;
  readonly #output: Output;
  readonly #level: number;
  #place: 'start' | 'prose' | 'between' | 'key' | 'string';
  /** The first stands for the text itself. */
  #containers: Container[];
  /** For the prose or the string that is open. */
  #inner: Reader | undefined;
  /** The open key, as it is written so far. */
  #key = '';
  #input = '';
  #at = 0;

  constructor(editor: Editor, output: Output, { content, key, level = 0 }: TextOptions) {
    if (level > MAX_LEVELS)
      throw new AcorError('INPUT_LIMIT', `JSON is nested in strings more than ${MAX_LEVELS} deep`);
    this.#editor = editor;
    this.#output = output;
    this.#level = level;
    this.#place = content === 'json' ? 'between' : 'start';
    this.#containers = [{ key, keys: undefined, expectsKey: false }];
  }

  read(piece: string, isLast: boolean): void {
    // One character that is dealt with stays, for OPENER to look back at.
    const dropped = Math.max(this.#at - 1, 0);
    this.#input = this.#input.slice(dropped) + piece;
    this.#at -= dropped;
    while (this.#step(isLast));
  }

  get #container(): Container {
    return this.#containers[this.#containers.length - 1];
  }

  /** False once it can do no more with the input that it has. */
  #step(isLast: boolean): boolean {
    switch (this.#place) {
      case 'start':
        return this.#readStart(isLast);
      case 'prose':
        return this.#readProse(isLast);
      case 'between':
        return this.#readBetween(isLast);
      default:
        return this.#readQuoted(isLast);
    }
  }

  #readStart(isLast: boolean): boolean {
    if (!isLast && (this.#input === '' || endOf(CUT_LIST, this.#input, 0) >= 0)) return false;
    this.#place = endOf(LIST, this.#input, 0) >= 0 ? 'between' : 'prose';
    return true;
  }

  #readProse(isLast: boolean): boolean {
    const { length } = this.#input;
    const opener = this.#find(OPENER, this.#at);
    const isWhole = isLast || opener < length;
    const text = this.#takeTo(
      isWhole ? opener : this.#find(CUT_OPENER, Math.max(this.#at, length - LONGEST_OPENER)),
    );
    const { key } = this.#container;
    if (this.#inner || (text !== '' && (!isWhole || this.#editor.mayEdit(text, key)))) {
      this.#inner ??= this.#editor.open(this.#output, key);
      this.#inner.read(text, isWhole);
    } else this.#output.keep(text.length);
    if (opener === length) return false;
    this.#inner = undefined;
    this.#place = 'between';
    return true;
  }

  #readBetween(isLast: boolean): boolean {
    if (this.#input[this.#at] !== '"') this.#keepTo(endOf(SPACE, this.#input, this.#at));
    const next = this.#input[this.#at];
    if (next === undefined) return false;
    if (!'"[]{},'.includes(next)) return this.#readScalar(isLast);
    this.#keepTo(this.#at + 1);
    const container = this.#container;
    if (next === '"') this.#place = container.expectsKey ? 'key' : 'string';
    else if (next === ',') container.expectsKey = container.keys !== undefined;
    else if (next === '[') this.#containers.push({ key: container.key, keys: undefined, expectsKey: false });
    else if (next === '{')
      this.#containers.push({
        key: container.key,
        parent: container.key,
        keys: new UniqueKeys(),
        expectsKey: true,
      });
    else {
      if (this.#containers.length > 1) this.#containers.pop();
      this.#endValue();
    }
    return true;
  }

  #readScalar(isLast: boolean): boolean {
    if (!isLast && endOf(CUT_SCALAR, this.#input, this.#at) >= 0) return false;
    const end = endOf(SCALAR, this.#input, this.#at);
    if (end < 0) {
      this.#containers = [{ key: this.#container.key, keys: undefined, expectsKey: false }];
      this.#place = 'prose';
    } else if (this.#input[this.#at] > '9') this.#keepTo(end);
    else this.#editNumber(this.#takeTo(end));
    return true;
  }

  /** An edited number becomes a string. `1.5e3` is also searched as 1500, which is what its reader sees. */
  #editNumber(written: string): void {
    for (const spelling of /e/i.test(written) ? [written, String(Number(written))] : [written]) {
      const edited = editText(this.#editor, spelling, { key: this.#container.key });
      if (edited === spelling) continue;
      this.#output.replace(written.length, () => JSON.stringify(edited));
      return;
    }
    this.#output.keep(written.length);
  }

  #readQuoted(isLast: boolean): boolean {
    const stop = endOfInside(this.#input, this.#at);
    const isClosed = this.#input[stop] === '"';
    const inside = this.#takeTo(isLast && !isClosed ? this.#input.length : stop);
    if (this.#place === 'key') this.#readKey(inside, isClosed || isLast);
    else this.#readString(inside, isClosed || isLast);
    if (!isClosed) return false;
    this.#keepTo(stop + 1);
    this.#endValue();
    return true;
  }

  /** A key is held until it is whole, since it may need a number to tell it from another. */
  #readKey(inside: string, isWhole: boolean): void {
    this.#key += inside;
    if (!isWhole) return;
    const container = this.#container;
    const key = decode(this.#key);
    const edited = editText(this.#editor, key, { level: this.#level + 1 });
    const unique = (container.keys as UniqueKeys).claim(key, edited);
    if (unique === key) this.#output.keep(this.#key.length);
    else this.#output.replace(this.#key.length, () => encode(unique));
    container.key = keyIn(container.parent, key);
    container.expectsKey = false;
    this.#key = '';
  }

  #readString(inside: string, isWhole: boolean): void {
    const { key } = this.#container;
    if (this.#inner || !isWhole || mayEditText(this.#editor, decode(inside), key)) {
      this.#inner ??= new StringReader(
        this.#output,
        (decoded) => new JsonReader(this.#editor, decoded, { key, level: this.#level + 1 }),
      );
      this.#inner.read(inside, isWhole);
    } else this.#output.keep(inside.length);
    if (isWhole) this.#inner = undefined;
  }

  /** After a whole document comes prose, which may hold another. */
  #endValue(): void {
    this.#place = this.#containers.length > 1 ? 'between' : 'prose';
  }

  /** The length of the input, if there is no match. */
  #find(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.exec(this.#input)?.index ?? this.#input.length;
  }

  #keepTo(end: number): void {
    if (end > this.#at) this.#output.keep(end - this.#at);
    this.#at = end;
  }

  #takeTo(end: number): string {
    const taken = this.#input.slice(this.#at, end);
    this.#at = end;
    return taken;
  }
}
