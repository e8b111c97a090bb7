import { warmUpEngine } from '../runtime/engine/checksum.js';
import type { Matcher } from '../runtime/matcher/matcher.js';
import { abortable } from '../support/abort.js';
import { toError } from '../support/callbacks.js';
import { AcorError } from '../support/errors.js';
import { requireIntegers } from '../support/options.js';
import { Dictionary } from './dictionary.js';
import { RequestRefresher } from './follow/request-refresher.js';
import { type Origin, toOrigin } from './origin.js';
import { DICTIONARY_OPTIONS } from './settings.js';
import type { AbortOptions, DictionaryOptions } from './types.js';

/** Options for timers, subscriptions and creating. A request handler has no use for them. */
const INAPPLICABLE = [
  'create',
  'shardCount',
  'load',
  'subscribe',
  'debounceMs',
  'pollIntervalMs',
  'signal',
] as const;

export interface EdgeDictionaryOptions extends Omit<DictionaryOptions, (typeof INAPPLICABLE)[number]> {
  store: NonNullable<DictionaryOptions['store']>;
  /** The least time between two version checks. Default 10,000. */
  revalidateMs?: number;
  /** When the last good check is this old, a request waits for another, and fails if it does. Default `Infinity`. */
  maxStaleMs?: number;
}

/** A Worker's `ctx`, a middleware's `event`, or any `{ waitUntil }`. */
export interface RequestContext {
  waitUntil(promise: Promise<unknown>): unknown;
}

export type Freshness = Required<Pick<EdgeDictionaryOptions, 'revalidateMs' | 'maxStaleMs'>>;

/** @internal */
export function toFreshness({
  revalidateMs = 10_000,
  maxStaleMs = Number.POSITIVE_INFINITY,
}: Partial<Freshness>): Freshness {
  for (const [name, value] of Object.entries({ revalidateMs, maxStaleMs })) {
    if (value !== Number.POSITIVE_INFINITY) requireIntegers({ [name]: value }, 0);
  }
  return { revalidateMs, maxStaleMs };
}

/** A dictionary that requests drive. Between them it has no timer and no connection. */
export class EdgeDictionary<Data = unknown> extends Dictionary<Data> {
  readonly #origin: Origin;
  readonly #refresher: RequestRefresher;
  readonly #revalidateMs: number;
  readonly #maxStaleMs: number;

  /** @internal */
  constructor(origin: Origin, { revalidateMs, maxStaleMs }: Freshness) {
    const refresher = new RequestRefresher(origin);
    super({ ...origin, refresher });
    this.#origin = origin;
    this.#refresher = refresher;
    this.#revalidateMs = revalidateMs;
    this.#maxStaleMs = maxStaleMs;
  }

  /**
   * The matcher for this request. It waits for the first load, and when the serving version is too stale.
   * Otherwise a version check, if one is due, goes to `context.waitUntil`, or without a context is awaited.
   */
  async ready(context?: RequestContext, { signal }: AbortOptions = {}): Promise<Matcher<Data>> {
    await this.revalidate(context, signal);
    return this.matcher;
  }

  /** @internal As `ready`, but a dictionary that has never been written to is no error. */
  async revalidate(context: RequestContext | undefined, signal?: AbortSignal): Promise<void> {
    if (context !== undefined && typeof context?.waitUntil !== 'function') {
      throw new TypeError("ready takes the request's context, which has waitUntil");
    }
    this.#origin.lifetime.requireOpen();
    signal?.throwIfAborted();
    const { hitReporter } = this.#origin;
    if (context) hitReporter?.carryBy(context);
    else if (hitReporter) await hitReporter.reportIfOverdue();
    const refresher = this.#refresher;
    const now = Date.now();
    const oldestAllowed = now - this.#maxStaleMs;
    const isUsable = (): boolean => refresher.serving !== undefined && refresher.confirmedAt > oldestAllowed;
    // A clock that was set back must not put off the next check.
    if (isUsable() && Math.abs(now - refresher.attemptedAt) < this.#revalidateMs) return;

    refresher.attemptedAt = now;
    const refreshed = refresher.refreshSince(oldestAllowed);
    const finished = refreshed.then((finish) => finish?.()).catch(() => {});
    context?.waitUntil(finished);
    if (context && isUsable() && this.isSearchable) return;
    try {
      await abortable(() => refreshed, signal);
    } catch (cause) {
      if (!refresher.serving || signal?.aborted) throw cause;
      if (!isUsable()) {
        const message = `The dictionary is staler than maxStaleMs (${this.#maxStaleMs}) and could not be refreshed: ${toError(cause).message}`;
        throw new AcorError('NOT_READY', message, { cause });
      }
    }
  }
}

/**
 * Declares a dictionary at module scope. It does no I/O until a request calls `ready`, and never creates a
 * dictionary: a mistyped name is an error, not an empty filter.
 *
 * @example
 * const banned = edgeDictionary({ store: upstashStore({ url, token }), name: 'banned' });
 * export default {
 *   async fetch(request, env, ctx) {
 *     const matcher = await banned.ready(ctx);
 *     return Response.json(matcher.findSet(await request.text()));
 *   },
 * };
 */
export function edgeDictionary<Data = unknown>(options: EdgeDictionaryOptions): EdgeDictionary<Data> {
  if (options?.store === undefined) throw new TypeError('edgeDictionary takes options with a store');
  const inapplicable = INAPPLICABLE.find((name) => (options as DictionaryOptions)[name] !== undefined);
  if (inapplicable) throw new TypeError(`${inapplicable} does not apply to edgeDictionary`);
  const freshness = toFreshness(options);
  // A Worker's start-up has a far larger allowance of CPU than its first request.
  warmUpEngine();
  const known = { ...DICTIONARY_OPTIONS, revalidateMs: true, maxStaleMs: true } as const;
  return new EdgeDictionary(toOrigin({ ...options, create: false }, known), freshness);
}
