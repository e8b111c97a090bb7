import type { Searcher } from '../runtime/searcher.js';
import type { Rewriter, SourceMatch } from '../runtime/types.js';
import { requireKnownOptions } from '../support/options.js';
import { type Chunks, editChatStream } from './chat-stream.js';
import { type Edit, MatchEditor, REDACT_OPTIONS, type RedactOptions, rewriteWhole } from './editor.js';
import { editingMiddleware, type ModelMiddleware } from './middleware.js';
import { PLACEHOLDERS, Placeholders, requireLabel } from './placeholders.js';

export interface PseudonymOptions<Data = unknown> extends RedactOptions<Data> {
  /** What a placeholder calls its match, as in `[NAME_1]`. Default, and where a function gives nothing: `'NAME'`. */
  label?: string | ((match: SourceMatch<Data>) => string | undefined);
  /** What `toJSON()` gave for the conversation so far. */
  table?: Record<string, string>;
}

export interface Pseudonyms {
  /** Swaps each match for its placeholder. */
  hide(text: string): string;
  /** Swaps each known placeholder for its text, as that was spelled. */
  restore(text: string): string;
  /** `restore` for a text that arrives in pieces. */
  restorer(): Rewriter;
  /** `restore` for chat-completion chunks, tool-call arguments included. */
  restoreChatStream<Chunk extends object>(chunks: Chunks<Chunk>): AsyncIterableIterator<Chunk>;
  /** For the AI SDK: hides in the prompt, and restores in the reply. */
  middleware(): ModelMiddleware;
  /** The table, from placeholder to text. It holds the names, so guard it as you guard them. */
  toJSON(): Record<string, string>;
}

const DEFAULT_LABEL = 'NAME';
/** For text that is itself a placeholder which a name already has. */
const LITERAL_LABEL = 'TEXT';

/**
 * Stable placeholders for the names in one conversation.
 *
 * @example pseudonyms.restore(await ask(pseudonyms.hide('Write to Dana Scully')))
 */
export function createPseudonyms<Data>(
  searcher: Searcher<Data>,
  options: PseudonymOptions<Data> = {},
): Pseudonyms {
  requireKnownOptions(options, { ...REDACT_OPTIONS, label: true, table: true });
  const { label = DEFAULT_LABEL, table = {}, ...search } = options;
  if (typeof label !== 'function') requireLabel(label);
  const placeholders = new Placeholders(table);
  const labelOf = (match: SourceMatch<Data>) =>
    requireLabel(typeof label === 'function' ? (label(match) ?? DEFAULT_LABEL) : label);
  const names = new MatchEditor(
    searcher,
    (match) => placeholders.placeholderFor(match.text, labelOf(match)),
    search,
  );
  const keepLiterals = (text: string) =>
    text.replace(PLACEHOLDERS, (literal) => placeholders.placeholderFor(literal, LITERAL_LABEL));

  function hide(text: string): string {
    for (const [literal] of requireText(text).matchAll(PLACEHOLDERS)) placeholders.reserve(literal);
    let hidden = '';
    let copied = 0;
    const write = (edit: Edit) => {
      hidden += keepLiterals(text.slice(copied, edit.start)) + edit.replacement;
      copied = edit.start + edit.text.length;
      return '';
    };
    rewriteWhole(names.open(write), text);
    return hidden + keepLiterals(text.slice(copied));
  }

  return {
    hide,
    restore: (text) => rewriteWhole(placeholders.open(), requireText(text)),
    restorer: () => placeholders.open(),
    restoreChatStream: (chunks) => editChatStream(placeholders, chunks),
    middleware: () => editingMiddleware(placeholders, hide),
    toJSON: () => placeholders.toJSON(),
  };
}

function requireText(text: string): string {
  if (typeof text !== 'string') throw new TypeError('text must be a string');
  return text;
}
