import type { Searcher } from '../runtime/searcher.js';
import type { Replacement } from '../runtime/types.js';
import { DEFAULT_REPLACEMENT, type Editor, MatchEditor, type RedactOptions, rewriteWhole } from './editor.js';
import { JsonRewriter } from './json-rewriter.js';
import { endOfInside } from './json-string.js';
import { isCommonJson } from './json-syntax.js';

/** A noncharacter: no word holds it, and no fold passes over it. */
const BARRIER = '\uffff';
const EXPONENT = /(?:^|[:,[])\s*-?[\d.]+[eE]/;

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
    throw new TypeError('json must be a string. For a value, pass JSON.stringify(value)');
  const isCommon = isCommonJson(json);
  if (!isCommon) requireJson(json);
  // A number with an exponent has two spellings, and the caller's own word characters may include JSON's punctuation.
  if (options?.isWordChar === undefined && (isCommon || !EXPONENT.test(json))) {
    if (!searcher.mayMatchInside(json.replaceAll('"', BARRIER)) && !mayEditEscaped(editor, json)) return json;
  }
  return rewriteWhole(new JsonRewriter(editor, 'json'), json);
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

/** The search of the whole text has not seen what escapes mean, so each string that has one is searched decoded. */
function mayEditEscaped(editor: Editor, json: string): boolean {
  for (let at = json.indexOf('\\'), end = 0; at >= 0; at = json.indexOf('\\', end)) {
    end = endOfInside(json, at);
    if (editor.mayEdit(JSON.parse(json.slice(json.lastIndexOf('"', at), end + 1)))) return true;
  }
  return false;
}
