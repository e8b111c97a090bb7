// What to change in a text, apart from where the text stands: in JSON, in a model's reply or in a prompt.
import type { Rewriter } from '../runtime/types.js';
import type { Key } from './key.js';

/** Is told the fate of each stretch of the input, in order, as soon as that is settled. */
export interface Output {
  keep(length: number): void;
  /** `replacement` may have effects, such as giving out a pseudonym, so only an output that writes calls it. */
  replace(length: number, replacement: () => string): void;
}

export interface Reader {
  /** By the end of the last piece, all of the input is settled. */
  read(piece: string, isLast: boolean): void;
}

/** `key` is where the text stands in JSON or in an object, if it does. */
export interface Editor {
  /** False only if the whole text needs no edit. */
  mayEdit(text: string, key?: Key): boolean;
  open(output: Output, key?: Key): Reader;
}

export const NO_EDITS: Editor = {
  mayEdit: () => false,
  open: (output) => ({ read: (piece) => output.keep(piece.length) }),
};

/** Builds the edited text. Each `flush` ends one text, and the next `push` begins another. */
export class EditedText implements Output, Rewriter {
  readonly #open: (output: Output) => Reader;
  #reader: Reader | undefined;
  #unsettled = '';
  #settled = '';

  constructor(open: (output: Output) => Reader) {
    this.#open = open;
  }

  push(piece: string): string {
    if (typeof piece !== 'string') throw new TypeError('a piece must be a string');
    return this.#read(piece, false);
  }

  flush(lastPiece = ''): string {
    const rest = this.#read(lastPiece, true);
    this.#reader = undefined;
    return rest;
  }

  keep(length: number): void {
    this.#settled += this.#unsettled.slice(0, length);
    this.#unsettled = this.#unsettled.slice(length);
  }

  replace(length: number, replacement: () => string): void {
    this.#settled += replacement();
    this.#unsettled = this.#unsettled.slice(length);
  }

  #read(piece: string, isLast: boolean): string {
    this.#unsettled += piece;
    this.#settled = '';
    this.#reader ??= this.#open(this);
    this.#reader.read(piece, isLast);
    return this.#settled;
  }
}

export interface Span {
  start: number;
  end: number;
  replacement: () => string;
}

/** Notes where the edits are, and makes none. */
export class Spans implements Output {
  readonly found: Span[] = [];
  settled = 0;

  static in(editor: Editor, text: string, key?: Key): Span[] {
    const spans = new Spans();
    if (editor.mayEdit(text, key)) editor.open(spans, key).read(text, true);
    return spans.found;
  }

  keep(length: number): void {
    this.settled += length;
  }

  replace(length: number, replacement: () => string): void {
    this.found.push({ start: this.settled, end: this.settled + length, replacement });
    this.settled += length;
  }
}

/** Gives `editor` only text that `guard` has settled, so a guard that throws at a match lets none of it out. */
export function guarded(editor: Editor, guard: Editor): Editor {
  return {
    mayEdit: (text, key) => guard.mayEdit(text, key) || editor.mayEdit(text, key),
    open(output, key) {
      const reader = editor.open(output, key);
      const cleared = new Spans();
      const watcher = guard.open(cleared, key);
      let held = '';
      return {
        read(piece, isLast) {
          const before = cleared.settled;
          watcher.read(piece, isLast);
          held += piece;
          reader.read(held.slice(0, cleared.settled - before), isLast);
          held = held.slice(cleared.settled - before);
        },
      };
    },
  };
}
