// Parses a list's JSON, and finds the line of a value or of a fault for a message.
import { extensionOf } from '../content.js';
import { KEEP_LINES, type ListFile } from '../list-file.js';
import { type ListFix, quote } from '../problems.js';
import { parseJsonCell } from '../tables/cells.js';

/** The names and indexes that lead to a value. */
export type Path = (string | number)[];

/** A file of JSON or YAML. */
export interface Document {
  root: unknown;
  /** The line of the value, or of the nearest one that holds it. */
  lineOf(path: Path): number;
  /** YAML needs no quotes, so its `404` is as much a keyword as `spam` is. */
  isYaml?: boolean;
}

const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[[\]{},:]|"?[^ \t\n:[\]{},"]+|"/g;
const AS_TABLE: ListFix = { action: 'read a table', options: { format: 'csv' } };

export function parseJsonText(file: ListFile): Document {
  try {
    return { root: JSON.parse(file.text), lineOf: (path) => lineOfValue(file, path) };
  } catch {
    return parseJsonLines(file) ?? refuse(file);
  }
}

/** An object on each line is read as an array of them. */
function parseJsonLines(file: ListFile): Document | undefined {
  const root: unknown[] = [];
  const lines: number[] = [];
  for (const { text, line } of file.lines()) {
    const value = text.startsWith('{') ? parseJsonCell(text) : undefined;
    if (value === undefined && root.length === 0) return undefined;
    if (value === undefined) throw file.error(line, 'not valid JSON, after lines that are each an object');
    root.push(value);
    lines.push(line);
  }
  return root.length === 0 ? undefined : { root, lineOf: ([place]) => lines[place as number] ?? 1 };
}

/** Engines word their errors in their own ways, and often give no position, so the fault is looked for here. */
function refuse(file: ListFile): never {
  const { text } = file;
  const fault = walk(text, () => false);
  const rest = text.slice(fault, fault + 100).split('\n', 1)[0];
  // A file that both is named as JSON and starts as JSON is not likely to be anything else.
  const fixes = /^\s*(?:[[{]\s*["[{]|\/\/|$)/.test(text) ? [] : [KEEP_LINES, AS_TABLE];
  if (fixes.length === 0 && extensionOf(file.options) !== 'json') fixes.push(KEEP_LINES);
  const reason = rest === '' ? 'not valid JSON: it ends too early' : `not valid JSON at ${quote(rest)}`;
  throw file.error(file.lineAt(fault), reason, { fixes });
}

function lineOfValue(file: ListFile, wanted: Path): number {
  let found = 0;
  walk(file.text, (path, offset) => {
    if (path.length > wanted.length || path.some((step, i) => step !== wanted[i])) return false;
    found = offset;
    return path.length === wanted.length;
  });
  return file.lineAt(found);
}

/** Shows each value to `isWanted`. Gives the offset of the wanted one, of the first fault, or of the end. */
function walk(text: string, isWanted: (path: Path, offset: number) => boolean): number {
  /** An index for each open array, and a name for each open object. */
  const path: Path = [];
  let expected: 'value' | 'name' | 'colon' | 'comma' = 'value';
  let previous = '';
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const last = path.length - 1;
    const isInArray = typeof path[last] === 'number';
    const mayClose = last >= 0 && (expected === 'comma' || previous === '[' || previous === '{');
    previous = token;
    if (mayClose && token === (isInArray ? ']' : '}')) {
      path.pop();
      expected = 'comma';
    } else if (expected === 'comma') {
      if (token !== ',' || last < 0) return index;
      if (isInArray) (path[last] as number)++;
      expected = isInArray ? 'value' : 'name';
    } else if (expected === 'colon') {
      if (token !== ':') return index;
      expected = 'value';
    } else if (expected === 'name') {
      const name = parseJsonCell(token);
      if (typeof name !== 'string') return index;
      path[last] = name;
      expected = 'colon';
    } else if (isWanted(path, index)) return index;
    else if (token === '[') path.push(0);
    else if (token === '{') {
      path.push('');
      expected = 'name';
    } else if (parseJsonCell(token) === undefined) return index;
    else expected = 'comma';
  }
  return text.trimEnd().length;
}
