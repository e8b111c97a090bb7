// The marking half of a prune: the ids of all that the kept generations name or inherit.
import type { Place } from '../../adapters/store.js';
import { decodePage, decodeRoot, NO_ROOT } from '../../format/v3/details-index.js';
import { objectKey } from '../../format/v3/keys.js';
import { type Ledger, type RootSpan, spanAt } from '../../format/v3/ledger.js';
import {
  decodeGeneration,
  FULL_MANIFEST_BYTES,
  type Generation,
  idsNamedBy,
  type ManifestName,
  type ShardManifest,
  unreadManifest,
} from '../../format/v3/manifest.js';
import { inRuns } from '../../support/tasks.js';
import type { Task } from '../read/contents.js';
import { readDetailsValues } from '../read/stored-details.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import { readRequiredValues } from '../read/stored-values.js';

const MAX_GENERATIONS_PER_READ = 64;
const ROOTS_PER_READ = 16;

export class KeptValues {
  activeSequence = 0;
  /** Roots, pages and chunks. */
  readonly details = new Set<string>();
  readonly #storedDictionary: StoredDictionary;
  readonly #ledger: Ledger | undefined;
  readonly #confirmLock: () => Promise<void>;
  /** A chunk on two shards is two chunks. Manifest ids and chunk ids differ in length, so one set holds both. */
  readonly #kept = new Map<Place, Set<string>>();
  readonly #namedRoots = new Set<string>();
  readonly #inheritedSpans = new Set<RootSpan | undefined>();

  constructor(
    storedDictionary: StoredDictionary,
    ledger: Ledger | undefined,
    confirmLock: () => Promise<void>,
  ) {
    this.#storedDictionary = storedDictionary;
    this.#ledger = ledger;
    this.#confirmLock = confirmLock;
  }

  in(place: Place): Set<string> {
    const kept = this.#kept.get(place) ?? new Set();
    this.#kept.set(place, kept);
    return kept;
  }

  /** The ledger's spans that are still needed. The last one is, by Go's next commit. */
  get roots(): RootSpan[] {
    const all = this.#ledger?.roots ?? [];
    return all.filter((span, i) => span[0] === 0 || i === all.length - 1 || this.#inheritedSpans.has(span));
  }

  /** Without the ledger, nothing says which details a generation inherits, and someone may yet restore it. */
  get knowsAllDetails(): boolean {
    return (
      this.#ledger !== undefined || this.#inheritedSpans.size === 0 || !this.#storedDictionary.hasHadDetails
    );
  }

  /** The first version is the active one. */
  async mark(versions: string[], { signal, onProgress }: Task): Promise<void> {
    const { reader, manifestBudget } = this.#storedDictionary;
    // A generation is a thousand times larger in layout 1, and is most likely in the layout of the one before.
    let likelyBytes = FULL_MANIFEST_BYTES;
    for (let completed = 0; completed < versions.length; ) {
      const count = Math.min(Math.floor(manifestBudget / likelyBytes) || 1, MAX_GENERATIONS_PER_READ);
      const run = versions.slice(completed, completed + count);
      const addresses = run.map((version) => ({ shard: undefined, key: objectKey('generation', version) }));
      const values = await readRequiredValues(reader, addresses, signal);
      const unread = run.flatMap((version, i) => this.#markGeneration(decodeGeneration(values[i], version)));
      for await (const [shard, manifest] of this.#storedDictionary.readManifests(unread, signal)) {
        this.#markManifest(shard, manifest);
      }
      await this.#confirmLock();
      likelyBytes = Math.max(...values.map(({ length }) => length));
      completed += run.length;
      onProgress?.({ phase: 'scan', completed, total: versions.length });
    }
    // Details may have come since `meta` was last read.
    if (!this.#ledger) await this.#storedDictionary.readWholeHead(signal);
    await this.#markDetails(signal);
  }

  /** Gives the shard manifests that no earlier generation has named. Their chunks are yet to be marked. */
  #markGeneration(generation: Generation): ManifestName[] {
    this.activeSequence ||= generation.sequence;
    if (generation.namesDetails) this.#namedRoots.add(generation.details.root as string);
    else this.#inheritedSpans.add(spanAt(this.#ledger?.roots ?? [], generation.sequence));
    const unseen: ManifestName[] = [];
    for (const [shard, manifest] of generation.shards.entries()) {
      const name = unreadManifest(generation, shard);
      if (!name) {
        this.#markManifest(undefined, manifest as ShardManifest);
      } else if (!this.in(shard).has(name.id)) {
        this.in(shard).add(name.id);
        unseen.push(name);
      }
    }
    return unseen;
  }

  #markManifest(place: Place, manifest: ShardManifest): void {
    const kept = this.in(place);
    for (const id of idsNamedBy(manifest)) kept.add(id);
  }

  async #markDetails(signal: AbortSignal): Promise<void> {
    const { reader } = this.#storedDictionary;
    const roots = new Set([...this.#namedRoots, ...this.roots.map(([, root]) => root)]);
    roots.delete(NO_ROOT);
    for (const run of inRuns(roots, ROOTS_PER_READ, () => 1)) {
      const unseen = new Map<string, number>();
      for (const root of await readDetailsValues(reader, run, signal)) {
        this.details.add(root.id);
        for (const [number, { id }] of decodeRoot(root)) if (!this.details.has(id)) unseen.set(id, number);
      }
      for (const page of await readDetailsValues(reader, [...unseen.keys()], signal)) {
        this.details.add(page.id);
        for (const chunks of decodePage(page, unseen.get(page.id) as number).values()) {
          for (const { id } of chunks) this.details.add(id);
        }
      }
      await this.#confirmLock();
    }
  }
}
