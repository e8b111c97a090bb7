// An entry that is being typed: what is wrong with it, or what it finds in the person's examples.
import { createMatcher } from 'acor-wasm';
import { conditionsOf, type Entry } from '../../shared/entries.js';
import type { Examination } from '../../shared/model.js';
import { checkedEntries, entryProblemIn } from '../list/checked.js';
import type { Contents } from '../list/contents.js';
import { asInput } from '../list/held.js';
import { segmentsOf } from './outcome.js';

export async function examine(
  { caseSensitive, policy }: Contents,
  entry: Entry,
  examples: string[],
): Promise<Examination> {
  try {
    // As entries of their own, so that a fault in one of them names that pattern.
    const nearby = [entry.near, entry.unless].flatMap(conditionsOf).flatMap(({ any }) => any);
    await checkedEntries(
      nearby.filter((item) => typeof item !== 'string'),
      caseSensitive,
    );
    const matcher = await createMatcher(asInput([entry]), { caseSensitive, policy });
    const marked = (text: string) =>
      matcher.findMatches(text).map((match) => ({ ...match, action: 'mask' as const }));
    return { examples: examples.map((text) => segmentsOf(text, marked(text))) };
  } catch (error) {
    return { problem: entryProblemIn(error), examples: [] };
  }
}
