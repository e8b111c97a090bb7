import { AcorError } from '../../format/errors.js';
import { nanosecondTime, randomToken } from '../../format/legacy-trie.js';
import { pause } from '../abortable.js';
import { StoreError } from '../store-error.js';
import {
  type CallOptions,
  type Command,
  type Reply,
  requireReplies,
  type ScriptCall,
  send,
  type Transport,
} from '../transport.js';
import { type LegacyKeys, legacyKeys } from './keys.js';
import type { ScriptAnswer } from './scripts.js';

const RESEND_DELAYS_MS = [10, 200];
const CLEAN_UP_TIMEOUT_MS = 5_000;
/** Keeps one script, during which Redis serves nobody else, to a few tens of milliseconds. */
const MAX_SLICE_BYTES = 4_000_000;

/** One V1 or V2 collection in one store. */
export class LegacySession {
  readonly keys: LegacyKeys;
  readonly transport: Transport;

  constructor(transport: Transport, name: string) {
    this.transport = transport;
    this.keys = legacyKeys(name);
  }

  /** A key of the wrong type is damage to the collection, not a fault of the store. */
  async read(commands: Command[], options: CallOptions): Promise<Reply[]> {
    const outcomes = await this.transport.batch(commands, options);
    if (outcomes.some((outcome) => outcome instanceof StoreError && outcome.reason === 'WRONGTYPE')) {
      throw new AcorError('CORRUPT', `A key of ${this.describe()} holds another type of value`);
    }
    return requireReplies(outcomes);
  }

  /** Every script is safe to run twice, so one that got no answer is sent again. */
  async run(call: ScriptCall, options: CallOptions): Promise<ScriptAnswer> {
    let unanswered: StoreError | undefined;
    for (let attempt = 0; ; attempt++) {
      try {
        return (await send(this.transport, call, options)) as ScriptAnswer;
      } catch (error) {
        if (!(error instanceof StoreError)) throw error;
        // A refusal of the resend says nothing of the attempt before it.
        if (!isUnanswered(error)) throw unanswered ?? error;
        if (attempt === RESEND_DELAYS_MS.length) throw error;
        unanswered = error;
        await pause(RESEND_DELAYS_MS[attempt], options.signal);
      }
    }
  }

  /** As `run`, for the script that makes a change visible. Other clients are told unless nothing changed. */
  async commit(call: ScriptCall, options: CallOptions): Promise<ScriptAnswer> {
    options.signal?.throwIfAborted();
    try {
      const answer = await this.run(call, options);
      if (answer === 'done') await this.#announce();
      return answer;
    } catch (error) {
      // The caller stopped waiting, but the script may have run, and caches would never hear of it.
      if (options.signal?.aborted) void this.#announce();
      if (!isUnanswered(error)) throw error;
      await this.#announce();
      const message = `A change to ${this.describe()} was sent and may have been stored; it is safe to repeat`;
      throw new AcorError('COMMIT_UNKNOWN', message, { cause: error });
    }
  }

  /** For what must be tried whatever became of the caller's signal, and may fail. Tells whether it ran. */
  async attempt(command: Command): Promise<boolean> {
    const options = { signal: AbortSignal.timeout(CLEAN_UP_TIMEOUT_MS) };
    try {
      await ('script' in command ? this.run(command, options) : send(this.transport, command, options));
      return true;
    } catch {
      return false;
    }
  }

  /** Cuts a list into slices that each fit one command, counting the three bytes that a unit may need. */
  *slices<Item>(items: Iterable<Item>, lengthOf: (item: Item) => number): Generator<Item[]> {
    const budget = Math.min(this.transport.maxPayloadBytes, MAX_SLICE_BYTES);
    let slice: Item[] = [];
    let bytes = 0;
    for (const item of items) {
      const size = lengthOf(item) * 3;
      if (slice.length > 0 && bytes + size > budget) {
        yield slice;
        [slice, bytes] = [[], 0];
      }
      slice.push(item);
      bytes += size;
    }
    if (slice.length > 0) yield slice;
  }

  describe(): string {
    return `the collection ${JSON.stringify(this.keys.name)}`;
  }

  notFound(): AcorError {
    return new AcorError(
      'NOT_FOUND',
      `There is no V1 or V2 collection named ${JSON.stringify(this.keys.name)}`,
    );
  }

  beingMigrated(): AcorError {
    return new AcorError(
      'MAINTENANCE',
      `A migration holds ${this.describe()}. The lock of one that has died expires within five minutes`,
    );
  }

  async #announce(): Promise<void> {
    const { channel, name } = this.keys;
    await this.attempt(['PUBLISH', channel, `${name}:${nanosecondTime()}:${randomToken()}`]);
  }
}

function isUnanswered(error: unknown): error is StoreError {
  return error instanceof StoreError && error.outcome === 'unknown' && error.reason !== 'TOO_LARGE';
}
