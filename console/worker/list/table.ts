// The rows of the Entries screen. A search looks in exactly the words that the table shows, the draft's among them.
import { type Entry, nameOf } from '../../shared/entries.js';
import { type EntryRow, type Page, pageOf } from '../../shared/model.js';
import { fieldsOf, readValue } from '../../shared/values.js';
import { dataOf, rulesOf } from '../../shared/words.js';
import type { Contents, Download } from './contents.js';
import { BARE, unhold } from './held.js';
import type { Proposal } from './proposal.js';

const SUGGESTING_ENTRIES = 20_000;
const MAX_SUGGESTIONS = 40;

/** A download's keys in order, and from its first search on their words. */
const indexes = new WeakMap<Download, { keys: string[]; words?: string[] }>();
/** The next page of a search is likely to be asked for next. */
const lastSearches = new WeakMap<Proposal, { wanted: string; keys: string[] }>();

function wordsOf(entries: Entry[]): string {
  return entries
    .flatMap((entry) => [nameOf(entry), ...rulesOf(entry), ...dataOf(entry)])
    .join('\n')
    .toLowerCase();
}

function findDownloaded(download: Download, wanted: string): string[] {
  const index = indexes.get(download) ?? { keys: [...download.held.keys()].sort() };
  indexes.set(download, index);
  if (wanted === '') return index.keys;
  index.words ??= index.keys.map((key) => {
    const held = download.held.get(key) ?? null;
    return held === BARE ? key.toLowerCase() : wordsOf(unhold(key, held));
  });
  const { keys, words } = index;
  return keys.filter((_, i) => words[i].includes(wanted));
}

/** The draft's new keys come first. */
function find(proposal: Proposal, wanted: string): string[] {
  const { download, changes } = proposal.contents;
  const added: string[] = [];
  const others = findDownloaded(download, wanted).filter((key) => !changes.has(key));
  for (const [key, held] of changes) {
    const state = proposal.stateOf(key);
    if (held === null && state === undefined) continue;
    if (wanted && !`${wordsOf(proposal.shownOf(key).entries)}\n${state ?? ''}`.includes(wanted)) continue;
    (state === 'added' ? added : others).push(key);
  }
  return added.sort().concat(others.sort());
}

export function rowsOf(proposal: Proposal, search: string, page: number): Page<EntryRow> {
  const wanted = search.toLowerCase();
  const last = lastSearches.get(proposal);
  const keys = last?.wanted === wanted ? last.keys : find(proposal, wanted);
  lastSearches.set(proposal, { wanted, keys });
  const items = pageOf(keys, page).items.flatMap((key) =>
    proposal.shownOf(key).entries.map((entry) => ({ key, entry, state: proposal.stateOf(key) })),
  );
  return { items, total: keys.length };
}

/** The names in the data of the first entries, each with its first values, for forms to suggest. */
export function suggestionsOf(contents: Contents): Map<string, string[]> {
  const names = new Map<string, Set<string>>();
  let entries = 0;
  for (const { data } of contents.entries()) {
    if (++entries > SUGGESTING_ENTRIES) break;
    for (const { name, value } of fieldsOf(data)) {
      if (name !== '' && !names.has(name) && names.size < MAX_SUGGESTIONS) names.set(name, new Set());
      const values = names.get(name);
      for (const item of [readValue(value)].flat()) {
        if (values && values.size < MAX_SUGGESTIONS && typeof item !== 'object') values.add(String(item));
      }
    }
  }
  return new Map([...names].map(([name, values]) => [name, [...values].sort()]));
}
