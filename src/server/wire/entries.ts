// Entries as they are written in requests and replies: the library's fields, in snake case.
import { type Entry, isEntryObject } from '../../format/entry.js';

const LIBRARY_NAMES = new Map([
  ['whole_word', 'wholeWord'],
  ['case_sensitive', 'caseSensitive'],
  ['min_entropy', 'minEntropy'],
]);
const WIRE_NAMES = new Map(Array.from(LIBRARY_NAMES, ([wire, library]) => [library, wire]));

export function toWireEntry(entry: object): Record<string, unknown> {
  return renamed(entry, WIRE_NAMES);
}

/** Checks nothing. The library refuses a bad value or an unknown field, and names it. */
export function fromWireEntry(entry: object): Entry {
  return renamed(entry, LIBRARY_NAMES) as unknown as Entry;
}

/** Renames the fields of an entry, and of the patterns in its conditions. A null rule is a missing one. */
function renamed(entry: object, names: ReadonlyMap<string, string>): Record<string, unknown> {
  const renameFields = (fields: object): Record<string, unknown> =>
    Object.fromEntries(
      Object.entries(fields)
        .filter(([name, value]) => value !== null || name === 'data')
        .map(([name, value]) => [names.get(name) ?? name, value]),
    );
  const renameCondition = (condition: unknown): unknown => {
    if (!isEntryObject(condition) || !('any' in condition) || !Array.isArray(condition.any)) return condition;
    return { ...condition, any: condition.any.map((one) => (isEntryObject(one) ? renameFields(one) : one)) };
  };
  const result = renameFields(entry);
  for (const name of ['near', 'unless']) {
    const given = result[name];
    if (given) result[name] = Array.isArray(given) ? given.map(renameCondition) : renameCondition(given);
  }
  return result;
}
