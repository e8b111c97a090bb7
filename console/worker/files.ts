// Reads the files that people drop or paste.
import { AcorError, loadMatcher } from 'acor-wasm';
import { type List, ListError, type ReadListOptions, readList } from 'acor-wasm/lists';
import type { Entry } from '../shared/entries.js';
import { linesOf } from '../shared/lines.js';
import type { FilePreview } from '../shared/model.js';

export interface FileList extends Pick<List, 'warnings' | 'truncated' | 'columns' | 'policy'> {
  entries: (string | Entry)[];
  /** The details that the file gives. Undefined for a snapshot file, which gives them all. */
  fields?: string[];
  format?: string;
  column?: string | number;
}

export async function readFile(file: Blob, options: ReadListOptions): Promise<FileList> {
  return /\.acor$/i.test(options.name ?? '')
    ? readSnapshot(file, options)
    : (readList(file, options) as Promise<FileList>);
}

async function readSnapshot(file: Blob, options: ReadListOptions): Promise<FileList> {
  const matcher = await loadMatcher(await file.arrayBuffer()).catch((error) => {
    if (!(error instanceof AcorError && error.code === 'CORRUPT')) throw error;
    throw new Error(
      'This is not a whole snapshot file: it is cut short or damaged, or is something else. Download it again.',
    );
  });
  if (matcher.caseSensitive !== options.caseSensitive) {
    throw new Error('Only one of this file and this dictionary tells capitals from small letters.');
  }
  const entries = [...matcher.entries()];
  const { limit = Infinity } = options;
  const truncated = entries.length > limit;
  return { entries: entries.slice(0, limit), policy: matcher.policy, warnings: [], truncated, columns: [] };
}

/** As a value, since an error loses its remedies on the way to the page. */
export function problemIn(error: unknown): Required<Pick<FilePreview, 'problem' | 'columns'>> {
  if (!(error instanceof ListError)) throw error;
  return { problem: { ...error, message: error.message }, columns: error.columns ?? [] };
}

/** One message a line, or a JSON array of strings in a `.json` file, whose messages can span lines. */
export async function readMessages(name: string, file: Blob): Promise<string[]> {
  const text = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes))
    .catch(() => undefined);
  // UTF-16 can pass for UTF-8, and would then match nothing.
  if (text === undefined || text.includes('\0')) {
    throw new Error(`“${name}” is not UTF-8 text. Save it as that, or paste its messages.`);
  }
  if (!/\.json$/i.test(name)) return linesOf(text);
  const messages = await new Response(text).json().catch(() => undefined);
  if (Array.isArray(messages) && messages.every((message) => typeof message === 'string')) return messages;
  throw new Error(`“${name}” must hold a JSON array of strings.`);
}
