// Checks a log line's syntax without building its value, in a fraction of the time of `JSON.parse`.
const PLAIN = String.raw`[^"\\\0-\x1f]*`;
const STRING = String.raw`"${PLAIN}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN})*"`;
const SCALAR = String.raw`${STRING}|-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null`;
/** The pattern doubles with each level. */
const MAX_DEPTH = 4;
/** The regular expression's stack grows with the number of values. */
const MAX_LENGTH = 1 << 16;

/** Each alternative starts with a character of its own, so a text that fails is given up in linear time. */
function valuePattern(depth: number): string {
  if (depth === 0) return `(?:${SCALAR})`;
  const listOf = (item: string, end: string): string => `(?:${item}(?:,(?!${end})|(?=${end})))*${end}`;
  const value = valuePattern(depth - 1);
  return `(?:${SCALAR}|\\{${listOf(`${STRING}:${value}`, '\\}')}|\\[${listOf(value, '\\]')})`;
}

let common: RegExp | undefined;

/** True only for valid JSON that is short, shallow, and has no spacing or exponent. False says nothing. */
export function isCommonJson(text: string): boolean {
  common ??= new RegExp(`^${valuePattern(MAX_DEPTH)}\\r?\\n?$`);
  return text.length <= MAX_LENGTH && common.test(text);
}
