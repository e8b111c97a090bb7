import { encodeGoJson } from '../../format/go-json.js';
import { encodeLists, nanosecondTime, outputsOf, type Trie, writeVersion } from '../../format/legacy-trie.js';
import { AcorError } from '../../support/errors.js';
import { utf8Length } from '../../support/text-length.js';
import type { CallOptions, ScriptCall } from '../redis/transport.js';
import { CREATE, FLUSH_V1, FLUSH_V2, ROLL_BACK, type ScriptAnswer, WRITE } from './scripts.js';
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
  const outputs = encodeLists(outputsOf(trie))
    .flat()
    .map((text) => `${utf8Length(text)}:${text}`)
    .join('');
  const args = [expected, version, encodeGoJson(trie.keywords), encodeGoJson(trie.prefixes), outputs];
  const answer = await session.commit(
    { script: WRITE, keys: [v2.trie, v2.outputs, v1.prefix], args },
    options,
  );
  return answer === 'done' ? version : undefined;
}

/** False, with nothing changed, if the collection is V1. */
export async function flushV2(session: LegacySession, options: CallOptions): Promise<boolean> {
  const { v1, v2 } = session.keys;
  const keys = [v2.trie, v2.outputs, v2.nodes, v1.prefix];
  return (
    (await session.commit({ script: FLUSH_V2, keys, args: [String(nanosecondTime())] }, options)) === 'done'
  );
}

/** For keys that searches do not read. False, with nothing changed, if the collection is V2. */
export async function deleteV1Keys(
  session: LegacySession,
  keys: string[],
  options: CallOptions,
): Promise<boolean> {
  return wasDeleted(session, await session.run(v1Deletion(session, keys), options));
}

/** As `deleteV1Keys`, for those that searches do read. */
export async function finishV1Flush(session: LegacySession, options: CallOptions): Promise<boolean> {
  const { prefix, suffix, keyword } = session.keys.v1;
  return wasDeleted(session, await session.commit(v1Deletion(session, [prefix, suffix, keyword]), options));
}

function v1Deletion({ keys: { v2, migrationLock } }: LegacySession, keys: string[]): ScriptCall {
  return { script: FLUSH_V1, keys: [v2.trie, migrationLock, ...keys], args: [] };
}

function wasDeleted(session: LegacySession, answer: ScriptAnswer): boolean {
  if (answer === 'locked') throw session.beingMigrated();
  return answer === 'done';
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
