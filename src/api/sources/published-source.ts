// Versions from a published folder. The pointer is revalidated; a version is a few change files where the folder has
// them for the one in memory, and otherwise its snapshot file.
import { type ChangeFile, decodeChangeFile, mergeChanges } from '../../format/change-file.js';
import {
  type ChangeLink,
  decodePointer,
  type FolderPointer,
  MAX_POINTER_BYTES,
  POINTER_NAME,
  type Publication,
  partNames,
} from '../../format/folder-pointer.js';
import { toUtf8 } from '../../format/stored-json.js';
import { patchedKeywords } from '../../runtime/matcher/changes.js';
import { readSnapshot } from '../../runtime/matcher/load-matcher.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { readAtMost, type SnapshotSource } from '../../runtime/matcher/snapshot-input.js';
import { AcorError } from '../../support/errors.js';
import type { Download } from '../../support/stall-guard.js';
import { mapInOrder } from '../../support/tasks.js';
import { applyChanges, describePatch, MAX_PATCHED_KEYWORDS } from './patched-version.js';
import type { PublishedStore } from './published-store.js';
import {
  type LoadContext,
  type LoadedVersion,
  MissingDataError,
  type Pointer,
  type VersionSource,
} from './version-source.js';
import { requireLoadedAs, type Wanted } from './wanted-matcher.js';

/** As many as a browser opens to one host, and as a Worker may await at once. */
const CHANGE_FILES_AT_ONCE = 6;

export class PublishedSource implements VersionSource {
  readonly #store: PublishedStore;
  readonly #wanted: Wanted;
  #last: { pointer: FolderPointer; etag: string | null } | undefined;

  constructor(store: PublishedStore, wanted: Wanted) {
    this.#store = store;
    this.#wanted = wanted;
  }

  async locate(signal: AbortSignal): Promise<Pointer> {
    const pointer = await this.#readPointer(signal);
    const { version, sequence } = pointer.current;
    const load = async (context: LoadContext): Promise<LoadedVersion> => {
      const matcher =
        (await this.#patch(pointer, context)) ?? (await this.#loadWhole(pointer.current, context));
      return describePatch({ version, sequence, matcher, facts: {} });
    };
    return { version, readSequence: async () => sequence, load };
  }

  /** Knows only the versions that the pointer, as last read, still lists. */
  async readSequences(versions: readonly string[]): Promise<(number | undefined)[]> {
    const pointer = this.#last?.pointer;
    const publications = pointer ? [pointer.current, ...pointer.previous] : [];
    return versions.map((wanted) => publications.find(({ version }) => version === wanted)?.sequence);
  }

  #readPointer(signal: AbortSignal): Promise<FolderPointer> {
    const last = this.#last;
    return this.#store.revalidate(POINTER_NAME, last?.etag, signal, async (response, { signal }) => {
      if (response.status === 304 && last) return last.pointer;
      if (response.status === 403) {
        await response.body?.cancel();
        const causes = 'access is denied, or there is no such folder, for which S3 answers 403 too';
        throw new AcorError('UNAVAILABLE', `${this.#store.url}${POINTER_NAME} gave HTTP 403: ${causes}`);
      }
      const bytes = await readAtMost(response, MAX_POINTER_BYTES + 1, signal);
      const pointer = decodePointer(bytes, this.#store.url + POINTER_NAME);
      this.#last = { pointer, etag: response.headers.get('etag') };
      return pointer;
    });
  }

  /** Undefined when the change files do not lead from the version in memory to the current one, for any reason. */
  async #patch(
    { current, changes: links }: FolderPointer,
    context: LoadContext,
  ): Promise<Matcher | undefined> {
    const { previous, signal } = context;
    const first = links.findIndex(({ after }) => after === previous?.sequence);
    if (!previous || first < 0) return undefined;
    try {
      const steps: ChangeFile[] = [];
      const read = (link: ChangeLink, signal: AbortSignal) => this.#readChangeFile(link, signal);
      for await (const step of mapInOrder(links.slice(first), CHANGE_FILES_AT_ONCE, signal, read)) {
        if (step.from !== (steps.at(-1)?.to ?? previous.version)) return undefined;
        steps.push(step);
      }
      const { to: version, size } = steps[steps.length - 1];
      const changes = mergeChanges(...steps.map((step) => step.changes));
      const isPatch = patchedKeywords(previous.matcher) + changes.size <= MAX_PATCHED_KEYWORDS;
      if (version !== current.version || !isPatch) return undefined;
      return await applyChanges(previous.matcher, changes, { version, size }, context);
    } catch {
      signal.throwIfAborted();
      return undefined;
    }
  }

  async #readChangeFile({ file, bytes, text }: ChangeLink, signal: AbortSignal): Promise<ChangeFile> {
    if (text !== undefined) return decodeChangeFile(toUtf8(text));
    return this.#store.download([file], signal, async (source, { signal }) =>
      decodeChangeFile(await readAtMost(source, bytes, signal)),
    );
  }

  async #loadWhole(publication: Publication, context: LoadContext, mayRetry = true): Promise<Matcher> {
    const { version, file, split } = publication;
    const { signal, background } = context;
    const read = (source: SnapshotSource, { signal, onProgress, onEnd }: Download): Promise<Matcher> =>
      readSnapshot(source, { preset: this.#wanted.preset, background, signal, onProgress, onBuild: onEnd });
    try {
      const matcher = await this.#store.download(split ? partNames(publication) : [file], signal, read);
      requireLoadedAs(matcher, version, this.#wanted);
      return matcher;
    } catch (error) {
      if (!(error instanceof AcorError) || signal.aborted) throw error;
      // Hosts answer for a removed file with 404, 403, a page or a cut connection. The pointer tells if it was removed.
      const { current } = await this.#readPointer(signal).catch(() => ({ current: publication }));
      if (current.version !== version) throw new MissingDataError(file);
      if (current.sequence !== publication.sequence && mayRetry)
        return this.#loadWhole(current, context, false);
      throw error;
    }
  }
}
