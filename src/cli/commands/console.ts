// `acor console`: the routes of a pool, with the web page in front of them.
import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { memoryStore } from '../../adapters/memory/store.js';
import type { Store } from '../../adapters/store.js';
import { dictionaryPool } from '../../api/pool/dictionary-pool.js';
import { CONSOLE_FOLDER, consolePage } from '../../server/console-page.js';
import { MIB } from '../../server/options.js';
import { withStore } from '../connection/connect.js';
import { describeTarget, resolveTarget } from '../connection/target.js';
import { UsageError } from '../failures.js';
import { type ConnectionFlags, connectionFlags } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { report } from '../output.js';
import { type AccessFlags, accessOf } from '../serve/access.js';
import { maxValuesForHeap, shareOfHeap } from '../serve/heap.js';
import {
  DEFAULT_DRAIN_MS,
  type HttpSettings,
  listenHttp,
  resolveListenAddress,
  serveUntil,
} from '../serve/listen.js';
import { reportRefreshFailure } from '../source/live.js';

export interface ConsoleFlags extends ConnectionFlags, AccessFlags {
  http?: string;
  keepAliveTimeout?: number;
  keepVersions?: number;
}

const DEFAULT_PORT = '8081';
const TOKEN_BYTES = 24;
/** One request publishes a whole import, which may be a million entries from a slow connection. */
const LIMITS = {
  maxBodyBytes: Math.min(256 * MIB, shareOfHeap(1 / 16)),
  maxValues: maxValuesForHeap(),
  maxReplyBytes: Math.min(64 * MIB, shareOfHeap(1 / 32)),
  maxBufferedBytes: Math.min(1024 * MIB, shareOfHeap(1 / 4)),
  timeoutMs: 600_000,
  clientTimeoutMs: 600_000,
};

export async function runConsole(flags: ConsoleFlags): Promise<void> {
  const { readOnly = false, keepVersions } = flags;
  if (readOnly && keepVersions !== undefined)
    throw new UsageError('give only one of --read-only and --keep-versions');
  const address = await resolveListenAddress(flags.http ?? DEFAULT_PORT, '--http');
  const { guards, hosts, madeToken } = await accessOf(flags, [address], () =>
    randomBytes(TOKEN_BYTES).toString('base64url'),
  );

  const serveOn = async (store: Store, home: object, stop: AbortSignal): Promise<void> => {
    const autoPrune = keepVersions === undefined ? undefined : { keepVersions };
    // An editor must see what the store holds, however small, and also after it was deleted and created again.
    const showsAll = { allowEmpty: true, accept: () => true };
    const pool = dictionaryPool({
      store,
      readOnly,
      autoPrune,
      ...showsAll,
      onRefreshError: reportRefreshFailure,
    });
    const options = { ...guards, ...LIMITS, pool, allowEmpty: true };
    const http: HttpSettings = {
      hosts,
      keepAliveMs: flags.keepAliveTimeout,
      inFront: (routes) => consolePage(home).mount('/', routes, { replaceRequest: false }).fetch,
    };
    const listen = () => listenHttp(address, options, http);
    // A token that the operator chose stays out of the output, which may be a log.
    const links = (http: string) => (madeToken ? { link: `${http}/#token=${madeToken}` } : {});
    await serveUntil(stop, { http: listen }, DEFAULT_DRAIN_MS, ({ http }) => links(http)).finally(() =>
      pool.close(),
    );
  };
  return interruptible(async (signal) => {
    if (namesStore(flags)) {
      // Someone is waiting at the page, and would rather be told that Redis is down.
      return withStore({ ...flags, failsFast: true }, signal, ({ store, name }) =>
        serveOn(store, { kind: 'store', id: idOfStore(flags), name: flags.name && name }, signal),
      );
    }
    report('no Redis is named, so this is a sample in memory, and it is not kept. See "acor help console"');
    return serveOn(await sampleStore(), { kind: 'sample', id: 'sample' }, signal);
  });
}

/** Any flag about Redis counts, so that a forgotten address cannot lead someone to edit a sample. */
function namesStore(flags: ConsoleFlags): boolean {
  const given = flags as Record<string, unknown>;
  const isGiven = (name: string): boolean => name !== 'debug' && given[name] !== undefined;
  return Boolean(process.env.ACOR_URL) || connectionFlags().some((option) => isGiven(option.attributeName()));
}

/** Hashed, since anyone who reaches the page can read it. */
function idOfStore(flags: ConsoleFlags): string {
  const target = resolveTarget(flags, process.env);
  const place = [
    describeTarget(target),
    target.kind !== 'upstash' && target.settings.db,
    flags.masterName,
    flags.keyPrefix,
  ];
  return createHash('sha256').update(JSON.stringify(place)).digest('hex').slice(0, 8);
}

async function sampleStore(): Promise<Store> {
  const { name, add, policy, message } = JSON.parse(await readFile(`${CONSOLE_FOLDER}sample.json`, 'utf8'));
  const store = memoryStore();
  const pool = dictionaryPool({ store, create: true });
  await (await pool.get(name)).update({ add, policy }, { message });
  await pool.close();
  return store;
}
