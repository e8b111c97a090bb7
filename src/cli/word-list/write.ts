// Prints a dictionary as a list.
import { storedKeywordOf } from '../../format/details.js';
import type { Entries, Entry } from '../../format/entry.js';
import { hasDetails, sortedEntries, type WriteListOptions, writeList } from '../../lists/write.js';
import { escapeControls, printJson, report, writeOut } from '../output.js';
import { asUsageError } from './messages.js';

interface PrintOptions extends WriteListOptions {
  /** With true, JSON states the case policy even if nothing else needs it. With false, only keywords are printed. */
  entries?: boolean;
}

/** A pattern is no keyword, and one that needs `near` would match far more without it. */
function keywordsOf(entries: Entry[]): Entry[] {
  const listed = entries.filter(({ pattern, near }) => pattern === undefined && near === undefined);
  if (listed.length < entries.length)
    report(`left out ${entries.length - listed.length} of the entries, which are patterns or need near`);
  return Array.from(new Set(listed.map(storedKeywordOf)), (keyword) => ({ keyword }));
}

/** Keywords that ignore case, with no details or policy, are a JSON array of strings, which Go's `acor dictionary replace` reads too. */
export function printList(list: Entries, { entries, ...options }: PrintOptions): Promise<void> {
  const { format = 'json', caseSensitive = false } = options;
  const all = sortedEntries(list, caseSensitive);
  const policy = entries === false ? undefined : options.policy;
  const sorted = entries === false ? keywordsOf(all) : all;
  if (format === 'json' && !(entries ?? (caseSensitive || policy || sorted.some(hasDetails))))
    return printJson(sorted.map(({ keyword }) => keyword));
  try {
    const text = writeList(sorted, { format, caseSensitive, policy });
    // In JSON an escape means the character. Elsewhere it would change a keyword, so only a terminal gets them.
    if (format !== 'json' && !process.stdout.isTTY) return writeOut(text);
    return writeOut(text.split(/\r?\n/).map(escapeControls).join('\n'));
  } catch (error) {
    throw asUsageError(undefined, error);
  }
}
