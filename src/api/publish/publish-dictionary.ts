// Keeps a folder that a static host can serve at any instant: a file is whole before the pointer names it, and stays
// for a while after the pointer has moved on.
//
// Publishers take no lock, which few object stores have. One may delete a file just as another names it, so each ends
// by checking the folder, and publishes again if it cannot be served. The last one to change anything sees the final
// state.
import {
  type ChangeLink,
  encodePointer,
  type FolderPointer,
  filesNamedBy,
  isPublishedName,
  POINTER_NAME,
} from '../../format/folder-pointer.js';
import { LiveSearcher } from '../../runtime/matcher/live-searcher.js';
import { readSnapshot } from '../../runtime/matcher/load-matcher.js';
import { Matcher } from '../../runtime/matcher/matcher.js';
import { readAtMost } from '../../runtime/matcher/snapshot-input.js';
import { pause } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import {
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireLimit,
  requireTypes,
} from '../../support/options.js';
import { sha256Hex } from '../../support/sha256.js';
import { backoff } from '../../support/tasks.js';
import type { Dictionary } from '../dictionary.js';
import { requireAccepted } from '../follow/acceptance.js';
import type { AbortOptions, DictionaryOptions } from '../types.js';
import { type Compiled, compile, compileChanges, type NamedFile } from './files.js';
import { canRead, isServable, type PublishStorage, readPointer, readStored } from './storage.js';

export interface PublishOptions extends AbortOptions, Pick<DictionaryOptions, 'accept'> {
  /** Leaves out the compiled tables: the file is smaller, and loading it is a build. Default false. */
  keywordsOnly?: boolean;
  /** How long a replaced file stays for clients that hold the old pointer. Default ten minutes. */
  retainMs?: number;
  /** The host's limit on one file. A larger snapshot is stored in parts. Default none. */
  maxFileBytes?: number;
}

export interface PublishResult {
  /** False when the folder held exactly this already. */
  changed: boolean;
  version: string;
  /** The snapshot file's name within the folder. */
  file: string;
  bytes: number;
  keywords: number;
}

const PUBLISH_OPTIONS: OptionNames<PublishOptions> = {
  keywordsOnly: true,
  retainMs: true,
  maxFileBytes: true,
  accept: true,
  signal: true,
};

const RETAIN_MS = 10 * 60_000;
/** A younger file that the pointer does not name may be another publisher's, about to be named. */
export const ORPHAN_MS = 10 * 60_000;
/** These bound the pointer's size, the folder's, and the requests of a reader that catches up. */
const MAX_RETAINED = 8;
const MAX_CHANGE_FILES = 16;
const MAX_COPIED_BYTES = 1024;
const MAX_ATTEMPTS = 6;
const FILE_HEADERS = {
  contentType: 'application/octet-stream',
  cacheControl: 'public, max-age=31536000, immutable',
};
const POINTER_HEADERS = { contentType: 'application/json', cacheControl: 'no-cache' };

/**
 * Publishes a matcher, or a dictionary's serving version, as a folder that `publishedStore` follows. This is what
 * `acor publish` runs.
 *
 * @example
 * await publishDictionary(dictionary, {
 *   get: async (name) => (await env.BUCKET.get(name))?.body,
 *   put: (name, bytes, httpMetadata) => env.BUCKET.put(name, bytes, { httpMetadata }),
 *   delete: (name) => env.BUCKET.delete(name),
 * });
 */
export async function publishDictionary(
  source: Matcher | Dictionary,
  storage: PublishStorage,
  options: PublishOptions = {},
): Promise<PublishResult> {
  const matcher = source instanceof LiveSearcher ? source.matcher : source;
  if (!(matcher instanceof Matcher)) throw new TypeError('source must be a matcher or a dictionary');
  if ([storage?.get, storage?.put, storage?.delete].some((method) => typeof method !== 'function')) {
    throw new TypeError('storage must have get, put and delete');
  }
  requireKnownOptions(options, PUBLISH_OPTIONS);
  const { keywordsOnly, retainMs = RETAIN_MS, accept, signal } = options;
  const maxFileBytes = requireLimit('maxFileBytes', options.maxFileBytes, Number.POSITIVE_INFINITY);
  requireTypes('boolean', { keywordsOnly });
  requireTypes('function', { accept });
  requireIntegers({ retainMs }, 0);

  const compiled = await compile(matcher, { keywordsOnly, maxFileBytes, signal, background: true });
  const publisher = new Publisher(storage, matcher, compiled, { retainMs, maxFileBytes, accept, signal });
  const { version, file, files } = compiled;
  let changed = false;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    if (attempt > 0) await pause(backoff(attempt, 10, 1000), signal);
    changed = (await publisher.publish()) || changed;
    if (await isServable(storage)) {
      return { changed, version, file, bytes: files[0].bytes.length, keywords: matcher.size };
    }
  }
  throw new AcorError(
    'UNAVAILABLE',
    'The storage does not give back the files that were written to it. May this client read them?',
  );
}

type PublisherSettings = PublishOptions & Required<Pick<PublishOptions, 'retainMs' | 'maxFileBytes'>>;

class Publisher {
  readonly #storage: PublishStorage;
  readonly #matcher: Matcher;
  readonly #compiled: Compiled;
  readonly #settings: PublisherSettings;

  constructor(storage: PublishStorage, matcher: Matcher, compiled: Compiled, settings: PublisherSettings) {
    this.#storage = storage;
    this.#matcher = matcher;
    this.#compiled = compiled;
    this.#settings = settings;
  }

  /** Gives whether it wrote anything. */
  async publish(): Promise<boolean> {
    const { signal, retainMs } = this.#settings;
    const { files, ...publication } = this.#compiled;
    const before = await readPointer(this.#storage, signal);
    const { file, split } = publication;
    if (before?.current.file === file && JSON.stringify(before.current.split) === JSON.stringify(split)) {
      return this.#repair();
    }
    const change = before && (await this.#compareWith(before));
    for (const file of change ? [...files, change] : files) await this.#put(file);
    // A pointer that seems missing may only be forbidden, and must then not be replaced unseen.
    if (!before && !(await canRead(this.#storage, file))) return true;

    const sequence = Math.max(Date.now(), (before?.current.sequence ?? 0) + 1);
    const current = { version: publication.version, sequence, file, split };
    const replaced = before ? [before.current, ...before.previous] : [];
    // A publication was replaced when the next one was published.
    const replacedAt = (i: number): number => (replaced[i - 1] ?? current).sequence;
    const previous = replaced.filter((_, i) => i < MAX_RETAINED && sequence < replacedAt(i) + retainMs);
    const changes = before && change ? this.#extendChanges(before, change) : [];
    signal?.throwIfAborted();
    await this.#storage.put(POINTER_NAME, encodePointer({ current, previous, changes }), POINTER_HEADERS);
    await this.#deleteUnnamed(before);
    return true;
  }

  async #repair(): Promise<boolean> {
    let wasDamaged = false;
    for (const file of this.#compiled.files) {
      const stored = await readStored(this.#storage, file.name, (source) =>
        readAtMost(source, file.bytes.length + 1, this.#settings.signal),
      );
      if (stored && (await sha256Hex(stored)) === (await sha256Hex(file.bytes))) continue;
      await this.#put(file);
      wasDamaged = true;
    }
    return wasDamaged;
  }

  /** Throws if the new version is refused. Gives the change file, if one is worth having. */
  async #compareWith({ current }: FolderPointer): Promise<NamedFile | undefined> {
    const { accept, maxFileBytes, signal } = this.#settings;
    const pace = { signal, background: true };
    const published = await readStored(this.#storage, current.file, (source) => readSnapshot(source, pace));
    if (published?.version !== current.version) return undefined;
    const { version } = this.#compiled;
    if (version !== current.version) {
      const replaced = {
        version: current.version,
        size: published.size,
        hasPolicy: published.policy !== undefined,
      };
      const { size, policy } = this.#matcher;
      await requireAccepted({ version, size, hasPolicy: policy !== undefined }, replaced, accept, signal);
    }
    const change = await compileChanges(published, this.#matcher, version, pace);
    return change && change.bytes.length <= Math.min(maxFileBytes, this.#changeBudget) ? change : undefined;
  }

  /** All the change files together are kept well below the size of the snapshot file. */
  get #changeBudget(): number {
    const { files, split } = this.#compiled;
    return files.slice(split ? 1 : 0).reduce((sum, { bytes }) => sum + bytes.length, 0) / 2;
  }

  #extendChanges({ current, changes }: FolderPointer, { name, bytes }: NamedFile): ChangeLink[] {
    const text = bytes.length <= MAX_COPIED_BYTES ? new TextDecoder().decode(bytes) : undefined;
    const links = [
      ...changes.map((link) => ({ ...link, text: undefined })),
      { after: current.sequence, file: name, bytes: bytes.length, text },
    ].slice(-MAX_CHANGE_FILES);
    while (links.reduce((sum, { bytes }) => sum + bytes, 0) > this.#changeBudget) links.shift();
    return links;
  }

  async #put({ name, bytes }: NamedFile): Promise<void> {
    this.#settings.signal?.throwIfAborted();
    await this.#storage.put(name, bytes, FILE_HEADERS);
  }

  async #deleteUnnamed(before: FolderPointer | undefined): Promise<void> {
    const storage = this.#storage;
    const orphanedBefore = Date.now() - Math.max(this.#settings.retainMs, ORPHAN_MS);
    const unwanted = new Set(before && filesNamedBy(before));
    for (const { name, modified } of (await storage.list?.()) ?? []) {
      if (isPublishedName(name) && Number(modified) < orphanedBefore) unwanted.add(name);
    }
    // Read again, since another publisher may have replaced it.
    const pointer = await readPointer(storage);
    if (!pointer) return;
    for (const name of filesNamedBy(pointer)) unwanted.delete(name);
    for (const name of unwanted) await storage.delete(name);
  }
}
