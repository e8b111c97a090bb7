// The commands for V1 and V2 collections, with Go ACOR's output.
import type { Store } from '../../adapters/store.js';
import { type Collection, openCollection } from '../../legacy.js';
import type { MatchOptions, ParallelOptions } from '../../runtime/types.js';
import { withStore } from '../connection/connect.js';
import { addressFlagsOf } from '../connection/target.js';
import { hasCode, UsageError } from '../failures.js';
import {
  type ConnectionFlags,
  collectionMode,
  type ListSourceFlags,
  type SearchModeFlags,
} from '../flags.js';
import { interruptible } from '../interrupt.js';
import { readKeywords, readText } from '../operands.js';
import { printJson } from '../output.js';
import { withProgressBar } from '../progress.js';

export interface CollectionFlags extends ConnectionFlags, SearchModeFlags, ListSourceFlags {
  caseSensitive?: boolean;
  allowEmpty?: boolean;
  batchMode?: 'best-effort' | 'transactional';
  matchKind?: MatchOptions['kind'];
  wholeWord?: boolean;
  workers?: number;
  chunkSize?: number;
  overlap?: number;
  boundary?: ParallelOptions['boundary'];
  dryRun?: boolean;
  keepOldKeys?: boolean;
}

type Io = { signal: AbortSignal };
type Work = (collection: Collection, io: Io) => Promise<object>;
/** Reads and checks the input, before anything is connected or created, and gives the work to do. */
type Prepare = (args: string[], flags: CollectionFlags) => Work | Promise<Work>;

const GO_CHUNK_SIZE = 1000;
/** By the first word of a command, what does its job for a V3 dictionary. */
const FOR_V3: Record<string, string> = {
  add: 'add',
  remove: 'remove',
  flush: 'replace --allow-empty',
  find: 'find',
  contains: 'find',
  suggest: 'list',
  info: 'status',
  schema: 'status',
  migrate: '--help',
};
const codePoints = { offsets: 'codePoint' } as const;

const CREATING = {
  add:
    ([keyword]) =>
    async (collection, io) => ({ count: await collection.add(keyword, io) }),
  remove:
    ([keyword]) =>
    async (collection, io) => ({ count: await collection.remove(keyword, io) }),
  'add-many': batch('addMany'),
  'remove-many': batch('removeMany'),
  flush: () => (collection, io) => collection.flush(io).then(() => ({ status: 'ok' })),
} satisfies Record<string, Prepare>;

const MIGRATING = {
  migrate:
    (_, { dryRun, keepOldKeys }) =>
    async (collection, io) => {
      const result = await withProgressBar((onProgress) =>
        collection.migrateV1ToV2({ dryRun, keepOldKeys, onProgress, ...io }),
      );
      return {
        status: result.status,
        collection: result.collection,
        from_schema: result.fromSchema,
        to_schema: result.toSchema,
        dry_run: result.dryRun,
        keywords: result.keywords,
        prefixes: result.prefixes,
        outputs_keys: result.outputsKeys,
        nodes_keys: result.nodesKeys,
        keys_before: result.keysBefore,
        keys_after: result.keysAfter,
        duration_ms: Math.round(result.durationMs),
        rolled_back: false,
      };
    },
  'migrate-rollback': () => (collection, io) =>
    collection.rollbackToV1(io).then(() => ({ status: 'rolled_back' })),
} satisfies Record<string, Prepare>;

const READING = {
  find:
    ([text]) =>
    (collection, io) =>
      matches(collection.find(text, io)),
  'find-set':
    ([text]) =>
    (collection, io) =>
      matches(collection.findSet(text, io)),
  'find-index':
    ([text]) =>
    (collection, io) =>
      matches(collection.findIndex(text, { ...codePoints, ...io })),
  'find-matches':
    ([text], { matchKind: kind, wholeWord }) =>
    (collection, io) =>
      matches(collection.findMatches(text, { kind, wholeWord, ...codePoints, ...io })),
  contains:
    ([text]) =>
    async (collection, io) => ({ contains: await collection.contains(text, io) }),
  'find-parallel': parallel('findParallel'),
  'find-index-parallel': parallel('findIndexParallel'),
  suggest:
    ([prefix]) =>
    (collection, io) =>
      matches(collection.suggest(prefix, io)),
  'suggest-index':
    ([prefix]) =>
    (collection, io) =>
      matches(collection.suggestIndex(prefix, io)),
  info: () => (collection, io) => collection.info(io),
  'schema-version': () => async (collection, io) => ({ schema_version: await collection.schemaVersion(io) }),
} satisfies Record<string, Prepare>;

const COMMANDS = { ...CREATING, ...MIGRATING, ...READING };
export type CollectionCommand = keyof typeof COMMANDS;

export async function runCollectionCommand(
  command: CollectionCommand,
  args: string[],
  flags: CollectionFlags,
): Promise<void> {
  const mode = collectionMode(flags);
  if (mode.preset) requirePresetUse(command, flags);
  const work = await (COMMANDS[command] as Prepare)(args, flags);
  await interruptible((signal) =>
    withStore(flags, signal, async (place) => {
      const { allowEmpty } = flags;
      const options = { ...place, ...mode, allowEmpty, readOnly: command in READING, signal };
      const collection = await openCollection({ ...options, create: false }).catch(async (error) => {
        if (!hasCode(error, 'NOT_FOUND')) throw error;
        await refuseIfDictionary(command, place, signal);
        if (command in CREATING) return openCollection(options);
        throw error;
      });
      try {
        await printJson(await work(collection, { signal }));
      } catch (error) {
        // Go's command leaves an empty collection wherever it has been run.
        if (hasCode(error, 'NOT_READY')) await refuseIfDictionary(command, place, signal);
        throw error;
      } finally {
        await collection.close();
      }
    }),
  );
}

/** Go lets the two share a name, but more often the word `dictionary` was left out of the command. */
async function refuseIfDictionary(
  command: CollectionCommand,
  { store, name }: { store: Store; name: string },
  signal: AbortSignal,
): Promise<void> {
  // Credentials for V2 alone may not read V3's keys.
  const head = await store
    .reader(name)
    .readHead({ signal })
    .catch(() => undefined);
  if (!head) return;
  throw new Error(
    `${JSON.stringify(name)} is a V3 dictionary, and acor ${command} is for V1 and V2 collections. ` +
      `Run: acor dictionary ${FOR_V3[command.split('-')[0]]}`,
  );
}

/** Go refuses these, and its users' scripts may count on the exit code. */
function requirePresetUse(command: CollectionCommand, flags: CollectionFlags): void {
  if (/^(suggest|migrate)/.test(command)) throw new UsageError(`--preset does not go with ${command}`);
  if (addressFlagsOf(flags).length === 0 && !process.env.ACOR_URL) {
    throw new Error('--preset needs --addr, --addrs, --ring-addrs or --url');
  }
}

function batch(method: 'addMany' | 'removeMany'): Prepare {
  return async (args, flags) => {
    const keywords = await readKeywords(args, flags);
    return async (collection, io) => {
      const result = await collection[method](keywords, { mode: flags.batchMode, ...io });
      const failed = result.failed.map(({ keyword, error }) => ({ keyword, error: error.message }));
      return { ...result, failed };
    };
  };
}

function parallel(method: 'findParallel' | 'findIndexParallel'): Prepare {
  return async ([argument], { workers, chunkSize, overlap, boundary }) => {
    if ((overlap ?? 0) >= (chunkSize ?? GO_CHUNK_SIZE))
      throw new UsageError('--overlap must be below --chunk-size');
    const text = await readText(argument);
    const options = { workers, chunkSize, overlap, boundary, ...codePoints };
    return (collection, io) => matches(collection[method](text, { ...options, ...io }));
  };
}

async function matches(search: Promise<object>): Promise<object> {
  const found = await search;
  return { matches: found instanceof Map ? Object.fromEntries(found) : found };
}
