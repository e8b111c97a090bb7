// A word list as a JSON array of strings.
import { normalizeKeyword } from '../../format/keyword.js';
import { UsageError } from '../failures.js';
import { badLine, type ListFile, lineAt } from './list-file.js';

/** The start of each element, as far as the first one that is not a string. */
const ELEMENT = /"[^"\\]*(?:\\.[^"\\]*)*"|[^\s,]/g;

export function parseJsonList(file: ListFile): string[] {
  const list = parseJson(file);
  if (!Array.isArray(list)) throw new UsageError(`${file.label} must hold a JSON array of strings`);
  list.forEach((keyword, index) => {
    try {
      normalizeKeyword(keyword, { caseSensitive: true });
    } catch (error) {
      throw badLine(file, lineOfElement(file, index), (error as Error).message);
    }
  });
  return list;
}

function parseJson(file: ListFile): unknown {
  try {
    return JSON.parse(file.text);
  } catch (error) {
    const [reason, position] = (error as Error).message.split(/ (?:in JSON )?at position /);
    const problem = `not valid JSON (${reason.replace(/\s+/g, ' ')}). For one keyword a line, pass --format lines`;
    if (position === undefined) throw new UsageError(`${file.label}: ${problem}`);
    throw badLine(file, lineAt(file, Number.parseInt(position, 10)), problem);
  }
}

function lineOfElement(file: ListFile, index: number): number {
  const first = file.text.indexOf('[') + 1;
  const elements = file.text.slice(first).matchAll(ELEMENT);
  for (let skipped = 0; skipped < index; skipped++) elements.next();
  return lineAt(file, first + (elements.next().value?.index ?? 0));
}
