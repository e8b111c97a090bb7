import { POINTER_NAME } from '../../format/folder-pointer.js';
import type { SnapshotSource } from '../../runtime/matcher/snapshot-input.js';
import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { AcorError } from '../../support/errors.js';
import {
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import { type Download, guardAgainstStall } from '../../support/stall-guard.js';
import { uncached } from '../../support/uncached-fetch.js';

export interface PublishedStoreOptions {
  /** In place of the global `fetch`: to add credentials, or to reach a Worker's assets or a service binding. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** How long the host may send nothing. Default 30,000. */
  timeoutMs?: number;
}

const STORE_OPTIONS: OptionNames<PublishedStoreOptions> = { fetch: true, timeoutMs: true };

/** True in browsers. Servers and Workers have no such cache, and some refuse the options that steer it. */
const HAS_HTTP_CACHE = 'isSecureContext' in globalThis;

type Read<Source, Result> = (source: Source, download: Download) => Promise<Result>;

/** A folder that `acor publish` keeps. Give it to `openDictionary` or `edgeDictionary` as the `store`. */
export class PublishedStore {
  static {
    recognizeAcrossCopies(PublishedStore, 'PublishedStore');
  }

  /** The folder's URL, without its query, which may hold a signature. */
  readonly url: string;
  readonly #query: string;
  readonly #fetch: PublishedStoreOptions['fetch'];
  readonly #timeoutMs: number;

  /** @internal */
  constructor(url: string | URL, { fetch, timeoutMs = 30_000 }: PublishedStoreOptions) {
    requireTypes('function', { fetch });
    requireIntegers({ timeoutMs }, 1, 2 ** 31 - 1);
    const folder = parseFolderUrl(url);
    this.#query = folder.search;
    this.url = folder.href.replace(/[?#].*/, '').replace(/\/?$/, '/');
    this.#fetch = fetch;
    this.#timeoutMs = timeoutMs;
  }

  /** @internal Asks the host for a file that changes. With `etag`, the answer may be a 304. */
  revalidate<Result>(
    name: string,
    etag: string | null | undefined,
    signal: AbortSignal,
    read: Read<Response, Result>,
  ): Promise<Result> {
    // A browser revalidates from its own cache, whereas a validator set by hand would cost a CORS preflight.
    const init: RequestInit = HAS_HTTP_CACHE
      ? { cache: 'no-cache' }
      : { ...uncached(), headers: etag ? { 'if-none-match': etag } : {} };
    return this.#request(name, init, signal, async (init, download) =>
      read(await this.#send(name, init, download), download),
    );
  }

  /** @internal Downloads a file that never changes, which may be stored in several parts. */
  download<Result>(
    names: string[],
    signal: AbortSignal,
    read: Read<SnapshotSource, Result>,
  ): Promise<Result> {
    return this.#request(names[0], {}, signal, async (init, download) => {
      const send = (name: string): Promise<Response> => this.#send(name, init, download);
      return read(names.length === 1 ? await send(names[0]) : joinParts(names, send), download);
    });
  }

  async #request<Result>(
    name: string,
    init: RequestInit,
    signal: AbortSignal,
    run: Read<RequestInit, Result>,
  ): Promise<Result> {
    const attempt = (init: RequestInit): Promise<Result> =>
      guardAgainstStall(this.url + name, this.#timeoutMs, signal, (download) => run(init, download));
    try {
      return await attempt(init);
    } catch (error) {
      if (!HAS_HTTP_CACHE) throw error;
      // Hosts put `immutable` on a 404 or a fallback page too, and a browser then keeps that answer for a year.
      return attempt({ cache: 'reload' });
    }
  }

  async #send(name: string, init: RequestInit, { signal, onProgress }: Download): Promise<Response> {
    const url = this.url + name;
    // Workers refuse a `fetch` that is called as a method.
    const send = this.#fetch ?? fetch;
    try {
      const response = await send(url + this.#query, { ...init, signal });
      onProgress();
      return response;
    } catch (cause) {
      throw new AcorError('UNAVAILABLE', `${url} could not be reached`, { cause });
    }
  }
}

/** Requests each part when the one before has been read. */
function joinParts(names: string[], send: (name: string) => Promise<Response>): ReadableStream<Uint8Array> {
  const waiting = [...names];
  let part: ReadableStreamDefaultReader<Uint8Array> | undefined;
  return new ReadableStream({
    async pull(controller) {
      for (;;) {
        const next = await part?.read();
        if (next && !next.done) return controller.enqueue(next.value);
        const name = waiting.shift();
        if (!name) return controller.close();
        const response = await send(name);
        part = response.body?.getReader();
        if (response.ok) continue;
        await part?.cancel();
        throw new Error(`the request for ${name} failed with HTTP ${response.status}`);
      }
    },
    cancel: () => part?.cancel(),
  });
}

/**
 * Opens a folder that `acor publish` keeps on a static host. Does no I/O.
 *
 * @example const dictionary = await openDictionary({ store: publishedStore('https://cdn.example.com/banned/') });
 */
export function publishedStore(url: string | URL, options: PublishedStoreOptions = {}): PublishedStore {
  requireKnownOptions(options, STORE_OPTIONS);
  return new PublishedStore(url, options);
}

/** The messages never quote the value, which may hold a secret. */
function parseFolderUrl(url: string | URL): URL {
  let folder: URL | undefined;
  try {
    // Resolved as `fetch` would resolve it: in a page, against the page.
    if (typeof url === 'string' || url instanceof URL) folder = new URL(new Request(url).url);
  } catch {}
  if (!folder || folder.username || folder.password) {
    throw new TypeError(
      "url must be the folder's URL, without credentials; outside a browser it must be absolute",
    );
  }
  if (folder.pathname.endsWith(`/${POINTER_NAME}`))
    throw new TypeError(`url must be the folder's URL, without ${POINTER_NAME}`);
  return folder;
}
