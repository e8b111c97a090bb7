import { nanosecondTime, randomToken } from '../../format/legacy-trie.js';
import { pause } from '../../support/abort.js';
import { AcorError } from '../../support/errors.js';
import { inRuns } from '../../support/tasks.js';
import {
  type CallOptions,
  type Command,
  MAX_ARGUMENTS,
  type Reply,
  requireReplies,
  type ScriptCall,
  send,
  type Transport,
} from '../redis/transport.js';
import { StoreError } from '../store-error.js';
import { type LegacyKeys, legacyKeys } from './keys.js';
import type { ScriptAnswer } from './scripts.js';

const RESEND_DELAYS_MS = [10, 200];
const ANNOUNCE_TIMEOUT_MS = 3_000;
/** Keeps one script, during which Redis serves nobody else, to a few tens of milliseconds. */
const MAX_SCRIPT_BYTES = 4_000_000;
const MAX_BYTES_PER_UNIT = 3;
/** Room for a call's name, script, and the keys and arguments that it always has. */
const MAX_FIXED_ARGUMENTS = 32;

/** One V1 or V2 collection in one store. */
export class LegacySession {
  readonly keys: LegacyKeys;
  readonly transport: Transport;
  /** The most UTF-16 units of arguments to give one script, where the work can be divided. */
  readonly #maxScriptLength: number;

  constructor(transport: Transport, name: string) {
    this.transport = transport;
    this.keys = legacyKeys(name);
    this.#maxScriptLength = Math.min(transport.maxPayloadBytes, MAX_SCRIPT_BYTES) / MAX_BYTES_PER_UNIT;
  }

  /** Divides items, each of one or more arguments, among scripts that are neither too long nor of too many arguments. */
  inScripts<Item extends string | string[]>(items: Iterable<Item>): Generator<Item[]> {
    const leastLength = this.#maxScriptLength / (MAX_ARGUMENTS - MAX_FIXED_ARGUMENTS);
    const weigh = (item: string | string[]): number =>
      typeof item === 'string'
        ? Math.max(item.length, leastLength)
        : item.reduce((sum, text) => sum + weigh(text), 0);
    return inRuns(items, this.#maxScriptLength, weigh);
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
    } catch (cause) {
      if (!isUnanswered(cause) && !options.signal?.aborted) throw cause;
      // The script may have run, and caches would never hear of it. The caller need not wait for that.
      void this.#announce();
      const message = `A change to ${this.describe()} was sent and may have been stored; it is safe to repeat`;
      throw new AcorError('COMMIT_UNKNOWN', message, { cause });
    }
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

  /** Never fails: the change stands, and readers that poll will find it. */
  async #announce(): Promise<void> {
    const { channel, name } = this.keys;
    const publish: Command = ['PUBLISH', channel, `${name}:${nanosecondTime()}:${randomToken()}`];
    await this.transport
      .batch([publish], { signal: AbortSignal.timeout(ANNOUNCE_TIMEOUT_MS) })
      .catch(() => {});
  }
}

function isUnanswered(error: unknown): error is StoreError {
  return error instanceof StoreError && error.outcome === 'unknown' && error.reason !== 'TOO_LARGE';
}
