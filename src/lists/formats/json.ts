// JSON: an array of strings or objects, alone or in a field of an object; an export; or an object as a mapping.
import { Collector, type Reading } from '../collector.js';
import { type Field, keywordNameAmong, named, renamed, roleOf, warnOfLeftOut } from '../columns.js';
import type { ListFile } from '../list-file.js';
import { isObject } from '../options.js';
import { type ListError, type ListFix, listSome, quote } from '../problems.js';
import { type JsonText, parseJsonText } from './json-text.js';

type JsonObject = Record<string, unknown>;
/** What each field beside the keyword's means, by its name in the file. */
type Others = Map<string, Omit<Field, 'value'>>;

/** An array, and the names that lead to it. */
interface Found {
  path: string[];
  items: unknown[];
}

const WRAPPER_DEPTH = 4;

export function readJson(file: ListFile): Reading {
  const json = parseJsonText(file);
  const { root } = json;
  const { column } = file.options;
  const field = column === undefined ? undefined : String(column);
  if (Array.isArray(root)) return readItems(file, json, { path: [], items: root }, field);
  if (!isObject(root)) throw file.error(undefined, 'the list must hold a JSON array');
  if (Array.isArray(root.entries) && typeof root.caseSensitive === 'boolean') {
    const own = field === undefined || field === 'entries' ? 'keyword' : field;
    return readItems(file, json, { path: ['entries'], items: root.entries }, own, root.caseSensitive);
  }

  const arrays = arraysIn(root, []);
  if (field !== undefined) {
    const isWanted = named(field);
    const byPath = arrays.filter(({ path }) => isWanted(path.join('.')));
    const byName = byPath.length > 0 ? byPath : arrays.filter(({ path }) => isWanted(path[path.length - 1]));
    if (byName.length === 1) return readItems(file, json, byName[0], undefined);
    const byField = arrays.filter(({ items }) => fieldNames(items).some(isWanted));
    if (byField.length === 1) return readItems(file, json, byField[0], field);
    // JSON Lines of one line.
    const alone = { path: [], items: [root] };
    if (arrays.length === 0 && fieldNames(alone.items).some(isWanted))
      return readItems(file, json, alone, field);
  }
  throw unchosenArray(file, arrays, field);
}

/** Each name is a keyword, and its value is the data. */
export function readJsonMapping(file: ListFile): Reading {
  const json = parseJsonText(file);
  if (!isObject(json.root)) throw file.error(undefined, 'a mapping in JSON must be one object');
  const collector = new Collector(file, undefined, (place) => json.lineOf([], place));
  file.firstItems(Object.entries(json.root)).forEach(([keyword, value], place) => {
    const fields: Field[] = [{ name: 'data', role: 'data', value }];
    collector.add(keyword, place, file.options.entries === false ? undefined : fields);
  });
  return { entries: collector.finish() };
}

function readItems(
  file: ListFile,
  json: JsonText,
  { path, items: all }: Found,
  chosen: string | undefined,
  caseSensitive?: boolean,
): Reading {
  const isExport = caseSensitive !== undefined;
  const readsEntries = file.options.entries ?? isExport;
  const items = file.firstItems(all);
  const names = fieldNames(items);
  const isKeyword = names.length === 0 ? () => false : named(chooseField(file, names, chosen, readsEntries));
  const keywordNames = names.filter(isKeyword);
  const others: Others = new Map();
  for (const [index, name] of renamed(file, names).entries()) {
    const isLeftOut = name === '' && names[index] !== '';
    if (!isKeyword(names[index]) && !isLeftOut) others.set(names[index], { name, role: roleOf(name) });
  }

  const lineOf = (place: number) => json.lineOf(path, place);
  const collector = new Collector(file, caseSensitive, lineOf);
  for (const [place, item] of items.entries()) {
    if (!isObject(item)) {
      collector.add(item as string, place, readsEntries ? [] : undefined);
      continue;
    }
    const own = keywordNames.filter((name) => Object.hasOwn(item, name));
    if (own.length !== 1) {
      const reason = `this object has ${own.length === 0 ? 'no' : 'more than one'} field ${quote(keywordNames[0])}`;
      throw file.error(lineOf(place), reason);
    }
    const fields = readsEntries ? fieldsOf(item, others) : undefined;
    const unknown = isExport ? fields?.find(({ role }) => role === undefined) : undefined;
    if (unknown)
      throw file.error(lineOf(place), `an entry has no field ${quote(unknown.name)}. Put it in "data"`);
    if (!isExport && fields?.some(({ value }) => isRounded(value))) {
      throw file.error(lineOf(place), 'a number has more digits than JavaScript keeps. Write it as a string');
    }
    // An array holds several spellings that share their rules and data.
    for (const keyword of [item[own[0]]].flat()) collector.add(keyword as string, place, fields);
  }
  if (!readsEntries) warnOfLeftOut(file, 'field', Array.from(others.keys(), quote));
  const column = keywordNames[0] ?? (path.join('.') || undefined);
  return { entries: collector.finish(), caseSensitive, columns: names, column };
}

function fieldsOf(item: JsonObject, others: Others): Field[] {
  const fields: Field[] = [];
  for (const key of Object.keys(item)) {
    const other = others.get(key);
    if (other) fields.push({ name: other.name, role: other.role, value: item[key] });
  }
  return fields;
}

function isRounded(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

function chooseField(
  file: ListFile,
  names: string[],
  chosen: string | undefined,
  readsEntries: boolean,
): string {
  if (chosen !== undefined && names.some(named(chosen))) return chosen;
  const likely = keywordNameAmong(names) ?? (names.length === 1 ? names[0] : undefined);
  if (chosen === undefined && likely !== undefined && (readsEntries || likely === 'keyword')) return likely;
  const reason =
    chosen === undefined
      ? 'one field must be chosen for the keywords'
      : `no object has the field ${quote(chosen)}`;
  throw file.error(undefined, reason, {
    option: 'column',
    choices: `The fields are ${listSome(names, quote)}`,
    columns: names,
    fixes: likely === undefined ? [] : [readField(likely)],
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
    return isObject(value) && path.length < WRAPPER_DEPTH ? arraysIn(value, path) : [];
  });
}

function fieldNames(items: unknown[]): string[] {
  const names = new Set<string>();
  for (const item of items) {
    if (typeof item === 'object' && isObject(item)) for (const name of Object.keys(item)) names.add(name);
  }
  return [...names];
}
