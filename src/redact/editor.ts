// What to change in a text, apart from where the text stands: in JSON, in a model's reply or in a prompt.
import type { Searcher } from '../runtime/searcher.js';
import type { FilterOptions, Replacement, Rewriter, RewriteStreamOptions } from '../runtime/types.js';
import { type OptionNames, requireKnownOptions, requireOneOf } from '../support/options.js';

export interface RedactOptions<Data = unknown> extends FilterOptions<Data> {
  /** Default `'merge'`, which leaves no part of any match. */
  overlaps?: RewriteStreamOptions['overlaps'];
}

export interface Edit {
  /** In UTF-16 units from the start of the text. */
  start: number;
  /** What is there. */
  text: string;
  replacement: string;
}

export interface Editor {
  /** False only if the whole text needs no edit. */
  mayEdit(text: string): boolean;
  /** Starts on a text that arrives in pieces. `write` gives the output for each edit. */
  open(write?: (edit: Edit) => string): Rewriter;
}

export const DEFAULT_REPLACEMENT = '[redacted]';
export const REDACT_OPTIONS: OptionNames<RedactOptions> = {
  wholeWord: true,
  isWordChar: true,
  allow: true,
  where: true,
  policy: true,
  overlaps: true,
};

/** Replaces a searcher's matches. It does not search yet, so a dictionary may still be loading. */
export class MatchEditor<Data> implements Editor {
  readonly #searcher: Searcher<Data>;
  readonly #replacement: Replacement<Data>;
  readonly #options: RedactOptions<Data> | undefined;

  constructor(
    searcher: Searcher<Data>,
    replacement: Replacement<Data>,
    options: RedactOptions<Data> | undefined,
  ) {
    if (typeof searcher?.rewriter !== 'function') {
      throw new TypeError('the first argument must be a matcher or a dictionary');
    }
    if (typeof replacement !== 'string' && typeof replacement !== 'function') {
      throw new TypeError('replacement must be a string or a function');
    }
    if (options !== undefined) {
      requireKnownOptions(options, REDACT_OPTIONS);
      requireOneOf('overlaps', options.overlaps, ['merge', 'leftmost-longest']);
    }
    this.#searcher = searcher;
    this.#replacement = replacement;
    this.#options = options;
  }

  mayEdit(text: string): boolean {
    return this.#searcher.contains(text, this.#options);
  }

  open(write?: (edit: Edit) => string): Rewriter {
    const options = { ...this.#options, overlaps: this.#options?.overlaps ?? 'merge' };
    const given = this.#replacement;
    if (!write) return this.#searcher.rewriter(given, options);
    return this.#searcher.rewriter((match) => {
      const { start, text } = match;
      const replacement = typeof given === 'string' ? given : given(match);
      if (typeof replacement !== 'string') throw new TypeError('replacement must return a string');
      return write({ start, text, replacement });
    }, options);
  }
}

export function rewriteWhole(rewriter: Rewriter, text: string): string {
  return rewriter.push(text) + rewriter.flush();
}

export function editText(editor: Editor, text: string): string {
  return editor.mayEdit(text) ? rewriteWhole(editor.open(), text) : text;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A copy of a JSON value with its strings, keys and numbers edited. */
export function editValue(value: unknown, edit: (text: string) => string): unknown {
  if (typeof value === 'string') return edit(value);
  if (typeof value === 'number') {
    const edited = edit(String(value));
    return edited === String(value) ? value : edited;
  }
  if (Array.isArray(value)) return value.map((item) => editValue(item, edit));
  if (!isObject(value)) return value;
  if (typeof value.toJSON === 'function') return editValue(value.toJSON(), edit);
  const fields = new Map<string, unknown>();
  for (const [key, item] of Object.entries(value)) {
    const edited = edit(key);
    // Two names that are redacted alike would leave one field.
    let free = edited;
    while (fields.has(free)) free += ` (${fields.size + 1})`;
    fields.set(free, editValue(item, edit));
  }
  return Object.fromEntries(fields);
}
