// V1 to V2: take the lock, read V1, stage V2 under temporary keys, then swap in one script. Nothing that a
// reader looks at changes before the swap.
import { AcorError } from '../../format/errors.js';
import { encodeGoJson } from '../../format/go-json.js';
import {
  completePrefixes,
  nanosecondTime,
  outputsOf,
  randomToken,
  type Trie,
} from '../../format/legacy-trie.js';
import type { Argument, CallOptions, ScriptCall } from '../transport.js';
import { readNodeSets, sortedSet } from './reads.js';
import { BEGIN_MIGRATION, END_MIGRATION, type ScriptAnswer, STAGE, SWAP } from './scripts.js';
import type { LegacySession } from './session.js';
import { encodeLists } from './writes.js';

export interface MigrationProgress {
  /** `read` counts keywords, `stage` the fields of V2's hashes, and `swap` is one step. */
  phase: 'read' | 'stage' | 'swap';
  completed: number;
  total: number;
}

export interface MigrationOptions extends CallOptions {
  /** Count what would be migrated, and change nothing. Default false. */
  dryRun?: boolean;
  /** Leave V1's keys in place, which `rollbackToV1` needs. Default false. */
  keepOldKeys?: boolean;
  onProgress?: (progress: MigrationProgress) => void;
}

export interface MigrationCounts {
  keywords: number;
  prefixes: number;
  /** The fields of V2's `outputs`. */
  outputsKeys: number;
  /** The fields of V2's `nodes`. */
  nodesKeys: number;
}

interface Converted extends Trie {
  outputs: Map<string, string[]>;
  nodes: Map<string, string[]>;
  /** The sizes of V1's `keyword` and `prefix` as they were read. */
  sourceSizes: number[];
}

const LOCK_SECONDS = 300;

/** Tokens whose lock may still be held because its release failed. The next attempt need not wait it out. */
const unreleasedTokens = new WeakMap<LegacySession, string>();

export async function migrate(session: LegacySession, options: MigrationOptions): Promise<MigrationCounts> {
  // Go only tests whether the lock exists, so its value is free to name the owner.
  const token = unreleasedTokens.get(session) ?? `migrating:${randomToken()}`;
  unreleasedTokens.delete(session);
  const migration = new Migration(session, token, options);
  try {
    return await migration.run();
  } finally {
    if (!(await migration.end())) unreleasedTokens.set(session, token);
  }
}

class Migration {
  readonly #session: LegacySession;
  readonly #token: string;
  readonly #options: MigrationOptions;
  readonly #version = String(nanosecondTime());

  constructor(session: LegacySession, token: string, options: MigrationOptions) {
    this.#session = session;
    this.#token = token;
    this.#options = options;
  }

  async run(): Promise<MigrationCounts> {
    const { v1, v2 } = this.#session.keys;
    await this.#step(this.#call(BEGIN_MIGRATION, [v2.trie, v1.prefix]));
    const converted = await this.#convert();
    if (!this.#options.dryRun) await this.#swap(converted, await this.#stage(converted));
    const { keywords, prefixes, outputs, nodes } = converted;
    return {
      keywords: keywords.length,
      prefixes: prefixes.length,
      outputsKeys: outputs.size,
      nodesKeys: nodes.size,
    };
  }

  end(): Promise<boolean> {
    return this.#session.attempt(this.#call(END_MIGRATION));
  }

  /** Outputs are worked out from the keywords, which are all that V1's searches trust, and not copied. */
  async #convert(): Promise<Converted> {
    const { v1 } = this.#session.keys;
    const [members, states] = (await this.#session.read(
      [
        ['SMEMBERS', v1.keyword],
        ['ZRANGE', v1.prefix, 0, -1],
      ],
      this.#options,
    )) as string[][];
    const keywords = sortedSet(members);
    const nodes = new Map<string, string[]>();
    let completed = 0;
    for await (const nodeSets of readNodeSets(this.#session, keywords, this.#options)) {
      for (const [keyword, set] of nodeSets) if (set.length > 0) nodes.set(keyword, set);
      await this.#step(this.#call(STAGE));
      completed += nodeSets.length;
      this.#options.onProgress?.({ phase: 'read', completed, total: keywords.length });
    }
    const trie = { keywords, prefixes: completePrefixes(states, keywords) };
    return { ...trie, outputs: outputsOf(trie), nodes, sourceSizes: [members.length, states.length] };
  }

  /** Resolves to the number of fields in each staged hash. */
  async #stage({ keywords, prefixes, outputs, nodes }: Converted): Promise<number[]> {
    const trie = {
      keywords: encodeGoJson(keywords),
      prefixes: encodeGoJson(prefixes),
      version: this.#version,
    };
    const hashes = [Object.entries(trie), encodeLists(outputs), encodeLists(nodes)];
    const total = hashes.reduce((sum, fields) => sum + fields.length, 0);
    let completed = 0;
    for (const [index, fields] of hashes.entries()) {
      const placeInKeys = index + 2;
      for (const slice of this.#session.slices(fields, ([field, json]) => field.length + json.length)) {
        await this.#step(this.#call(STAGE, [], [placeInKeys, ...slice.flat()]));
        completed += slice.length;
        this.#options.onProgress?.({ phase: 'stage', completed, total });
      }
    }
    return hashes.map((fields) => fields.length);
  }

  async #swap(converted: Converted, stagedSizes: number[]): Promise<void> {
    const { v1, v2 } = this.#session.keys;
    const obsolete = this.#options.keepOldKeys ? [] : this.#v1Keys(converted);
    const keys = [v2.trie, v2.outputs, v2.nodes, v1.keyword, v1.prefix, ...obsolete];
    const swap = this.#call(SWAP, keys, [...stagedSizes, ...converted.sourceSizes]);
    this.#options.onProgress?.({ phase: 'swap', completed: 0, total: 1 });
    this.#require(await this.#session.commit(swap, this.#options));
    this.#options.onProgress?.({ phase: 'swap', completed: 1, total: 1 });
  }

  /** The node sets also name outputs that a V1 remove left behind. */
  #v1Keys({ outputs, nodes }: Converted): string[] {
    const { v1 } = this.#session.keys;
    const states = new Set([...outputs.keys(), ...[...nodes.values()].flat()]);
    return [
      v1.keyword,
      v1.prefix,
      v1.suffix,
      ...Array.from(states, v1.output),
      ...Array.from(nodes.keys(), v1.node),
    ];
  }

  #call(script: string, keys: string[] = [], args: Argument[] = []): ScriptCall {
    const { migrationLock, v2 } = this.#session.keys;
    const staged = [v2.trie, v2.outputs, v2.nodes].map((key) => `${key}:tmp:${this.#version}`);
    return { script, keys: [migrationLock, ...staged, ...keys], args: [this.#token, LOCK_SECONDS, ...args] };
  }

  async #step(call: ScriptCall): Promise<void> {
    this.#require(await this.#session.run(call, this.#options));
  }

  #require(answer: ScriptAnswer): void {
    const collection = this.#session.describe();
    switch (answer) {
      case 'done':
        return;
      case 'locked':
        throw this.#session.beingMigrated();
      case 'missing':
        throw this.#session.notFound();
      case 'is-v2':
        throw new AcorError(
          'SCHEMA',
          `Cannot migrate: ${collection} is already V2. If Go ACOR left an empty V2 in front of V1's keys, roll back first`,
        );
      case 'conflict':
        throw new AcorError(
          'CONFLICT',
          `V1 of ${collection} changed during the migration; stop its writers and run it again`,
        );
      default:
        throw new AcorError(
          'LEASE_EXPIRED',
          `The migration of ${collection} lost its lock or its staged keys; run it again`,
        );
    }
  }
}
