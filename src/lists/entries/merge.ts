// Makes one entry of two: a file's entry over a stored one, or a keyword's several rows.
import type { Entry } from '../../format/entry.js';
import { isPlainObject } from '../../format/fields.js';
import { patternEntry, RULES } from './columns.js';

/**
 * The entry to write for one of a list's entries, so that it keeps the stored details that the file says nothing
 * of. `fields` are the list's. A string is returned as it is, since a write keeps its details anyway.
 *
 * @example dictionary.update({ add: [mergeEntry(list.entries[0], stored, list.fields)] })
 */
export function mergeEntry(
  entry: string | Entry,
  stored: string | Entry | undefined,
  fields: readonly string[],
): string | Entry {
  if (typeof entry === 'string' || typeof stored !== 'object') return entry;
  const merged =
    entry.pattern === undefined ? { ...entry } : Object.assign(patternEntry(entry.pattern), entry);
  for (const rule of RULES) {
    if (!fields.includes(rule) && entry[rule] === undefined && stored[rule] !== undefined)
      Object.assign(merged, { [rule]: stored[rule] });
  }
  const data = fields.includes('data') ? entry.data : mergeData(entry.data, stored.data, fields);
  if (data !== undefined) merged.data = data;
  return merged;
}

/** As in a policy, a field's name ignores case. It keeps the spelling that is stored. */
function mergeData(given: unknown, stored: unknown, fields: readonly string[]): unknown {
  if (stored === undefined) return given;
  if (given === undefined && !isPlainObject(stored)) return stored;
  const keyOf = (name: string) => `data.${name.toLowerCase()}`;
  const replaced = new Set(fields.map((field) => field.toLowerCase()));
  const old = Object.entries(asFields(stored));
  const storedNames = new Map(old.map(([name]) => [keyOf(name), name]));
  const all = [
    ...old.filter(([name]) => !replaced.has(keyOf(name))),
    ...Object.entries(asFields(given)).map(([name, value]) => [storedNames.get(keyOf(name)) ?? name, value]),
  ];
  return all.length > 0 ? Object.fromEntries(all) : undefined;
}

/** Data that is not an object stands beside fields under the name `data`. */
function asFields(data: unknown): Record<string, unknown> {
  return isPlainObject(data) ? data : data === undefined ? {} : { data };
}

/** One entry with every exception and every value of the rows. Of other rules, the last that is given counts. */
export function gatherEntries(rows: Entry[]): Entry {
  const [first] = rows;
  const gathered = first.pattern === undefined ? { keyword: first.keyword } : patternEntry(first.pattern);
  for (const row of rows) Object.assign(gathered, row);
  const except = new Set(rows.flatMap((row) => row.except ?? []));
  const data = rows.map((row) => row.data).filter((each) => each !== undefined);
  return Object.assign(
    gathered,
    except.size > 0 && { except: [...except] },
    data.length > 0 && { data: data.some(isPlainObject) ? gatherFields(data) : gatherValues(data) },
  );
}

function gatherFields(data: unknown[]): Record<string, unknown> {
  const fields = new Map<string, unknown[]>();
  for (const [name, value] of data.flatMap((each) => Object.entries(asFields(each)))) {
    if (!fields.get(name)?.push(value)) fields.set(name, [value]);
  }
  return Object.fromEntries(Array.from(fields, ([name, values]) => [name, gatherValues(values)]));
}

/** The one value that all have, or else an array of the distinct ones. */
function gatherValues(values: unknown[]): unknown {
  const distinct = [...new Map(values.flat().map((value) => [JSON.stringify(value), value])).values()];
  return distinct.length === 1 && !values.some(Array.isArray) ? distinct[0] : distinct;
}
