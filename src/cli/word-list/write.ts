// Prints a dictionary as a list.
import { storedKeywordOf } from '../../format/details.js';
import type { Entries } from '../../format/entry.js';
import { hasDetails, sortedEntries, type WriteListOptions, writeList } from '../../lists/write.js';
import { escapeControls, printJson, report, writeOut } from '../output.js';
import { asUsageError } from './messages.js';

interface PrintOptions extends WriteListOptions {
  /** With true, JSON states the case policy even if no keyword has details. With false, details are left out. */
  entries?: boolean;
}

/** Keywords without details are a JSON array of strings, which Go's `acor dictionary replace` reads too. */
export function printList(list: Entries, { entries, ...options }: PrintOptions): Promise<void> {
  const { format = 'json', caseSensitive = false } = options;
  const all = sortedEntries(list, caseSensitive);
  const sorted =
    entries === false ? Array.from(new Set(all.map(storedKeywordOf)), (keyword) => ({ keyword })) : all;
  if (format === 'json' && !entries && !sorted.some(hasDetails)) {
    if (caseSensitive && entries === undefined)
      report('an array does not say that the dictionary is case-sensitive. To keep that, pass --entries');
    return printJson(sorted.map(({ keyword }) => keyword));
  }
  try {
    const text = writeList(sorted, { format, caseSensitive });
    // In JSON an escape means the character. Elsewhere it would change a keyword, so only a terminal gets them.
    if (format !== 'json' && !process.stdout.isTTY) return writeOut(text);
    return writeOut(text.split(/\r?\n/).map(escapeControls).join('\n'));
  } catch (error) {
    throw asUsageError(undefined, error);
  }
}
