// From what a person does to the edits of a draft.
import { createMatcherSync, type Entry, normalizeKeyword } from 'acor-wasm';
import { BARE, type Held, hold, identityOf, keywordOf, textOf, unhold } from './contents.js';
import type { Edit, Proposal } from './draft.js';

/** The library checks entries and gives them their one form. */
function normalized(entries: Entry[], caseSensitive: boolean): Iterable<Entry> {
  return createMatcherSync(entries, { caseSensitive }).entries();
}

function without(entries: Entry[], entry: Entry): Entry[] {
  return entries.filter((one) => identityOf(one) !== identityOf(entry));
}

/** Replaces the entry that a person was shown. Without the one it adds, and without the other it removes. */
export function entryEdits(proposal: Proposal, shown: Entry | undefined, typed: Entry | undefined): Edit[] {
  const { contents } = proposal;
  const edits = new Map<string, Edit>();
  if (shown) {
    const keyword = keywordOf(shown);
    const current = contents.entriesOf(keyword);
    const others = without(current, shown);
    const edit = proposal.editOf(keyword, hold(others));
    // Someone published a change to it while the form was open. That is a conflict, as if the edit were older.
    if (!proposal.edits.has(keyword) && !current.some((one) => textOf(one) === textOf(shown))) {
      edit[1] = hold([...others, shown]);
    }
    edits.set(keyword, edit);
  }
  for (const entry of normalized(typed ? [typed] : [], contents.caseSensitive)) {
    const keyword = keywordOf(entry);
    const [, before, held] = edits.get(keyword) ?? proposal.editOf(keyword, contents.get(keyword));
    const others = unhold(keyword, held);
    if (without(others, entry).length < others.length) {
      throw new Error('The list has this keyword already. Find it in the table and edit it there.');
    }
    edits.set(keyword, [keyword, before, hold([...others, entry])]);
  }
  return [...edits.values()];
}

/** As in a write, a string keeps the details that its keyword has, and an object sets them. */
export function importEdits(proposal: Proposal, list: (string | Entry)[], isReplacement: boolean): Edit[] {
  const { contents } = proposal;
  const { caseSensitive } = contents;
  const next = new Map<string, Held>();
  for (const item of list) {
    if (typeof item !== 'string') continue;
    const keyword = normalizeKeyword(item, { caseSensitive });
    next.set(keyword, contents.get(keyword) ?? BARE);
  }
  const objects = list.filter((item) => typeof item !== 'string');
  for (const entry of normalized(objects, caseSensitive)) {
    const keyword = keywordOf(entry);
    const others = unhold(keyword, next.get(keyword) ?? (isReplacement ? null : contents.get(keyword)));
    next.set(keyword, hold([...without(others, entry), entry]));
  }
  if (isReplacement)
    for (const keyword of contents.keywords()) if (!next.has(keyword)) next.set(keyword, null);
  const edits: Edit[] = [];
  for (const [keyword, held] of next)
    if (held !== contents.get(keyword)) edits.push(proposal.editOf(keyword, held));
  return edits;
}
