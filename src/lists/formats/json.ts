// JSON and YAML: an array of strings or objects, alone or in a field of an object; an export; or a mapping.
import { isPlainObject } from '../../format/fields.js';
import { Collector, type Reading } from '../entries/collector.js';
import {
  ALL_FIELDS,
  type Field,
  fieldsNamed,
  hasRuleNames,
  isKeywordName,
  isPatternName,
  keywordNameAmong,
  named,
  renamed,
  rolesOf,
  warnOfLeftOut,
} from '../entries/columns.js';
import { mendText } from '../entries/mend.js';
import type { ListFile } from '../list-file.js';
import { checkPolicy } from '../policy.js';
import { type ListError, type ListFix, listSome, quote } from '../problems.js';
import { isAutoMod, readAutoMod } from './automod.js';
import type { Document } from './json-text.js';

type JsonObject = Record<string, unknown>;
/** What each field beside the keyword's means, by its name in the file. */
type Others = Map<string, Omit<Field, 'value'>>;

/** An array, and the names that lead to it. */
interface Found {
  path: string[];
  items: unknown[];
}

const WRAPPER_DEPTH = 4;
/** Beside the names of keywords. Any other array, such as `errors`, may be what a server sent in place of the list. */
const LIST_NAME = /^(?:entries|(?:block|black|deny)?_?list|domains|hosts)$/i;

export async function readDocument(file: ListFile, document: Document): Promise<Reading> {
  const { root } = document;
  const chosen = [file.options.column ?? []].flat().map(String);
  if (chosen.length === 0 && isAutoMod(root)) return readAutoMod(file, document);
  if (Array.isArray(root)) return readItems(file, document, [{ path: [], items: root }], chosen);
  if (!isPlainObject(root)) throw file.error(undefined, 'the list must hold a JSON array');
  if (
    Array.isArray(root.entries) &&
    (typeof root.caseSensitive === 'boolean' || isPlainObject(root.policy))
  ) {
    file.requireKnownVersion(root.format);
    const found = [{ path: ['entries'], items: root.entries }];
    const own = chosen.filter((name) => name !== 'entries');
    const statedCase = typeof root.caseSensitive === 'boolean' ? root.caseSensitive : undefined;
    const policy =
      (root.policy ?? undefined) === undefined || file.options.entries === false
        ? undefined
        : checkPolicy(file, root.policy, (path) => document.lineOf(['policy', ...path]));
    return { ...(await readItems(file, document, found, own, statedCase, true)), policy };
  }

  const arrays = arraysIn(root, []);
  if (chosen.length === 0) {
    const name = arrays.length === 1 ? (arrays[0].path.at(-1) as string) : '';
    if (isKeywordName(name) || LIST_NAME.test(name)) return readItems(file, document, arrays, []);
    throw unchosenArray(file, arrays, undefined);
  }
  const byName = chosen.map((field) => {
    const isWanted = named(field);
    const byPath = arrays.filter(({ path }) => isWanted(path.join('.')));
    return byPath.length > 0 ? byPath : arrays.filter(({ path }) => isWanted(path[path.length - 1]));
  });
  const unknown = chosen.find((_, i) => byName[i].length !== 1);
  if (unknown === undefined) return readItems(file, document, byName.flat(), []);
  const hasField = ({ items }: Found) => fieldNames(items).some(named(chosen[0]));
  // With no array, it is JSON Lines of one line.
  const byField = (arrays.length > 0 ? arrays : [{ path: [], items: [root] }]).filter(hasField);
  if (byField.length === 1) return readItems(file, document, byField, chosen);
  throw unchosenArray(file, arrays, unknown);
}

/** Each name is a keyword, and its value is the data. */
export function readJsonMapping(file: ListFile, { root, lineOf }: Document): Promise<Reading> {
  if (!isPlainObject(root)) throw file.error(undefined, 'a mapping in JSON must be one object');
  const keywords = file.firstItems(Object.keys(root));
  const hasData = file.options.entries !== false;
  const collector = new Collector(file, { lineOf: (place) => lineOf([keywords[place]]) });
  for (const [place, keyword] of keywords.entries())
    collector.add(
      keyword,
      place,
      hasData ? [{ name: 'data', role: 'data', value: root[keyword] }] : undefined,
    );
  return collector.finish(hasData ? ['data'] : []);
}

/**
 * @param statedCase The case policy, if the file is an export.
 * @param isOurs Whether the file says that its items are entries.
 */
async function readItems(
  file: ListFile,
  document: Document,
  arrays: Found[],
  chosen: string[],
  statedCase?: boolean,
  isOurs = false,
): Promise<Reading> {
  const isExport = statedCase !== undefined;
  const items = file.firstItems(arrays.flatMap((array) => array.items));
  const lineOf = (place: number): number => {
    let index = place;
    for (const { path, items } of arrays) {
      if (index < items.length) return document.lineOf([...path, index]);
      index -= items.length;
    }
    return 1;
  };
  const names = fieldNames(items);
  const newNames = renamed(file, names);
  const roles = rolesOf(newNames);
  const keywordNames = chooseFields(file, names, newNames, chosen);
  const others: Others = new Map();
  for (const [index, name] of newNames.entries()) {
    const isLeftOut = name === '' && names[index] !== '';
    if (!keywordNames.includes(names[index]) && !isLeftOut)
      others.set(names[index], { name, role: roles[index], isExact: isExport });
  }
  const readsEntries =
    file.options.entries ?? (isOurs || (chosen.length === 0 && hasRuleNames(others.values())));
  const patternName = [...others].find(([, { role }]) => role === 'pattern')?.[0];
  const hasDetails = readsEntries && (isExport || others.size > Number(patternName !== undefined));
  const spellingsOf = (value: unknown) =>
    [value]
      .flat()
      .map((each) =>
        document.isYaml && typeof each !== 'object' ? mendText(String(each)) : each,
      ) as string[];

  const collector = new Collector(file, { statedCase, lineOf });
  for (const [place, item] of items.entries()) {
    if (!isPlainObject(item)) {
      const isExact = !document.isYaml || typeof item === 'object' || file.options.format === 'patterns';
      collector.add(isExact ? (item as string) : mendText(String(item)), place, hasDetails ? [] : undefined);
      continue;
    }
    const fields = hasDetails ? fieldsOf(item, others) : undefined;
    const unknown = isExport ? fields?.find(({ role }) => role === undefined) : undefined;
    if (unknown)
      throw file.error(lineOf(place), `an entry has no field ${quote(unknown.name)}. Put it in "data"`);
    if (!isExport && fields?.some(({ value }) => isRounded(value))) {
      throw file.error(lineOf(place), 'a number has more digits than JavaScript keeps. Write it as a string');
    }
    const pattern = patternName === undefined ? undefined : (item[patternName] ?? undefined);
    // Beside an alias or a pattern, an empty field is one that is not used.
    const mayBeEmpty = keywordNames.length > 1 || pattern;
    const own = keywordNames.filter(
      (name) => Object.hasOwn(item, name) && !(mayBeEmpty && (item[name] === null || item[name] === '')),
    );
    if (pattern && readsEntries) {
      if (own.some((name) => item[name] !== pattern)) {
        const reason =
          'an entry has a keyword or a pattern, and this one has both. If the field is data, rename it';
        throw file.error(lineOf(place), reason, { option: 'rename' });
      }
      for (const source of [pattern].flat()) collector.addPattern(source as string, place, fields);
      continue;
    }
    if (own.length === 0 && !pattern)
      throw file.error(lineOf(place), `this object has no field ${quote(keywordNames[0] ?? 'keyword')}`);
    // An array holds several spellings that share their rules and data.
    for (const name of own)
      for (const keyword of spellingsOf(item[name])) collector.add(keyword, place, fields);
  }
  if (!readsEntries) warnOfLeftOut(file, 'field', Array.from(others.keys(), quote));
  const given = !readsEntries ? [] : isExport ? ALL_FIELDS : fieldsNamed(others.values());
  const column = keywordNames[0] ?? patternName ?? (arrays[0].path.join('.') || undefined);
  return { ...(await collector.finish(given)), caseSensitive: statedCase, columns: names, column };
}

function fieldsOf(item: JsonObject, others: Others): Field[] {
  const fields: Field[] = [];
  for (const key of Object.keys(item)) {
    const other = others.get(key);
    if (other) fields.push({ name: other.name, role: other.role, value: item[key], isExact: other.isExact });
  }
  return fields;
}

function isRounded(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** The names, as the file writes them, of the fields that hold keywords. Objects of patterns alone have none. */
function chooseFields(file: ListFile, names: string[], newNames: string[], chosen: string[]): string[] {
  if (names.length === 0) return [];
  const { entries } = file.options;
  const missing = chosen.find((name) => !names.some(named(name)));
  if (chosen.length > 0 && missing === undefined) {
    const wanted = chosen.filter((name) => !(entries && isPatternName(name)));
    return wanted.flatMap((name) => names.filter(named(name)));
  }
  const hasPatterns = newNames.some(isPatternName);
  const likely =
    keywordNameAmong(newNames) ?? (entries && !hasPatterns && names.length === 1 ? newNames[0] : undefined);
  if (missing === undefined) {
    if (likely !== undefined) return names.filter((_, i) => named(likely)(newNames[i]));
    if (hasPatterns && !newNames.some(isKeywordName)) return [];
  }
  const reason =
    missing === undefined
      ? 'one field must be chosen for the keywords'
      : `no object has the field ${quote(missing)}`;
  const suggested = likely ?? (names.length === 1 ? names[0] : undefined);
  throw file.error(undefined, reason, {
    option: 'column',
    choices: `The fields are ${listSome(names, quote)}`,
    columns: names,
    fixes: suggested === undefined ? [] : [readField(suggested)],
  });
}

function unchosenArray(file: ListFile, arrays: Found[], field: string | undefined): ListError {
  const asMapping: ListFix = { action: 'read its names as keywords', options: { format: 'mapping' } };
  if (arrays.length === 0) {
    return file.error(undefined, 'the list must hold a JSON array, and is an object with none', {
      fixes: [asMapping],
    });
  }
  const columns = arrays.map(({ path }) => path.join('.'));
  const reason =
    field === undefined
      ? 'the list must hold a JSON array, and is an object'
      : `${quote(field)} does not name one array`;
  return file.error(undefined, reason, {
    option: 'column',
    choices: `The arrays are ${listSome(columns, quote)}`,
    columns,
    fixes: columns.length === 1 ? [readField(columns[0])] : [],
  });
}

function readField(column: string): ListFix {
  return { action: `read ${quote(column)}`, options: { column } };
}

function arraysIn(object: JsonObject, above: string[]): Found[] {
  return Object.entries(object).flatMap(([name, value]) => {
    const path = [...above, name];
    if (Array.isArray(value)) return [{ path, items: value }];
    return isPlainObject(value) && path.length < WRAPPER_DEPTH ? arraysIn(value, path) : [];
  });
}

function fieldNames(items: unknown[]): string[] {
  const names = new Set<string>();
  for (const item of items) {
    if (typeof item === 'object' && isPlainObject(item))
      for (const name of Object.keys(item)) names.add(name);
  }
  return [...names];
}
