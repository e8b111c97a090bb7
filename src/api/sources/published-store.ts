import { POINTER_NAME } from '../../format/folder-pointer.js';
import { recognizeAcrossCopies } from '../../support/across-copies.js';
import { AcorError } from '../../support/errors.js';
import {
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import { type Download, guardAgainstStall } from '../../support/stall-guard.js';

export interface PublishedStoreOptions {
  /** In place of the global `fetch`: to add credentials, or to reach a Worker's assets or a service binding. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** How long the host may send nothing. Default 30,000. */
  timeoutMs?: number;
}

const STORE_OPTIONS: OptionNames<PublishedStoreOptions> = { fetch: true, timeoutMs: true };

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

  /** @internal Requests a file of the folder. */
  request<Result>(
    name: string,
    init: RequestInit & { signal: AbortSignal },
    read: (response: Response, download: Download) => Promise<Result>,
  ): Promise<Result> {
    const url = this.url + name;
    // Workers refuse a `fetch` that is called as a method.
    const send = this.#fetch ?? fetch;
    return guardAgainstStall(url, this.#timeoutMs, init.signal, async (download) => {
      let response: Response;
      try {
        response = await send(url + this.#query, { ...init, signal: download.signal });
      } catch (cause) {
        throw new AcorError('UNAVAILABLE', `${url} could not be reached`, { cause });
      }
      download.onProgress();
      return read(response, download);
    });
  }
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
