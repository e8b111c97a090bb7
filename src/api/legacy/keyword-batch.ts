import { normalizeKeywordAt, requireKeywordList, trimWhiteSpace } from '../../format/keyword.js';
import { MAX_KEYWORD_LENGTH } from '../../format/legacy-trie.js';
import { AcorError } from '../../support/errors.js';
import type { BatchOptions, BatchResult } from './types.js';

export type Change = 'add' | 'remove';

/** The keywords of one `addMany` or `removeMany`, each as it was typed and as it is stored. */
export class KeywordBatch {
  readonly #entries: { typed: string; stored: string }[] = [];
  readonly #failed: BatchResult['failed'] = [];

  constructor(
    change: Change,
    keywords: Iterable<string>,
    caseSensitive: boolean,
    mode: BatchOptions['mode'],
  ) {
    requireKeywordList(keywords);
    if (mode !== undefined && mode !== 'best-effort' && mode !== 'transactional') {
      throw new RangeError(`mode must be 'best-effort' or 'transactional', not ${String(mode)}`);
    }
    let index = 0;
    for (const keyword of keywords) {
      try {
        const stored = toStored(change, keyword, caseSensitive, index++);
        this.#entries.push({ typed: trimWhiteSpace(keyword), stored });
      } catch (error) {
        if (mode === 'transactional' || !(error instanceof AcorError)) throw error;
        this.#failed.push({ keyword: trimWhiteSpace(keyword), error });
      }
    }
  }

  get keywords(): string[] {
    return [...new Set(this.#entries.map(({ stored }) => stored))];
  }

  /** Of several spellings of one keyword, the first gets the credit. */
  report(changedKeywords: string[]): BatchResult & { changed: string[] } {
    const uncredited = new Set(changedKeywords);
    const changed: string[] = [];
    const skipped: string[] = [];
    for (const { typed, stored } of this.#entries)
      (uncredited.delete(stored) ? changed : skipped).push(typed);
    return { changed, failed: this.#failed, skipped };
  }
}

/** Go has no limit on length, so a longer keyword that it stored can still be removed. */
export function toStored(change: Change, keyword: string, caseSensitive: boolean, index?: number): string {
  const stored = normalizeKeywordAt(keyword, caseSensitive, index);
  if (change === 'remove' || stored.length <= MAX_KEYWORD_LENGTH) return stored;
  const place = index === undefined ? 'keyword' : `keyword at index ${index}`;
  const message = `${place} has ${stored.length} UTF-16 units, and V2 takes at most ${MAX_KEYWORD_LENGTH}`;
  throw new AcorError('INVALID_KEYWORD', message, { keyword, index });
}
