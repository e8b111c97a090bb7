// Parses a list's JSON, and finds the line of a value for a message.
import { parseJsonCell } from '../cells.js';
import { KEEP_LINES, type ListFile } from '../list-file.js';
import type { ListFix } from '../problems.js';

export interface JsonText {
  root: unknown;
  /** The line of a member, by its place from 0, in the array or object that `path` leads to. */
  lineOf(path: string[], place: number): number;
}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{},]|[^\s:[\]{},"]+/g;
const AS_TABLE: ListFix = { action: 'read a table', options: { format: 'csv' } };

export function parseJsonText(file: ListFile): JsonText {
  try {
    return { root: JSON.parse(file.text), lineOf: (path, place) => lineOfMember(file, path, place) };
  } catch (error) {
    return parseJsonLines(file) ?? refuse(file, error as Error);
  }
}

/** An object on each line is read as an array of them. */
function parseJsonLines(file: ListFile): JsonText | undefined {
  const root: unknown[] = [];
  const lines: number[] = [];
  for (const { text, line } of file.lines()) {
    const value = text.startsWith('{') ? parseJsonCell(text) : undefined;
    if (value === undefined && root.length === 0) return undefined;
    if (value === undefined) throw file.error(line, 'not valid JSON, after lines that are each an object');
    root.push(value);
    lines.push(line);
  }
  return root.length === 0 ? undefined : { root, lineOf: (_, place) => lines[place] };
}

function refuse(file: ListFile, { message }: Error): never {
  const [cause, position] = message.split(/ (?:in JSON )?at position /);
  const line = position === undefined ? undefined : file.lineAt(Number.parseInt(position, 10));
  // A file that both is named as JSON and starts as JSON is not likely to be anything else.
  const fixes = /^\s*(?:[[{]\s*["[{]|\/\/|$)/.test(file.text) ? [] : [KEEP_LINES, AS_TABLE];
  if (fixes.length === 0 && !/\.json$/i.test(file.options.name ?? '')) fixes.push(KEEP_LINES);
  throw file.error(line, `not valid JSON (${cause.replace(/\s+/g, ' ').slice(0, 100)})`, { fixes });
}

function lineOfMember(file: ListFile, path: string[], place: number): number {
  /** Of each open array or object: its present member's place, and that member's name once it is read. */
  const open: { place: number; name?: string; isObject: boolean }[] = [];
  for (const { 0: token, index } of file.text.matchAll(TOKEN)) {
    const inner = open.at(-1);
    if (token === ']' || token === '}') open.pop();
    else if (inner && token === ',') Object.assign(inner, { place: inner.place + 1, name: undefined });
    else {
      const isThere = open.length === path.length + 1 && path.every((name, i) => open[i].name === name);
      if (isThere && inner?.place === place) return file.lineAt(index);
      if (token === '[' || token === '{') open.push({ place: 0, isObject: token === '{' });
      else if (inner?.isObject) inner.name ??= JSON.parse(token);
    }
  }
  return 1;
}
