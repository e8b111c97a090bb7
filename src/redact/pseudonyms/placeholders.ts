// The table from placeholders to what they stand for.
import { isObject } from '../value.js';
import { Spellings } from './spellings.js';

/** `[NAME_1]`, and `[NAME_1.2]` for the same name in its second spelling. */
const PLACEHOLDER = /^\[[A-Z][A-Z\d_]{0,39}_\d{1,9}(?:\.\d{1,9})?\]$/;
const LABEL = /^[A-Z][A-Z\d_]{0,39}$/;

export class Placeholders {
  /** A placeholder that a user's text already held stands for itself, so that no name is given it. */
  readonly #texts = new Map<string, string>();
  readonly #byText = new Map<string, string>();
  /** The placeholder of each name's first spelling, without its brackets. */
  readonly #stems = new Map<string, string>();
  /** The last number that was given after each prefix. */
  readonly #counts = new Map<string, number>();
  readonly #labels = new Set<string>();
  #spellings: Spellings | undefined;

  constructor(table: unknown) {
    if (!isObject(table) || Symbol.iterator in table)
      throw new TypeError('table must be an object from toJSON()');
    for (const [placeholder, text] of Object.entries(table)) {
      if (!PLACEHOLDER.test(placeholder) || typeof text !== 'string') {
        throw new TypeError('table must be an object from toJSON(), which maps placeholders to strings');
      }
      this.#add(placeholder, text);
    }
  }

  /** For the labels that are in use. */
  get spellings(): Spellings {
    this.#spellings ??= new Spellings(this.#labels);
    return this.#spellings;
  }

  toJSON(): Record<string, string> {
    return Object.fromEntries(this.#texts);
  }

  /** Undefined for a placeholder that is unknown, or that the user wrote. */
  textOf(placeholder: string): string | undefined {
    const text = this.#texts.get(placeholder);
    return text === placeholder ? undefined : text;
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

  #add(placeholder: string, text: string): string {
    this.#texts.set(placeholder, text);
    if (text === placeholder) return placeholder;
    if (!this.#byText.has(text)) this.#byText.set(text, placeholder);
    if (!this.#stems.has(nameOf(text))) this.#stems.set(nameOf(text), placeholder.slice(1, -1).split('.')[0]);
    const label = placeholder.slice(1, placeholder.lastIndexOf('_'));
    if (!this.#labels.has(label)) this.#spellings = undefined;
    this.#labels.add(label);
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
