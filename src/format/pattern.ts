// What names a pattern: its source and its flags. Whether it compiles is for src/runtime/patterns to say.
import { type Refuse, tagOf } from './fields.js';
import { hasLoneSurrogate } from './keyword.js';

export interface PatternInput {
  pattern: string | RegExp;
  /** Of `i`, `m` and `s`, as a RegExp has them. */
  flags?: string;
  /** Default: the list's case policy, or a RegExp's own. */
  caseSensitive?: boolean;
}

export interface Pattern extends PatternInput {
  pattern: string;
  /** Of `m` and `s`. */
  flags?: string;
  /** Only where it differs from the list's case policy. */
  caseSensitive?: boolean;
}

export function isRegExp(value: unknown): value is RegExp {
  return tagOf(value) === 'RegExp';
}

/** With `isListCaseSensitive` undefined, `caseSensitive` stays as it is given. */
export function normalizePattern(
  { pattern, flags = '', caseSensitive }: PatternInput,
  isListCaseSensitive: boolean | undefined,
  refuse: Refuse,
): Pattern {
  const [source, ownFlags] = isRegExp(pattern) ? [pattern.source, pattern.flags] : [pattern, ''];
  if (typeof source !== 'string' || hasLoneSurrogate(source))
    refuse('needs a pattern that is a RegExp, or a string of valid Unicode');
  // g, d and u change nothing here: every match is found, with its place, by the rules of u.
  const allFlags = ownFlags + flags;
  if (/[^dgimsu]/.test(allFlags)) refuse('has a flag other than d, g, i, m, s and u');
  if (caseSensitive !== undefined && typeof caseSensitive !== 'boolean')
    refuse('needs true or false for caseSensitive');
  const byFlags = allFlags.includes('i') ? false : isRegExp(pattern) || undefined;
  if (caseSensitive === !(byFlags ?? caseSensitive)) refuse('has a caseSensitive that contradicts its flags');

  const normal: Pattern = { pattern: source };
  const kept = [...'ms'].filter((flag) => allFlags.includes(flag)).join('');
  const isCaseSensitive = byFlags ?? caseSensitive ?? isListCaseSensitive;
  if (kept) normal.flags = kept;
  if (isCaseSensitive !== isListCaseSensitive) normal.caseSensitive = isCaseSensitive;
  return normal;
}

/** `c` and `i` mark a pattern that keeps case, or ignores it, against its list's policy. */
export function patternKey({ pattern, flags = '', caseSensitive }: Pattern): string {
  return ` /${pattern}/${caseSensitive === undefined ? '' : caseSensitive ? 'c' : 'i'}${flags}`;
}

export function patternOfKey(key: string): Pattern {
  const [, pattern, casing, flags] = /^ \/(.*)\/([ci]?)(m?s?)$/s.exec(key) as string[];
  return { pattern, flags, caseSensitive: casing ? casing === 'c' : undefined };
}
