import type { Searcher } from '../../runtime/searcher.js';
import type { Replacement } from '../../runtime/types.js';
import { DEFAULT_REPLACEMENT, MatchEditor, type RedactOptions } from '../match-editor.js';
import { editText } from './reader.js';
import { decode } from './string.js';
import { isCommonJson } from './syntax.js';

/** Such a number is also searched as its value, which the line does not spell. */
const EXPONENT = /\d[eE][+-]?\d+\s*(?:[,\]}]|$)/;

/**
 * Replaces the matches in the strings, keys and numbers of a JSON text. The result is valid JSON, and the rest of it
 * is as it was written.
 *
 * @example pino({ hooks: { streamWrite: (line) => redactJson(names, line, '[name]') } })
 * @throws SyntaxError if the text is not JSON. The message quotes none of it.
 */
export function redactJson<Data>(
  searcher: Searcher<Data>,
  json: string,
  replacement: Replacement<Data> = DEFAULT_REPLACEMENT,
  options?: RedactOptions<Data>,
): string {
  const editor = new MatchEditor(searcher, replacement, options);
  if (typeof json !== 'string')
    throw new TypeError('json must be a string. For a value, use redactValue or JSON.stringify');
  const isCommon = isCommonJson(json);
  if (!isCommon) requireJson(json);
  // Each key and value is a part of the decoded line, unless a string holds JSON with escapes of its own.
  const decoded = decode(json);
  const spellsAll = (isCommon || !EXPONENT.test(json)) && (decoded === json || !decoded.includes('\\'));
  return spellsAll && !editor.mayEditInside(decoded) ? json : editText(editor, json, { content: 'json' });
}

function requireJson(json: string): void {
  try {
    JSON.parse(json);
  } catch (error) {
    // The parser's message quotes the text, and errors get logged.
    const place = / at position \d+(?= \(line [^"]*$|$)/.exec((error as Error).message)?.[0] ?? '';
    throw new SyntaxError(`the text is not JSON${place}. For plain text, use replaceText`);
  }
}
