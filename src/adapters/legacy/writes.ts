import { AcorError } from '../../format/errors.js';
import { encodeGoJson } from '../../format/go-json.js';
import { nanosecondTime, outputsOf, type Trie, writeVersion } from '../../format/legacy-trie.js';
import type { CallOptions } from '../transport.js';
import { readNodeSets, sortedSet } from './reads.js';
import { CREATE, FLUSH_V1, FLUSH_V2, ROLL_BACK, WRITE } from './scripts.js';
import type { LegacySession } from './session.js';

/** Does nothing where either schema exists by the time it runs. */
export async function createV2(session: LegacySession, options: CallOptions): Promise<void> {
  const { v1, v2 } = session.keys;
  await session.run(
    { script: CREATE, keys: [v2.trie, v1.prefix], args: [String(nanosecondTime())] },
    options,
  );
}

/**
 * Resolves to the new version, or to undefined if `expected` is no longer the stored one. `outputs` is
 * rewritten whole, so that it is right for Go's readers whatever it held before.
 */
export async function writeTrie(
  session: LegacySession,
  expected: string,
  trie: Trie,
  options: CallOptions,
): Promise<string | undefined> {
  const { v1, v2 } = session.keys;
  const version = writeVersion();
  const outputs = encodeLists(outputsOf(trie)).flat();
  const args = [expected, version, encodeGoJson(trie.keywords), encodeGoJson(trie.prefixes), ...outputs];
  const answer = await session.commit(
    { script: WRITE, keys: [v2.trie, v2.outputs, v1.prefix], args },
    options,
  );
  return answer === 'done' ? version : undefined;
}

export function encodeLists(lists: Iterable<[string, string[]]>): [field: string, json: string][] {
  return Array.from(lists, ([field, list]) => [field, encodeGoJson(list)]);
}

/** Empties whichever schema is there. */
export async function flush(session: LegacySession, options: CallOptions): Promise<void> {
  const { v1, v2 } = session.keys;
  const keys = [v2.trie, v2.outputs, v2.nodes, v1.prefix];
  for (;;) {
    const answer = await session.commit(
      { script: FLUSH_V2, keys, args: [String(nanosecondTime())] },
      options,
    );
    if (answer === 'done' || (await flushV1(session, options))) return;
  }
}

/**
 * The keys that lead to others go after them, and those that searches read go last and together: a flush that
 * is cut short leaves searches as they were, and can be run again. False if the collection has become V2.
 */
async function flushV1(session: LegacySession, options: CallOptions): Promise<boolean> {
  const { v1, v2, migrationLock } = session.keys;
  const deletion = (keys: string[]) => ({
    script: FLUSH_V1,
    keys: [v2.trie, migrationLock, ...keys],
    args: [],
  });
  const proceeds = (answer: string): boolean => {
    if (answer === 'locked') throw session.beingMigrated();
    return answer === 'done';
  };

  const [members] = await session.read([['SMEMBERS', v1.keyword]], options);
  for await (const nodeSets of readNodeSets(session, sortedSet(members), options)) {
    const outputKeys = new Set(nodeSets.flatMap(([, states]) => states.map(v1.output)));
    const keys = [...outputKeys, ...nodeSets.map(([keyword]) => v1.node(keyword))];
    for (const slice of session.slices(keys, (key) => key.length)) {
      if (!proceeds(await session.run(deletion(slice), options))) return false;
    }
  }
  return proceeds(await session.commit(deletion([v1.prefix, v1.suffix, v1.keyword]), options));
}

export async function rollBack(session: LegacySession, options: CallOptions): Promise<void> {
  const { v1, v2 } = session.keys;
  const keys = [v1.keyword, v2.trie, v2.outputs, v2.nodes];
  if ((await session.commit({ script: ROLL_BACK, keys, args: [] }, options)) === 'done') return;
  throw new AcorError(
    'SCHEMA',
    `Cannot roll back: ${session.describe()} has no V1 keywords. Only a migration that kept the old keys can be undone`,
  );
}
