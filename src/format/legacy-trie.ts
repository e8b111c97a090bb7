// The trie as V2 stores it: keywords, their prefixes, and for each prefix the keywords that end it.
import { AcorError } from '../support/errors.js';
import { encodeGoJson } from './go-json.js';
import { isStringArray } from './stored-json.js';
import { isHighSurrogate } from './unicode.js';

export interface Trie {
  /** In the order they were added. */
  readonly keywords: readonly string[];
  /** The empty string, then every code-point prefix in the order first seen. */
  readonly prefixes: readonly string[];
}

export const EMPTY_TRIE: Trie = { keywords: [], prefixes: [''] };

/** In UTF-16 units. Every prefix is spelled out, so one keyword of this length already stores 32 MB. */
export const MAX_KEYWORD_LENGTH = 8192;
/** In UTF-16 units, for the prefixes and again for the outputs. A Redis value holds at most 512 MB. */
const MAX_SPELLED_LENGTH = 160_000_000;
/** Half of what a `Set` can hold. */
const MAX_PREFIXES = 8_000_000;

/** `added` must not be in the trie yet. */
export function withKeywords(trie: Trie, added: readonly string[]): Trie {
  return { keywords: [...trie.keywords, ...added], prefixes: completePrefixes(trie.prefixes, added) };
}

export function withoutKeywords(trie: Trie, removed: readonly string[]): Trie {
  const gone = new Set(removed);
  const keywords = trie.keywords.filter((keyword) => !gone.has(keyword));
  const needed = new Set(completePrefixes([], keywords));
  return { keywords, prefixes: trie.prefixes.filter((prefix) => needed.has(prefix)) };
}

/** The known prefixes, followed by those of `keywords` that they lack. */
export function completePrefixes(known: readonly string[], keywords: readonly string[]): string[] {
  const prefixes = new Set(['', ...known]);
  let length = known.reduce((sum, prefix) => sum + prefix.length, 0);
  for (const keyword of keywords) {
    for (let end = 1; end <= keyword.length; end++) {
      if (isHighSurrogate(keyword.charCodeAt(end - 1))) continue;
      const before = prefixes.size;
      if (prefixes.add(keyword.slice(0, end)).size > before) length += end;
    }
    requireWithin(prefixes.size, MAX_PREFIXES, 'prefixes');
    requireWithin(length, MAX_SPELLED_LENGTH, 'characters of prefixes');
  }
  return [...prefixes];
}

/**
 * For each prefix that ends in a keyword, those keywords, longest first. Each prefix is walked backwards down
 * a trie of the reversed keywords, so the time is linear in the size of what is stored.
 */
export function outputsOf({ keywords, prefixes }: Trie): Map<string, string[]> {
  // By unit first and node second, so that every key is a small integer, which a Map finds fastest.
  const edges = new Map<number, Map<number, number>>();
  const keywordAt: (string | undefined)[] = [undefined];
  for (const keyword of keywords) {
    let node = 0;
    for (let i = keyword.length - 1; i >= 0; i--) {
      const unit = keyword.charCodeAt(i);
      let children = edges.get(unit);
      if (!children) {
        children = new Map();
        edges.set(unit, children);
      }
      let child = children.get(node);
      if (child === undefined) {
        child = keywordAt.push(undefined) - 1;
        children.set(node, child);
      }
      node = child;
    }
    keywordAt[node] = keyword;
  }

  const outputs = new Map<string, string[]>();
  let length = 0;
  for (const prefix of prefixes) {
    const endings: string[] = [];
    let node: number | undefined = 0;
    for (let i = prefix.length - 1; i >= 0; i--) {
      node = edges.get(prefix.charCodeAt(i))?.get(node);
      if (node === undefined) break;
      const keyword = keywordAt[node];
      if (keyword === undefined) continue;
      endings.push(keyword);
      length += keyword.length;
    }
    requireWithin(length, MAX_SPELLED_LENGTH, 'characters of outputs');
    if (endings.length > 0) outputs.set(prefix, endings.reverse());
  }
  return outputs;
}

function requireWithin(amount: number, limit: number, unit: string): void {
  if (amount <= limit) return;
  throw new AcorError('INPUT_LIMIT', `V2 would store more than ${limit} ${unit}; use a V3 dictionary`);
}

/** The fields of `outputs` or `nodes`. */
export function encodeLists(lists: Map<string, string[]>): [field: string, json: string][] {
  return Array.from(lists, ([field, list]) => [field, encodeGoJson(list)]);
}

/** `place` names the field in an error. Go writes `null` for a list that it never allocated. */
export function decodeStringArray(json: string | null, place: string): string[] {
  if (json === null) throw new AcorError('CORRUPT', `${place} is missing`);
  try {
    const list: unknown = JSON.parse(json) ?? [];
    if (isStringArray(list)) return list;
  } catch {
    // Reported below, without the parser's message, which quotes the data.
  }
  throw new AcorError('CORRUPT', `${place} is not a JSON array of strings`);
}

/** Unix nanoseconds. The clock gives milliseconds, so the rest is random, which keeps two calls apart. */
export function nanosecondTime(): bigint {
  return BigInt(Date.now()) * 1_000_000n + (randomBits() % 1_000_000n);
}

/** The version that a keyword write stores: 16 random bits above the clock's low 48, as a signed decimal. */
export function writeVersion(): string {
  return String(BigInt.asIntN(64, (randomBits() << 48n) | BigInt.asUintN(48, nanosecondTime())));
}

/** 16 hexadecimal digits. */
export function randomToken(): string {
  return randomBits().toString(16).padStart(16, '0');
}

function randomBits(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0];
}
