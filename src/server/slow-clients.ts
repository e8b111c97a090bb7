// Bounds the time and the memory that clients can take by sending or reading slowly.
import { backgroundTimer } from '../support/abort.js';
import { type ClientLimits, MIB } from './options.js';

/** One request and its reply, as the connection's layer sees them. */
export interface Exchange {
  /** While `receiving` or `sending`, the server waits for the client. */
  phase(): 'receiving' | 'working' | 'sending';
  /** The bytes received, and those of the reply that are still to be sent. */
  heldBytes(): number;
  /** Ends the exchange and frees what it holds. */
  cut(): void;
}

interface Sighting {
  phase: ReturnType<Exchange['phase']> | undefined;
  /** When a check first saw this phase. */
  since: number;
}

const CHECK_INTERVAL_MS = 100;
/** A transfer gets the timeout once for each this many bytes, so that a large file can cross a slow link. */
const BYTES_PER_TIMEOUT = 8 * MIB;
/** Replies of this size could pass the budget many times over between two timed checks. */
const LARGE_REPLY_BYTES = 64 * 1024;

export class SlowClients {
  readonly #limits: ClientLimits;
  readonly #exchanges = new Map<Exchange, Sighting>();
  #isScheduled = false;

  constructor(limits: ClientLimits) {
    this.#limits = limits;
  }

  watch(exchange: Exchange): void {
    this.#exchanges.set(exchange, { phase: undefined, since: 0 });
    this.#schedule();
  }

  forget(exchange: Exchange): void {
    this.#exchanges.delete(exchange);
  }

  /** Call this once a reply has been handed to the connection. */
  noteReply(exchange: Exchange): void {
    if (exchange.heldBytes() >= LARGE_REPLY_BYTES) this.#check();
  }

  #schedule(): void {
    if (this.#isScheduled || this.#exchanges.size === 0) return;
    this.#isScheduled = true;
    backgroundTimer(() => {
      this.#isScheduled = false;
      this.#check();
      this.#schedule();
    }, CHECK_INTERVAL_MS);
  }

  #check(): void {
    const { clientTimeoutMs, maxBufferedBytes } = this.#limits;
    const now = performance.now();
    const holders: { exchange: Exchange; bytes: number; cost: number }[] = [];
    let total = 0;
    for (const [exchange, sighting] of this.#exchanges) {
      const phase = exchange.phase();
      if (phase !== sighting.phase) Object.assign(sighting, { phase, since: now });
      const bytes = exchange.heldBytes();
      const waitedMs = now - sighting.since;
      const allowedMs = clientTimeoutMs * Math.max(1, bytes / BYTES_PER_TIMEOUT);
      if (phase !== 'working' && waitedMs > allowedMs) {
        this.#cut(exchange);
      } else {
        total += bytes;
        holders.push({ exchange, bytes, cost: bytes * (waitedMs + 1) });
      }
    }
    if (total <= maxBufferedBytes) return;
    // Those that have held the most for the longest go first. The last one stays, even if it is over the budget.
    for (const { exchange, bytes } of holders.sort((a, b) => b.cost - a.cost).slice(0, -1)) {
      this.#cut(exchange);
      total -= bytes;
      if (total <= maxBufferedBytes) return;
    }
  }

  #cut(exchange: Exchange): void {
    this.forget(exchange);
    exchange.cut();
  }
}
