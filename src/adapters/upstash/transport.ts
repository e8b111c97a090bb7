import { withDeadline } from '../../support/abort.js';
import { MAX_TIMER_MS, requireInteger } from '../../support/options.js';
import { withRetries } from '../../support/tasks.js';
import { isReadCommand, transportOver, type WireCommand } from '../redis/connection.js';
import type { Outcome, Transport } from '../redis/transport.js';
import { StoreError } from '../store-error.js';
import { type UpstashClient, type UpstashCredentials, UpstashEndpoint } from './endpoint.js';
import { UpstashSubscriber } from './subscriber.js';
import {
  BRACKET_BYTES,
  decodeOutcomes,
  type EncodedCommand,
  encodeCommands,
  splitIntoRequests,
  toBytesOutcome,
} from './wire.js';

export interface UpstashOptions {
  /** The plan's cap on one request or reply. Default 10,000,000, which fits the smallest plans. */
  maxRequestBytes?: number;
  /** How long one request may take, its reply included. Default 30,000. */
  timeoutMs?: number;
}

/** Escaping JSON inside JSON can double it, base64 adds a third, and keys and scripts need some room. */
const PAYLOAD_SHARE = 0.45;
const READ_RETRY_DELAYS_MS = [20, 200];

interface RequestOptions {
  signal: AbortSignal | undefined;
  base64?: boolean;
}

/** Does no I/O and makes no timer or controller until it is used, so a Worker may call it at global scope. */
export function upstashTransport(
  source: UpstashClient | UpstashCredentials,
  { maxRequestBytes = 10_000_000, timeoutMs = 30_000 }: UpstashOptions = {},
): Transport {
  requireInteger('maxRequestBytes', maxRequestBytes, 16_384);
  requireInteger('timeoutMs', timeoutMs, 1, MAX_TIMER_MS);
  const endpoint = new UpstashEndpoint(source);
  const rest = new RestSession(endpoint, maxRequestBytes, timeoutMs);
  return transportOver({
    maxPayloadBytes: Math.floor(maxRequestBytes * PAYLOAD_SHARE),
    sendForText: (commands, signal) => rest.pipeline(commands, { signal }),
    sendForBytes: async (commands, signal) =>
      (await rest.pipeline(commands, { signal, base64: true })).map(toBytesOutcome),
    openSubscriber: async (events, signal) => new UpstashSubscriber(endpoint, events, signal),
  });
}

class RestSession {
  readonly #endpoint: UpstashEndpoint;
  readonly #maxRequestBytes: number;
  readonly #timeoutMs: number;
  /** Echoed so that a replica answers only once it holds what this store has already seen. */
  #syncToken: string | undefined;

  constructor(endpoint: UpstashEndpoint, maxRequestBytes: number, timeoutMs: number) {
    this.#endpoint = endpoint;
    this.#maxRequestBytes = maxRequestBytes;
    this.#timeoutMs = timeoutMs;
  }

  async pipeline(commands: WireCommand[], options: RequestOptions): Promise<Outcome[]> {
    let outcomes: Outcome[] = [];
    let failure: StoreError | undefined;
    for (const request of splitIntoRequests(encodeCommands(commands), this.#maxRequestBytes)) {
      try {
        // What follows a request that failed is not sent, or it could overtake that request.
        if (failure) throw failure;
        outcomes = outcomes.concat(await this.#sendRetryingReads(request, options));
      } catch (error) {
        if (!(error instanceof StoreError)) throw error;
        failure = error;
        outcomes = outcomes.concat(request.map(() => error));
      }
    }
    return outcomes;
  }

  /** Reads are retried, since a pooled connection that the other side has closed fails its next request. */
  async #sendRetryingReads(commands: EncodedCommand[], options: RequestOptions): Promise<Outcome[]> {
    const onlyReads = commands.every(({ name }) => isReadCommand(name));
    const delaysMs = onlyReads ? READ_RETRY_DELAYS_MS : [];
    return withRetries(() => this.#send(commands, onlyReads, options), delaysMs, options.signal, isTransient);
  }

  async #send(
    commands: EncodedCommand[],
    onlyReads: boolean,
    { signal, base64 }: RequestOptions,
  ): Promise<Outcome[]> {
    signal?.throwIfAborted();
    const label = commands[0].name;
    this.#requireWithinCap(commands, label);
    const timeout = (): StoreError =>
      new StoreError('unknown', 'TIMEOUT', `Upstash did not answer ${label} in ${this.#timeoutMs} ms`);
    const sentToken = this.#syncToken;
    return withDeadline(this.#timeoutMs, timeout, signal, async (signal) => {
      try {
        const response = await this.#endpoint.post('pipeline', label, {
          body: `[${commands.map(({ json }) => json).join(',')}]`,
          signal,
          headers: {
            'content-type': 'application/json',
            ...(base64 && { 'upstash-encoding': 'base64' }),
            ...(sentToken && { 'upstash-sync-token': sentToken }),
          },
        });
        // A slow read must not replace the token of a write that finished meanwhile.
        if (!onlyReads || this.#syncToken === sentToken) {
          this.#syncToken = response.headers.get('upstash-sync-token') || this.#syncToken;
        }
        return decodeOutcomes(await response.text(), commands, label);
      } catch (error) {
        throw this.#endpoint.toStoreError(error, label);
      }
    });
  }

  #requireWithinCap(commands: EncodedCommand[], label: string): void {
    const bytes = commands.reduce((sum, command) => sum + command.bytes, BRACKET_BYTES);
    if (bytes <= this.#maxRequestBytes) return;
    const message = `${label} needs a request of ${bytes} bytes, and maxRequestBytes is ${this.#maxRequestBytes}`;
    throw new StoreError('refused', 'TOO_LARGE', message);
  }
}

function isTransient(error: unknown): boolean {
  if (!(error instanceof StoreError) || error.outcome === 'refused') return false;
  return error.reason === 'NETWORK' || error.reason === 'BAD_RESPONSE';
}
