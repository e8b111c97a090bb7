// The phrases that an entry depends on: its `except`, `near` and `unless`.
import { exceeds, isPlainObject, type Refuse, requireKnownFields } from './fields.js';
import { compareKeywords, normalizeKeywordAt } from './keyword.js';
import { isRegExp, normalizePattern, type Pattern, type PatternInput, patternKey } from './pattern.js';

/** Holds where one of the phrases or patterns lies close to a match, on either side. */
export interface Nearby {
  any: readonly (string | RegExp | PatternInput)[];
  /** The most UTF-16 units between the two. Default 50, and at most 1,000. */
  within?: number;
}

export interface Condition extends Nearby {
  any: readonly (string | Pattern)[];
  within: number;
}

const DEFAULT_WITHIN = 50;
/** A stream holds this much text after a match that waits for its context. */
export const MAX_WITHIN = 1000;
/** In bytes of JSON, for each of the three fields. */
const MAX_PHRASE_BYTES = 65_536;

/** The conditions of a normalised entry's `near` or `unless`. */
export function conditionsOf(field: Nearby | readonly Nearby[] | undefined): Condition[] {
  return [field ?? []].flat() as Condition[];
}

/** A phrase is its own key, and a pattern has that of its record. */
export function keyOf(item: string | Pattern): string {
  return typeof item === 'string' ? item : patternKey(item);
}

function normalizePhrase(phrase: unknown, field: string, keepsCase: boolean, refuse: Refuse): string {
  try {
    return normalizeKeywordAt(phrase as string, keepsCase, undefined);
  } catch {
    return refuse(`has a phrase in ${field} that is blank, or is not a string of valid Unicode`);
  }
}

function distinct<Item extends string | Pattern>(items: Item[]): Item[] {
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  return [...byKey.keys()].sort(compareKeywords).map((key) => byKey.get(key) as Item);
}

function withinLimit<Item>(items: Item[], field: string, refuse: Refuse): Item[] {
  if (exceeds(items, MAX_PHRASE_BYTES)) refuse(`has more than ${MAX_PHRASE_BYTES} bytes in ${field}`);
  return items;
}

export function normalizeExceptions(except: unknown, keepsCase: boolean, refuse: Refuse): string[] {
  if (!Array.isArray(except)) refuse('needs an array of phrases for except');
  const phrases = Array.from(except, (phrase) => normalizePhrase(phrase, 'except', keepsCase, refuse));
  return distinct(withinLimit(phrases, 'except', refuse));
}

/** One condition stands alone, several are an array, and none is undefined. */
export function normalizeConditions(
  given: unknown,
  field: 'near' | 'unless',
  isListCaseSensitive: boolean | undefined,
  refuse: Refuse,
): Condition | Condition[] | undefined {
  const normalizeItem = (item: unknown): string | Pattern => {
    const pattern = isRegExp(item) ? { pattern: item } : item;
    if (!isPlainObject(pattern)) return normalizePhrase(item, field, isListCaseSensitive ?? true, refuse);
    requireKnownFields(pattern, ['pattern', 'flags', 'caseSensitive'], refuse);
    return normalizePattern(pattern as unknown as PatternInput, isListCaseSensitive, refuse);
  };
  const conditions = [given].flat().map((condition): Condition => {
    if (!isPlainObject(condition) || !Array.isArray(condition.any) || condition.any.length === 0)
      refuse(`needs { any: [phrases or patterns], within } for ${field}`);
    requireKnownFields(condition, ['any', 'within'], refuse);
    const { within = DEFAULT_WITHIN } = condition as unknown as Nearby;
    if (!Number.isInteger(within) || within < 0 || within > MAX_WITHIN)
      refuse(`needs a whole number from 0 to ${MAX_WITHIN} for within`);
    return { any: distinct(Array.from(condition.any, normalizeItem)), within };
  });
  return withinLimit(conditions, field, refuse).length > 1 ? conditions : conditions[0];
}
