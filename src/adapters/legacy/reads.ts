// Plain reads only, so that a replica or a read-only token can serve them. Each finds out the schema anew:
// another client may migrate or roll back at any time.
import { compareKeywords } from '../../format/keyword.js';
import { decodeStringArray, type Trie } from '../../format/legacy-trie.js';
import type { CallOptions, PlainCommand, Reply } from '../redis/transport.js';
import type { LegacySession } from './session.js';

export interface StoredKeywords {
  /** V2's version. Absent for V1, which has none. */
  readonly version?: string;
  /** In the order that `suggest` gives: as added for V2, by code point for V1. */
  readonly keywords: readonly string[];
}

export interface StoredTrie extends Trie {
  /** Empty where the field is missing. */
  readonly version: string;
}

type Fields = (string | null)[];
type Found = { schema: 2; fields: Fields } | { schema: 1; replies: Reply[] } | undefined;

const TRIE_FIELDS = ['version', 'keywords', 'prefixes'];
const NODE_SETS_PER_BATCH = 2000;
/** A trie that exists and has none of its fields, this many times in a row, is damaged and not just racing. */
const MAX_LOOKS = 8;

export async function readSchema(session: LegacySession, options: CallOptions): Promise<1 | 2 | undefined> {
  const [hasV1, hasV2] = await session.read(schemaProbes(session), options);
  if (hasV2) return 2;
  return hasV1 ? 1 : undefined;
}

export async function readVersion(session: LegacySession, options: CallOptions): Promise<string | null> {
  const [version] = await session.read([['HGET', session.keys.v2.trie, 'version']], options);
  return version as string | null;
}

export async function readKeywords(
  session: LegacySession,
  options: CallOptions,
): Promise<StoredKeywords | undefined> {
  const found = await readEither(
    session,
    ['version', 'keywords'],
    [['SMEMBERS', session.keys.v1.keyword]],
    options,
  );
  if (found?.schema !== 2) return found && { keywords: sortedSet(found.replies[0]) };
  const [version, keywords] = found.fields;
  return { version: version ?? undefined, keywords: decodeField(session, keywords, 'keywords') };
}

export async function readCounts(
  session: LegacySession,
  options: CallOptions,
): Promise<{ keywords: number; nodes: number } | undefined> {
  const { keyword, prefix } = session.keys.v1;
  const v1Commands: PlainCommand[] = [
    ['SCARD', keyword],
    ['ZCARD', prefix],
  ];
  const found = await readEither(session, TRIE_FIELDS, v1Commands, options);
  if (found?.schema !== 2)
    return found && { keywords: Number(found.replies[0]), nodes: Number(found.replies[1]) };
  const { keywords, prefixes } = decodeTrie(session, found.fields);
  return { keywords: keywords.length, nodes: prefixes.length };
}

export async function readTrie(
  session: LegacySession,
  options: CallOptions,
): Promise<StoredTrie | 'v1' | undefined> {
  const found = await readEither(session, TRIE_FIELDS, [], options);
  return found?.schema === 2 ? decodeTrie(session, found.fields) : found && 'v1';
}

export async function readV1Keywords(session: LegacySession, options: CallOptions): Promise<string[]> {
  const [members] = await session.read([['SMEMBERS', session.keys.v1.keyword]], options);
  return sortedSet(members);
}

/** `sizes` are those of the two keys in Redis. */
export async function readV1Trie(
  session: LegacySession,
  options: CallOptions,
): Promise<Trie & { sizes: number[] }> {
  const { keyword, prefix } = session.keys.v1;
  const commands: PlainCommand[] = [
    ['SMEMBERS', keyword],
    ['ZRANGE', prefix, 0, -1],
  ];
  const [members, prefixes] = (await session.read(commands, options)) as string[][];
  return { keywords: sortedSet(members), prefixes, sizes: [members.length, prefixes.length] };
}

/** V1's node sets, a batch at a time: for each keyword, the states whose output holds it. */
export async function* readNodeSets(
  session: LegacySession,
  keywords: readonly string[],
  options: CallOptions,
): AsyncGenerator<[keyword: string, states: string[]][]> {
  for (let first = 0; first < keywords.length; first += NODE_SETS_PER_BATCH) {
    const batch = keywords.slice(first, first + NODE_SETS_PER_BATCH);
    const commands = batch.map((keyword): PlainCommand => ['SMEMBERS', session.keys.v1.node(keyword)]);
    const sets = await session.read(commands, options);
    yield batch.map((keyword, index) => [keyword, sortedSet(sets[index])]);
  }
}

/** Members that differ only in invalid bytes decode to the same string. */
function sortedSet(members: Reply): string[] {
  return [...new Set(members as string[])].sort(compareKeywords);
}

/** V1's comes first, so that a migration between the two cannot hide both. */
function schemaProbes({ keys: { v1, v2 } }: LegacySession): PlainCommand[] {
  return [
    ['EXISTS', v1.prefix],
    ['EXISTS', v2.trie],
  ];
}

/**
 * V2 costs one command. V1 is read between two looks at the trie, or a migration that deleted its keys just
 * then would make a full collection read as an empty one.
 */
async function readEither(
  session: LegacySession,
  fields: string[],
  v1Commands: PlainCommand[],
  options: CallOptions,
): Promise<Found> {
  for (let look = 1; ; look++) {
    const [values] = (await session.read([['HMGET', session.keys.v2.trie, ...fields]], options)) as Fields[];
    if (values.some((value) => value !== null) || look === MAX_LOOKS) return { schema: 2, fields: values };
    const replies = await session.read([...v1Commands, ...schemaProbes(session)], options);
    const [hasV1, hasV2] = replies.splice(-2);
    if (!hasV2) return hasV1 ? { schema: 1, replies } : undefined;
  }
}

function decodeTrie(session: LegacySession, [version, keywords, prefixes]: Fields): StoredTrie {
  return {
    version: version ?? '',
    keywords: decodeField(session, keywords, 'keywords'),
    prefixes: decodeField(session, prefixes, 'prefixes'),
  };
}

function decodeField(session: LegacySession, json: string | null, field: string): string[] {
  return decodeStringArray(json, `The field ${field} of ${session.keys.v2.trie}`);
}
