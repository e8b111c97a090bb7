import type { Searcher } from '../../runtime/searcher.js';
import type { Rewriter, SourceMatch } from '../../runtime/types.js';
import { requireKnownOptions } from '../../support/options.js';
import { EditedText, type Editor, NO_EDITS } from '../editor.js';
import { editingFetch, FETCH_OPTIONS, type Fetch, type FetchOptions } from '../http/fetch.js';
import { MatchEditor, REDACT_OPTIONS, type RedactOptions } from '../match-editor.js';
import { editingMiddleware, type ModelMiddleware } from '../models/middleware.js';
import type { Traffic } from '../models/traffic.js';
import { type Chunks, editChatStream } from '../streams/chat.js';
import { hidingEditor, restoringEditor } from './editors.js';
import { Placeholders, requireLabel } from './placeholders.js';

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
  /** For any client, as `redactingFetch` is: hides in the request, and restores in the reply. */
  fetch(options?: FetchOptions): Fetch;
  /** The table, from placeholder to text. It holds the names, so guard it as you guard them. */
  toJSON(): Record<string, string>;
}

const DEFAULT_LABEL = 'NAME';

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
  const hiding = hidingEditor(names, placeholders);
  const restoring = restoringEditor(placeholders);
  // Reasoning that may be signed keeps its placeholders both ways, so it goes back as it came, from any process.
  const traffic: Traffic = {
    request: { text: hiding, reasoning: names },
    reply: { text: restoring, reasoning: NO_EDITS },
    finder: restoring,
    error: names,
  };

  return {
    hide: (text) => plain(hiding).flush(requireText(text)),
    restore: (text) => plain(restoring).flush(requireText(text)),
    restorer: () => plain(restoring),
    restoreChatStream: (chunks) => editChatStream(traffic, chunks),
    middleware: () => editingMiddleware(traffic, true),
    fetch(fetchOptions = {}) {
      requireKnownOptions(fetchOptions, FETCH_OPTIONS);
      return editingFetch(traffic, searcher, search, fetchOptions);
    },
    toJSON: () => placeholders.toJSON(),
  };
}

/** It takes no text for JSON, so that restoring what was hidden gives back every character. */
function plain(editor: Editor): EditedText {
  return new EditedText((output) => editor.open(output));
}

function requireText(text: string): string {
  if (typeof text !== 'string') throw new TypeError('text must be a string');
  return text;
}
