// A name as a user name, a slug or a file's name spells it.
import type { Fold } from '../runtime/folds/folds.js';

const JOINERS = ['_', '-', '.'];
/** With the stop of `J. Smith`, or the comma of `Smith, John`. */
const BETWEEN_WORDS = /[.,]?\s/;

function spellingsOf(keyword: string): string[] {
  const words = keyword.split(BETWEEN_WORDS).filter(Boolean);
  return words.length < 2 ? [] : JOINERS.map((joiner) => words.join(joiner));
}

/**
 * `dana_scully`, `dana-scully`, `dana.scully`, and since emphasis passes over `_`, `DanaScully`. It spells the keyword
 * anew and leaves the text alone, so no match crosses the end of a sentence. No policy can name it.
 */
export const foldIdentifiers: Fold = { name: 'identifiers' as Fold['name'], load: () => ({ spellingsOf }) };
