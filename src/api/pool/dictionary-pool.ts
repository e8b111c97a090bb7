import type { ReadableStore, Store } from '../../adapters/store.js';
import { warmUpEngine } from '../../runtime/engine/checksum.js';
import { abortable } from '../../support/abort.js';
import { ASYNC_DISPOSE } from '../../support/dispose.js';
import { AcorError } from '../../support/errors.js';
import { requireKnownOptions } from '../../support/options.js';
import type { Dictionary } from '../dictionary.js';
import { EdgeDictionary, type RequestContext } from '../edge-dictionary.js';
import { Follower } from '../follow/follower.js';
import type { Refresher } from '../follow/refresher.js';
import { timersOf } from '../follow/shared-timers.js';
import { openDictionary, openFollowed } from '../open-dictionary.js';
import { type Origin, toOrigin } from '../origin.js';
import { requireName } from '../settings.js';
import type { AbortOptions, DictionaryOptions } from '../types.js';
import { type Member, Members } from './members.js';
import { type DictionaryPoolOptions, type PoolSettings, toPoolSettings } from './pool-options.js';

export interface PoolStatus {
  /** The number of dictionaries within the budget, and the memory that they take. */
  size: number;
  memoryBytes: number;
  maxBytes: number;
  /** Calls of `get` that found the dictionary open, and those that had to wait for it. */
  hits: number;
  misses: number;
  /** Dictionaries dropped to stay within the budget. */
  evictions: number;
}

/** A dictionary that is being opened. */
interface Opening {
  /** Each caller waits in its own way, because in an isolate a request cannot await another's promise. */
  wait(context: RequestContext | undefined): Promise<Member>;
  cancel(): Promise<void>;
}

/** The dictionaries of one store, opened by name on demand, kept live, and dropped past a memory budget. */
export class DictionaryPool<Data = unknown> {
  readonly #settings: PoolSettings;
  readonly #members: Members;
  readonly #opening = new Map<string, Opening>();
  #hits = 0;
  #misses = 0;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(settings: PoolSettings) {
    this.#settings = settings;
    this.#members = new Members(settings.maxBytes);
  }

  /** @internal */
  get store(): Store | ReadableStore {
    return this.#settings.store;
  }

  /** @internal */
  get isWritable(): boolean {
    return 'writer' in this.store && !this.#settings.optionsFor('').readOnly;
  }

  /** @internal Creates a missing dictionary, whatever the pool's own `create` says. */
  async create(
    name: string,
    options: Pick<DictionaryOptions, 'caseSensitive' | 'shardCount' | 'signal'>,
  ): Promise<void> {
    if (!this.isWritable) throw new AcorError('READ_ONLY', 'The pool is read-only');
    const own = this.#settings.optionsFor(name);
    const { caseSensitive = own.caseSensitive, shardCount = own.shardCount, signal } = options;
    await (
      await openDictionary({ ...own, caseSensitive, shardCount, create: true, load: false, signal })
    ).close();
    // The pool may still hold a deleted dictionary of that name. A refusal shows in its `status()`.
    await this.#members
      .use(name)
      ?.refresh({ signal })
      .catch(() => {});
  }

  /**
   * The dictionary of that name, with a version serving. It needs no closing. In a request handler, pass the request's
   * context, or `{ waitUntil, signal }`, and call this in every request.
   */
  async get(name: string, options: AbortOptions & Partial<RequestContext> = {}): Promise<Dictionary<Data>> {
    requireName(name, 'name');
    const context = typeof options?.waitUntil === 'function' ? (options as RequestContext) : undefined;
    if (!context) requireKnownOptions(options, { signal: true });
    const { signal } = options;
    signal?.throwIfAborted();
    this.#requireOpen();
    const dictionary = this.#members.use(name);
    if (!dictionary) {
      this.#misses++;
      return abortable(() => this.#open(name, context), signal) as Promise<Dictionary<Data>>;
    }
    this.#hits++;
    if (dictionary instanceof EdgeDictionary) await dictionary.revalidate(context, signal);
    return dictionary as Dictionary<Data>;
  }

  /** Does no I/O. */
  status(): PoolStatus {
    const { size, memoryBytes, evictions } = this.#members;
    const { maxBytes } = this.#settings;
    return { size, memoryBytes, maxBytes, hits: this.#hits, misses: this.#misses, evictions };
  }

  /** The dictionaries within the budget, the least recently used first. */
  dictionaries(): Dictionary<Data>[] {
    return this.#members.dictionaries() as Dictionary<Data>[];
  }

  /** Closes every dictionary that the pool has given out. The store's client stays open. */
  close(): Promise<void> {
    this.#closing ??= Promise.all([
      ...Array.from(this.#opening.values(), (opening) => opening.cancel()),
      ...this.#members.clear().map((dictionary) => dictionary.close()),
    ]).then(() => {});
    return this.#closing;
  }

  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  async #open(name: string, context: RequestContext | undefined): Promise<Dictionary> {
    const opening = this.#opening.get(name) ?? this.#beginOpening(name, context);
    this.#opening.set(name, opening);
    let member: Member | undefined;
    try {
      member = await opening.wait(context);
      this.#requireOpen();
      return member.dictionary;
    } finally {
      // The first caller to be answered settles it for all.
      if (this.#opening.get(name) === opening) {
        this.#opening.delete(name);
        if (member && !this.#closing) this.#members.add(member);
        else await opening.cancel();
      }
    }
  }

  #beginOpening(name: string, context: RequestContext | undefined): Opening {
    const { optionsFor, freshness, isRequestDriven } = this.#settings;
    const origin = { ...toOrigin(optionsFor(name)), onResize: () => this.#members.weigh(name) };
    if (!context && !isRequestDriven) return openFollowing(origin);
    const dictionary = new EdgeDictionary(origin, freshness);
    return {
      wait: (context) =>
        dictionary.revalidate(context).then(() => ({ dictionary, lifetime: origin.lifetime })),
      cancel: () => dictionary.close(),
    };
  }

  #requireOpen(): void {
    if (this.#closing) throw new AcorError('CLOSED', 'The pool is closed');
  }
}

function openFollowing(origin: Origin): Opening {
  const { settings, store, lifetime } = origin;
  const follower = new Follower(settings, timersOf(store));
  const opened = openFollowed(origin, follower, holdWeakly, undefined);
  return {
    wait: async () => ({ dictionary: await opened, lifetime, stopFollowing: follower.stop }),
    async cancel() {
      await lifetime.close();
      await (await opened.catch(() => undefined))?.close();
    },
  };
}

function holdWeakly(refresher: Refresher): WeakRef<Refresher> {
  return new WeakRef(refresher);
}

/**
 * Declares a pool of dictionaries, such as one for each customer. It does no I/O until `get`.
 *
 * @example
 * const tenants = dictionaryPool({ store: ioredisStore(redis), maxBytes: 200_000_000 });
 * const own = await tenants.get(`tenant:${id}`);
 * combine([shared, own]).maskText(message);
 */
export function dictionaryPool<Data = unknown>(options: DictionaryPoolOptions): DictionaryPool<Data> {
  const settings = toPoolSettings(options);
  if (typeof WeakRef !== 'function') {
    throw new TypeError(
      'dictionaryPool needs WeakRef. In a Worker, set compatibility_date to 2025-05-05 or later',
    );
  }
  // A Worker's start-up has a far larger allowance of CPU than its first request.
  warmUpEngine();
  return new DictionaryPool(settings);
}
