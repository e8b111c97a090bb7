// Edits the inside of a JSON string: it searches what the escapes mean, and keeps them as they are written.
import type { Rewriter } from '../runtime/types.js';
import type { Edit, Editor } from './editor.js';

/** Each stands for one UTF-16 unit. In broken JSON, a backslash that starts none of them stands for itself. */
const ESCAPES = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])/g;
const ESCAPE_HERE = new RegExp(ESCAPES, 'y');
const CUT_ESCAPE = /\\(?:u[\da-fA-F]{0,3})?$/y;
const LETTERS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export function decode(written: string): string {
  if (!written.includes('\\')) return written;
  return written.replace(ESCAPES, (code) =>
    code[1] === 'u' ? String.fromCharCode(Number.parseInt(code.slice(2), 16)) : (LETTERS[code[1]] ?? code[1]),
  );
}

/** The length of the character or escape at `at`. */
function widthAt(written: string, at: number): number {
  if (written[at] !== '\\') return 1;
  ESCAPE_HERE.lastIndex = at;
  return ESCAPE_HERE.test(written) ? ESCAPE_HERE.lastIndex - at : 1;
}

/** Where a string's inside stops: at `closer`, at an escape that the end of the text cuts short, or at that end. */
export function endOfInside(text: string, from: number, closer = '"'): number {
  let at = from;
  for (; at < text.length && text[at] !== closer; at += widthAt(text, at)) {
    CUT_ESCAPE.lastIndex = at;
    if (text[at] === '\\' && CUT_ESCAPE.test(text)) break;
  }
  return at;
}

/** No piece but the last may end inside an escape. */
export class JsonStringRewriter implements Rewriter {
  readonly #rewriter: Rewriter;
  readonly #edits: Edit[] = [];
  /** What is not yet given out, as it is written, and how many decoded units came before it. */
  #held = '';
  #position = 0;

  constructor(editor: Editor) {
    // Each edit is noted and left undone, so the length of the output tells how much of the input is settled.
    this.#rewriter = editor.open((edit) => {
      this.#edits.push(edit);
      return edit.text;
    });
  }

  push(written: string): string {
    this.#held += written;
    return this.#release(this.#rewriter.push(decode(written)).length);
  }

  flush(): string {
    return this.#release(this.#rewriter.flush().length);
  }

  #release(units: number): string {
    const settled = this.#position + units;
    let output = '';
    for (const { start, text, replacement } of this.#edits.splice(0)) {
      output += this.#takeTo(start);
      const written = this.#takeTo(start + text.length);
      output += replacement === text ? written : JSON.stringify(replacement).slice(1, -1);
    }
    return output + this.#takeTo(settled);
  }

  #takeTo(position: number): string {
    const held = this.#held;
    let at = 0;
    for (; this.#position < position; this.#position++) at += widthAt(held, at);
    this.#held = held.slice(at);
    return held.slice(0, at);
  }
}
