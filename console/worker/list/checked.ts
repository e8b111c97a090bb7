// The library checks what people type, and gives it its one form.
import { AcorError, createMatcher, type Policy } from 'acor-wasm';
import type { Entry } from '../../shared/entries.js';
import type { EntryProblem } from '../../shared/model.js';
import { sentence } from '../../shared/words.js';
import { asInput } from './held.js';

/** The library's messages begin by naming the entry, which a form has no need of. */
const ENTRY_NAMED = /^the (?:entry|keyword)(?: at index \d+)?(?: \("(?:[^"\\]|\\.)*"…?\))?/;

export async function checkedEntries(entries: Entry[], caseSensitive: boolean): Promise<Iterable<Entry>> {
  return (await createMatcher(asInput(entries), { caseSensitive })).entries();
}

export async function checkedPolicy(policy: Policy | undefined): Promise<Policy | undefined> {
  return (await createMatcher([], { policy })).policy;
}

/** As a value, since an error loses its position on the way to the page. */
export function entryProblemIn(error: unknown): EntryProblem {
  if (!(error instanceof AcorError && error.code === 'INVALID_KEYWORD')) throw error;
  const { message, keyword, position } = error;
  return {
    message: sentence(message.replace(ENTRY_NAMED, 'it')),
    ...(position !== undefined && { pattern: keyword, position }),
  };
}
