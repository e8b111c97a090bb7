// Reads the files that people drop or paste.
import { type Entry, loadMatcher } from 'acor-wasm';
import { type List, ListError, type ReadListOptions, readList } from 'acor-wasm/lists';
import { linesOf } from '../lines.js';
import type { Preview } from '../model.js';

const PREVIEW_ROWS = 10;

type Read = Pick<List, 'entries' | 'warnings' | 'truncated' | 'columns'> & Partial<List>;

export async function readFile(file: Blob, options: ReadListOptions): Promise<Read> {
  if (/\.acor$/i.test(options.name ?? '')) return readSnapshot(file, options);
  const list = await readList(file, options);
  const hasOnlyKeywords = list.format === 'json' ? list.column === undefined : list.columns.length <= 1;
  if (!hasOnlyKeywords) return list;
  // Such a list says nothing of rules, so its keywords become strings, which keep the rules that they have.
  const entries = list.entries.map((item) =>
    typeof item !== 'string' && Object.keys(item).length === 1 ? item.keyword : item,
  );
  return { ...list, entries };
}

async function readSnapshot(file: Blob, options: ReadListOptions): Promise<Read> {
  const matcher = await loadMatcher(await file.arrayBuffer());
  if (matcher.caseSensitive !== options.caseSensitive) {
    throw new Error('Only one of this file and this dictionary tells capitals from small letters.');
  }
  const entries = [...matcher.entries()];
  const { limit = Infinity } = options;
  return { entries: entries.slice(0, limit), warnings: [], truncated: entries.length > limit, columns: [] };
}

export async function previewFile(file: Blob, options: ReadListOptions): Promise<Preview> {
  try {
    const list = await readFile(file, { ...options, limit: PREVIEW_ROWS });
    return {
      ...list,
      entries: list.entries.map((item): Entry => (typeof item === 'string' ? { keyword: item } : item)),
    };
  } catch (error) {
    return { entries: [], truncated: false, warnings: [], ...problemIn(error) };
  }
}

/** As a value, since an error loses its remedies on the way to the page. */
export function problemIn(error: unknown): Required<Pick<Preview, 'problem' | 'columns'>> {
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
