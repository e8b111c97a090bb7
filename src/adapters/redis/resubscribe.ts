import { abortable, backgroundTimer } from '../../support/abort.js';
import { backoff } from '../../support/tasks.js';
import { StoreError } from '../store-error.js';
import type { Subscription, SubscriptionListener } from './transport.js';

export interface ListenEvents {
  onConfirm(): void;
  onMessage(payload: string): void;
  onEnd(error: StoreError): void;
}

/** One attempt at a subscription, with no retries of its own. Returns the function that ends it. */
export type Listen = (channel: string, events: ListenEvents) => () => void;

const CONFIRM_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 5_000;
/** A refusal lasts until someone changes a permission, and on Upstash each attempt may be billed. */
const LAST_RETRY_AFTER_REFUSAL_MS = 300_000;
/** A subscription that is confirmed and then dropped at once must not reset the backoff. */
const STABLE_AFTER_MS = 5_000;

export async function keepSubscribed(
  listen: Listen,
  channel: string,
  listener: SubscriptionListener,
  signal: AbortSignal | undefined,
): Promise<Subscription> {
  const subscription = new RenewedSubscription(listen, channel, listener);
  try {
    await abortable(() => subscription.start(), signal);
    return subscription;
  } catch (error) {
    subscription.close();
    throw error;
  }
}

class RenewedSubscription implements Subscription {
  listening = false;
  readonly #listen: Listen;
  readonly #channel: string;
  readonly #listener: SubscriptionListener;
  #failures = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #endAttempt = (): void => {};

  constructor(listen: Listen, channel: string, listener: SubscriptionListener) {
    this.#listen = listen;
    this.#channel = channel;
    this.#listener = listener;
  }

  start(): Promise<void> {
    return new Promise((resolve) => this.#attempt(resolve));
  }

  close(): void {
    this.listening = false;
    clearTimeout(this.#timer);
    this.#endAttempt();
  }

  /** Only the first attempt has `onFirstOutcome`; a later one that succeeds ends a gap. */
  #attempt(onFirstOutcome?: () => void): void {
    let ended = false;
    const onEnd = (error: StoreError): void => {
      if (ended) return;
      this.close();
      this.#timer = backgroundTimer(() => this.#attempt(), this.#nextDelay(error));
      onFirstOutcome?.();
      this.#listener.onInterrupt?.(error);
    };
    this.#timer = backgroundTimer(
      () => onEnd(new StoreError('unknown', 'TIMEOUT', 'SUBSCRIBE was not confirmed in time')),
      CONFIRM_TIMEOUT_MS,
    );
    const stop = this.#listen(this.#channel, {
      onEnd,
      onMessage: (payload) => {
        if (!ended) this.#listener.onMessage(payload);
      },
      onConfirm: () => {
        if (ended) return;
        this.listening = true;
        clearTimeout(this.#timer);
        this.#timer = backgroundTimer(() => (this.#failures = 0), STABLE_AFTER_MS);
        if (onFirstOutcome) onFirstOutcome();
        else this.#listener.onResume?.();
      },
    });
    this.#endAttempt = () => {
      if (ended) return;
      ended = true;
      stop();
    };
  }

  #nextDelay(error: StoreError): number {
    const ceiling = error.outcome === 'refused' ? LAST_RETRY_AFTER_REFUSAL_MS : LAST_RETRY_MS;
    return backoff(this.#failures++, FIRST_RETRY_MS, ceiling);
  }
}
