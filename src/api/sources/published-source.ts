// Versions from a published folder: the pointer is revalidated, and each version is one snapshot file.

import {
  decodePointer,
  MAX_POINTER_BYTES,
  POINTER_NAME,
  type Publication,
} from '../../format/folder-pointer.js';
import { readSnapshot } from '../../runtime/matcher/load-matcher.js';
import { readAtMost } from '../../runtime/matcher/snapshot-input.js';
import { AcorError } from '../../support/errors.js';
import type { PublishedStore } from './published-store.js';
import {
  type LoadContext,
  type LoadedVersion,
  MissingDataError,
  type Pointer,
  type VersionSource,
} from './version-source.js';
import { requireLoadedAs, type Wanted } from './wanted-matcher.js';

/**
 * A browser revalidates from its own cache when asked to, whereas a validator set by hand would cost a CORS
 * preflight. Servers and Workers have no such cache, and some refuse the option that asks for it.
 */
const HAS_HTTP_CACHE = 'isSecureContext' in globalThis;

export class PublishedSource implements VersionSource {
  readonly #store: PublishedStore;
  readonly #wanted: Wanted;
  #last: { publications: Publication[]; etag: string | null } | undefined;

  constructor(store: PublishedStore, wanted: Wanted) {
    this.#store = store;
    this.#wanted = wanted;
  }

  async locate(signal: AbortSignal): Promise<Pointer> {
    const [current] = await this.#readPointer(signal);
    return {
      version: current.version,
      readSequence: async () => current.sequence,
      load: (context) => this.#load(current, context),
    };
  }

  /** Knows only the versions that the pointer, as last read, still lists. */
  async readSequences(versions: readonly string[]): Promise<(number | undefined)[]> {
    return versions.map(
      (wanted) => this.#last?.publications.find(({ version }) => version === wanted)?.sequence,
    );
  }

  #readPointer(signal: AbortSignal): Promise<Publication[]> {
    const last = this.#last;
    const init: RequestInit = HAS_HTTP_CACHE
      ? { cache: 'no-cache' }
      : { headers: last?.etag ? { 'if-none-match': last.etag } : {} };
    return this.#store.request(POINTER_NAME, { ...init, signal }, async (response, { signal }) => {
      if (response.status === 304 && last) return last.publications;
      const bytes = await readAtMost(response, MAX_POINTER_BYTES + 1, signal);
      const publications = decodePointer(bytes, this.#store.url + POINTER_NAME);
      this.#last = { publications, etag: response.headers.get('etag') };
      return publications;
    });
  }

  async #load(publication: Publication, context: LoadContext, mayRetry = true): Promise<LoadedVersion> {
    const { version, sequence, file } = publication;
    const { signal, background } = context;
    try {
      const matcher = await this.#store.request(file, { signal }, (response, { signal, onProgress, onEnd }) =>
        readSnapshot(response, {
          preset: this.#wanted.preset,
          background,
          signal,
          onProgress,
          onBuild: onEnd,
        }),
      );
      requireLoadedAs(matcher, version, this.#wanted);
      return { version, sequence, matcher, facts: {} };
    } catch (error) {
      if (!(error instanceof AcorError) || signal.aborted) throw error;
      // Hosts answer for a removed file with 404, 403, a page or a cut connection. The pointer tells which it was.
      const [current] = await this.#readPointer(signal).catch(() => [publication]);
      if (current.version !== version) throw new MissingDataError(file);
      if (current.file !== file && mayRetry) return this.#load(current, context, false);
      throw error;
    }
  }
}
