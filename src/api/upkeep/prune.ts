// Deletes what no kept generation names.
import type { CollectionWriter, LooseValue, PruneStart, RegistryEntry } from '../../adapters/store.js';
import { LEDGER_KEY } from '../../format/v3/keys.js';
import { decodeLedger, encodeLedger } from '../../format/v3/ledger.js';
import { abortable } from '../../support/abort.js';
import { inRuns, mapInOrder } from '../../support/tasks.js';
import { observe } from '../activity.js';
import { CommitLog } from '../history/commit-log.js';
import type { Task } from '../read/contents.js';
import type { StoredDictionary } from '../read/stored-dictionary.js';
import type { Retention } from '../types.js';
import { toLogValue } from '../write/attempt.js';
import { accepted } from '../write/refusals.js';
import type { PruneOptions, PruneResult } from '../write/types.js';
import { KeptValues } from './kept-values.js';
import { DEFAULT_MAX_WAIT_MS, Sweeper, withLock } from './sweeper.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const SEQUENCES_PER_READ = 1000;

export function prune(
  storedDictionary: StoredDictionary,
  options: PruneOptions & Task,
): Promise<PruneResult> {
  const { maxWaitMs = DEFAULT_MAX_WAIT_MS, signal } = options;
  const writer = storedDictionary.writer as CollectionWriter;
  return observe(
    storedDictionary.settings,
    'prune',
    () =>
      withLock(writer, 'beginPrune', { maxWaitMs, signal }, (start) =>
        new Prune(storedDictionary, writer, start, options).run(options),
      ),
    ({ generations, chunks }) => ({ changed: generations + chunks > 0 }),
  );
}

class Prune {
  readonly #storedDictionary: StoredDictionary;
  readonly #writer: CollectionWriter;
  readonly #start: PruneStart;
  readonly #task: Task;
  readonly #sweeper: Sweeper;

  constructor(storedDictionary: StoredDictionary, writer: CollectionWriter, start: PruneStart, task: Task) {
    this.#storedDictionary = storedDictionary;
    this.#writer = writer;
    this.#start = start;
    this.#task = task;
    this.#sweeper = new Sweeper(writer, start.token);
  }

  async run(retention: Retention): Promise<PruneResult> {
    const { signal } = this.#task;
    const sweeper = this.#sweeper;
    const registered = await sweeper.list(undefined, 'generation', signal);
    const { versions, doomed } = await this.#choose(registered, retention);
    const ledger = decodeLedger(this.#start.ledger, this.#start.activeVersion);
    const kept = new KeptValues(this.#storedDictionary, ledger, () => sweeper.confirmLock(signal));
    // Fails, with nothing deleted yet, if a kept generation cannot be read.
    await kept.mark([...versions], this.#task);
    await this.#logBeforeDeleting([...doomed.values()], kept.activeSequence);

    // In this order, whatever a generation or the ledger names is there, wherever the prune is cut.
    await sweeper.delete(undefined, 'generation', [...doomed.keys()], signal);
    const { roots } = kept;
    if (ledger && roots.length < ledger.roots.length) {
      await this.#put([{ key: LEDGER_KEY, bytes: encodeLedger({ ...ledger, roots }) }]);
    }
    let chunks = await sweeper.sweep(undefined, 'chunk', kept.in(undefined), signal);
    if (kept.knowsAllDetails) chunks += await sweeper.sweep(undefined, 'detail', kept.details, signal);
    return { generations: doomed.size, chunks: chunks + (await this.#sweepShards(kept)) };
  }

  /** The versions to keep, the active one first, and the others with their sequence if they were committed. */
  async #choose(
    registered: RegistryEntry[],
    { keepVersions, retainMs = keepVersions === undefined ? DAY_MS : 0 }: Retention,
  ): Promise<{ versions: Set<string>; doomed: Map<string, number | undefined> }> {
    const { now, activeVersion, leasedVersions } = this.#start;
    // A time is a whole second, rounded down, so a generation may be up to a second younger than it says.
    const recent = retainMs > 0 ? registered.filter(({ time }) => (time + 1) * 1000 > now - retainMs) : [];
    const versions = new Set([activeVersion, ...leasedVersions, ...recent.map(({ id }) => id)]);
    const candidates = registered.map(({ id }) => id).filter((id) => keepVersions || !versions.has(id));
    const doomed = new Map<string, number | undefined>();
    for (const run of inRuns(candidates, SEQUENCES_PER_READ, () => 1)) {
      const sequences = await this.#storedDictionary.readSequences(run, this.#task.signal);
      for (const [i, version] of run.entries()) doomed.set(version, sequences[i]);
    }
    const newestFirst = [...doomed].filter(([, sequence]) => sequence).sort(([, a = 0], [, b = 0]) => b - a);
    for (const [version] of newestFirst.slice(0, keepVersions ?? 0)) versions.add(version);
    for (const version of versions) doomed.delete(version);
    return { versions, doomed };
  }

  /** What another client's commit changed can be worked out only while it and the version before it are stored. */
  async #logBeforeDeleting(doomed: (number | undefined)[], activeSequence: number): Promise<void> {
    const { signal } = this.#task;
    const newest = { version: this.#start.activeVersion, sequence: activeSequence };
    const log = new CommitLog(this.#storedDictionary, newest, signal);
    const affected = new Set(
      doomed
        .flatMap((sequence) => (sequence ? [sequence, sequence + 1] : []))
        .filter((sequence) => sequence >= log.oldestSequence && sequence <= activeSequence),
    );
    if (affected.size === 0) return;
    for (const record of await log.read(Math.max(...affected), Math.min(...affected))) {
      if (record.summary || !affected.has(record.sequence)) continue;
      await this.#put([toLogValue({ ...record, summary: await log.summarize(record) })]);
    }
  }

  async #sweepShards(kept: KeptValues): Promise<number> {
    const { signal, onProgress } = this.#task;
    const sweeper = this.#sweeper;
    const shards = await abortable(() => this.#writer.findShards({ signal }), signal);
    const sweep = (shard: number, signal: AbortSignal): Promise<number> =>
      sweeper.onShard(shard, signal, async () => {
        await sweeper.sweep(shard, 'manifest', kept.in(shard), signal);
        return sweeper.sweep(shard, 'chunk', kept.in(shard), signal);
      });
    let chunks = 0;
    let completed = 0;
    const report = (): void =>
      onProgress?.({ phase: 'delete', completed: ++completed, total: shards.length + 1 });
    report();
    for await (const deleted of mapInOrder(
      shards,
      this.#storedDictionary.settings.shardConcurrency,
      signal,
      sweep,
    )) {
      chunks += deleted;
      report();
    }
    return chunks;
  }

  async #put(values: LooseValue[]): Promise<void> {
    const { signal } = this.#task;
    accepted(await abortable(() => this.#writer.putValues(this.#start.token, values, { signal }), signal));
  }
}
