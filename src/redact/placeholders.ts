// The table of placeholders, and the way back from them to what they stand for.
import type { Rewriter } from '../runtime/types.js';
import { type Edit, type Editor, isObject } from './editor.js';

/**
 * `[NAME_1]`, and `[NAME_1.2]` for its second spelling. Since it has both of its brackets, putting one into a text
 * cannot make another out of what stands beside it.
 */
export const PLACEHOLDERS = /\[[A-Z][A-Z\d_]{0,39}_\d{1,9}(?:\.\d{1,9})?\]/g;
const ONE_PLACEHOLDER = new RegExp(`^${PLACEHOLDERS.source}$`);
const CUT_PLACEHOLDER = /^\[(?:[A-Z][A-Z\d_.]{0,59})?$/;
const LABEL = /^[A-Z][A-Z\d_]{0,39}$/;

/** As an editor, it restores. */
export class Placeholders implements Editor {
  /** A placeholder that a text already held stands for itself, so that no name is given it. */
  readonly #texts = new Map<string, string>();
  readonly #byText = new Map<string, string>();
  /** The placeholder of each name's first spelling, without its brackets. */
  readonly #stems = new Map<string, string>();
  /** The last number that was given after each prefix. */
  readonly #counts = new Map<string, number>();

  constructor(table: unknown) {
    if (!isObject(table) || Symbol.iterator in table)
      throw new TypeError('table must be an object from toJSON()');
    for (const [placeholder, text] of Object.entries(table)) {
      if (!ONE_PLACEHOLDER.test(placeholder) || typeof text !== 'string') {
        throw new TypeError('table must be an object from toJSON(), which maps placeholders to strings');
      }
      this.#add(placeholder, text);
    }
  }

  toJSON(): Record<string, string> {
    return Object.fromEntries(this.#texts);
  }

  reserve(placeholder: string): void {
    if (!this.#texts.has(placeholder)) this.#add(placeholder, placeholder);
  }

  placeholderFor(text: string, label: string): string {
    const known = this.#byText.get(text);
    if (known !== undefined) return known;
    const stem = this.#stems.get(nameOf(text));
    const prefix = stem === undefined ? `${label}_` : `${stem}.`;
    let count = (this.#counts.get(prefix) ?? (stem === undefined ? 0 : 1)) + 1;
    while (this.#texts.has(`[${prefix}${count}]`)) count++;
    this.#counts.set(prefix, count);
    return this.#add(`[${prefix}${count}]`, text);
  }

  mayEdit(text: string): boolean {
    return text.includes('[');
  }

  open(write = (edit: Edit) => edit.replacement): Rewriter {
    let held = '';
    let position = 0;
    const release = (length: number) => {
      const settled = held.slice(0, length).replace(PLACEHOLDERS, (text, at: number) => {
        return write({ start: position + at, text, replacement: this.#texts.get(text) ?? text });
      });
      held = held.slice(length);
      position += length;
      return settled;
    };
    return {
      push(piece) {
        if (typeof piece !== 'string') throw new TypeError('a piece must be a string');
        held += piece;
        const last = held.lastIndexOf('[');
        return release(last >= 0 && CUT_PLACEHOLDER.test(held.slice(last)) ? last : held.length);
      },
      flush: () => release(held.length),
    };
  }

  #add(placeholder: string, text: string): string {
    this.#texts.set(placeholder, text);
    if (!this.#byText.has(text)) this.#byText.set(text, placeholder);
    if (!this.#stems.has(nameOf(text)) && text !== placeholder) {
      this.#stems.set(nameOf(text), placeholder.slice(1, -1).split('.')[0]);
    }
    return placeholder;
  }
}

/** In capitals, with `_` for what a placeholder cannot hold. */
export function requireLabel(label: unknown): string {
  const plain = typeof label === 'string' ? label.toUpperCase().replace(/[ -]/g, '_') : '';
  if (LABEL.test(plain)) return plain;
  throw new TypeError(
    'label must be a string of up to 40 ASCII letters, digits, spaces, - and _, with a letter first',
  );
}

/** What the spellings of one name share. */
function nameOf(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ');
}
