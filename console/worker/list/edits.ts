// From what a person saves in a form to the edits of a draft. Each names what the person was shown, and is refused if
// that has changed since, so that a form which was left open cannot overwrite newer work.
import type { Policy } from 'acor-wasm';
import { type Entry, identityOf, textOf } from '../../shared/entries.js';
import { partsOf, policyOf } from '../../shared/policy.js';
import { checkedEntries, checkedPolicy } from './checked.js';
import type { Contents } from './contents.js';
import type { Edit } from './draft.js';
import { type Held, hold, holdPart, keyOf, unhold } from './held.js';
import type { Proposal } from './proposal.js';

const CHANGED = 'It has just been changed elsewhere. Look at it again.';

/** `saved` is what was typed, in the form that the list now has it. */
export interface Saving<Saved> {
  edits: Edit[];
  saved: Saved | undefined;
}

export function without(entries: Entry[], entry: Entry): Entry[] {
  return entries.filter((one) => identityOf(one) !== identityOf(entry));
}

/** The entry as the list has it now. */
export function currentEntry(contents: Contents, entry: Entry): Entry | undefined {
  return contents.entriesOf(keyOf(entry)).find((one) => identityOf(one) === identityOf(entry));
}

export function editsOf(proposal: Proposal, next: Iterable<[key: string, held: Held]>): Edit[] {
  const edits: Edit[] = [];
  for (const [key, held] of next)
    if (held !== proposal.contents.get(key)) edits.push(proposal.editOf(key, held));
  return edits;
}

/** Without `shown` it adds, and without `typed` it removes. */
export async function entryEdits(proposal: Proposal, shown?: Entry, typed?: Entry): Promise<Saving<Entry>> {
  const { contents } = proposal;
  const next = new Map<string, Held>();
  if (shown) {
    const current = currentEntry(contents, shown);
    if (!current || textOf(current) !== textOf(shown)) throw new Error(CHANGED);
    next.set(keyOf(shown), hold(without(contents.entriesOf(keyOf(shown)), shown)));
  }
  const [saved] = await checkedEntries(typed ? [typed] : [], contents.caseSensitive);
  if (saved) {
    const key = keyOf(saved);
    const others = next.has(key) ? unhold(key, next.get(key) as Held) : contents.entriesOf(key);
    if (without(others, saved).length < others.length) {
      throw new Error('The list has this entry already. Find it in the table and edit it there.');
    }
    next.set(key, hold([...others, saved]));
  }
  return { edits: editsOf(proposal, next), saved: saved && JSON.parse(textOf(saved)) };
}

/** `key` names the part that was opened, if one was. A rule that is renamed gets a new key. */
export async function partEdits(
  proposal: Proposal,
  key: string | undefined,
  shown?: Policy,
  typed?: Policy,
): Promise<Saving<Policy>> {
  const { contents } = proposal;
  const next = new Map<string, Held>();
  if (key !== undefined) {
    if (contents.get(key) !== holdPart(shown)) throw new Error(CHANGED);
    next.set(key, null);
  }
  const [[typedKey, saved] = []] = partsOf(await checkedPolicy(typed));
  if (typedKey !== undefined) {
    if (typedKey !== key && contents.parts.has(typedKey)) throw new Error('Another rule has this name.');
    next.set(typedKey, holdPart(saved));
  }
  await checkedPolicy(contents.with(next).policy);
  return { edits: editsOf(proposal, next), saved };
}

/** Folds and allowed phrases join those that the policy has. Other settings, and rules of the same name, replace. */
export async function policyEdits(
  proposal: Proposal,
  given: Policy,
  isReplacement: boolean,
): Promise<Edit[]> {
  const { policy, parts } = proposal.contents;
  const joined = { ...given };
  for (const list of isReplacement ? [] : (['folds', 'allow'] as const)) {
    if (given[list]) joined[list] = [...new Set([...(policy?.[list] ?? []), ...given[list]])];
  }
  const kept = new Map([...(isReplacement ? [] : parts), ...partsOf(joined)]);
  const next = partsOf(await checkedPolicy(policyOf([...kept.values()])));
  const keys = new Set([...parts.keys(), ...next.keys()]);
  return editsOf(
    proposal,
    Array.from(keys, (key): [string, Held] => [key, holdPart(next.get(key))]),
  );
}
