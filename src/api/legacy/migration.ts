// V1 to V2: take the lock, read V1, stage V2 under temporary keys, then swap in one script. Nothing that a
// reader looks at changes before the swap.

import { type Field, MigrationSteps, V2_HASHES, type V2Hash } from '../../adapters/legacy/migration-steps.js';
import { readNodeSets, readV1Trie } from '../../adapters/legacy/reads.js';
import type { LegacySession } from '../../adapters/legacy/session.js';
import { encodeGoJson } from '../../format/go-json.js';
import {
  completePrefixes,
  encodeLists,
  outputsOf,
  randomToken,
  type Trie,
} from '../../format/legacy-trie.js';
import { abortable } from '../../support/abort.js';
import { cleanUp } from '../../support/tasks.js';
import type { MigrationOptions, MigrationResult } from './types.js';

interface Converted extends Trie {
  outputs: Map<string, string[]>;
  nodes: Map<string, string[]>;
  sourceSizes: number[];
}

/** The migrations of one open collection, which take turns. */
export class Migrator {
  readonly #session: LegacySession;
  /** The same for each attempt, so that one whose release failed does not lock the next one out. */
  readonly #token = `migrating:${randomToken()}`;
  #running = false;

  constructor(session: LegacySession) {
    this.#session = session;
  }

  async migrate(options: MigrationOptions): Promise<MigrationResult> {
    if (this.#running) throw this.#session.beingMigrated();
    this.#running = true;
    const startedAt = performance.now();
    const steps = new MigrationSteps(this.#session, this.#token);
    const begun = steps.begin();
    try {
      await abortable(() => begun, options.signal);
      const converted = await this.#convert(steps, options);
      if (!options.dryRun) await this.#swap(steps, converted, options);
      return this.#report(converted, options, performance.now() - startedAt);
    } finally {
      await cleanUp(begun, () => steps.end());
      this.#running = false;
    }
  }

  /** Outputs are worked out from the keywords, which are all that V1's searches trust, and not copied. */
  async #convert(steps: MigrationSteps, { signal, onProgress }: MigrationOptions): Promise<Converted> {
    const { keywords, prefixes, sizes } = await readV1Trie(this.#session, { signal });
    const nodes = new Map<string, string[]>();
    let completed = 0;
    for await (const nodeSets of readNodeSets(this.#session, keywords, { signal })) {
      for (const [keyword, states] of nodeSets) if (states.length > 0) nodes.set(keyword, states);
      await steps.renew({ signal });
      completed += nodeSets.length;
      onProgress?.({ phase: 'read', completed, total: keywords.length });
    }
    const trie = { keywords, prefixes: completePrefixes(prefixes, keywords) };
    return { ...trie, outputs: outputsOf(trie), nodes, sourceSizes: sizes };
  }

  /** Resolves to the number of fields in each staged hash. */
  async #stage(
    steps: MigrationSteps,
    { keywords, prefixes, outputs, nodes }: Converted,
    { signal, onProgress }: MigrationOptions,
  ): Promise<number[]> {
    const hashes: Record<V2Hash, Field[]> = {
      trie: [
        ['keywords', encodeGoJson(keywords)],
        ['prefixes', encodeGoJson(prefixes)],
        ['version', steps.version],
      ],
      outputs: encodeLists(outputs),
      nodes: encodeLists(nodes),
    };
    const sizes = V2_HASHES.map((hash) => hashes[hash].length);
    const total = sizes.reduce((sum, size) => sum + size);
    let completed = 0;
    for (const hash of V2_HASHES) {
      for (const fields of this.#session.inScripts(hashes[hash])) {
        await steps.stage(hash, fields, { signal });
        completed += fields.length;
        onProgress?.({ phase: 'stage', completed, total });
      }
    }
    return sizes;
  }

  async #swap(steps: MigrationSteps, converted: Converted, options: MigrationOptions): Promise<void> {
    const { keepOldKeys, signal, onProgress } = options;
    const stagedSizes = await this.#stage(steps, converted, options);
    const [obsoleteKeys = [], ...laterRuns] = this.#session.inScripts(
      keepOldKeys ? [] : this.#v1Keys(converted),
    );
    onProgress?.({ phase: 'swap', completed: 0, total: 1 });
    await steps.swap({ stagedSizes, sourceSizes: converted.sourceSizes, obsoleteKeys }, { signal });
    for (const keys of laterRuns) await steps.sweep(keys);
  }

  /** Those that searches read come first, to go in the swap. The node sets also name outputs that a V1 remove left behind. */
  #v1Keys({ outputs, nodes }: Converted): string[] {
    const { keyword, prefix, suffix, output, node } = this.#session.keys.v1;
    const states = new Set([...outputs.keys(), ...[...nodes.values()].flat()]);
    return [keyword, prefix, suffix, ...Array.from(states, output), ...Array.from(nodes.keys(), node)];
  }

  #report(
    { keywords, prefixes, outputs, nodes }: Converted,
    { dryRun = false }: MigrationOptions,
    durationMs: number,
  ): MigrationResult {
    return {
      status: dryRun ? 'dry-run' : 'success',
      collection: this.#session.keys.name,
      fromSchema: 1,
      toSchema: 2,
      dryRun,
      keywords: keywords.length,
      prefixes: prefixes.length,
      outputsKeys: outputs.size,
      nodesKeys: nodes.size,
      keysBefore: 2 + prefixes.length + keywords.length,
      keysAfter: V2_HASHES.length,
      durationMs: Math.round(durationMs),
    };
  }
}
