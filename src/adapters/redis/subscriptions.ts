// Every subscription of one store, on one subscriber connection. It is opened for the first subscription,
// replaced when it ends, and closed with the last.
import { abortable, backgroundTimer } from '../../support/abort.js';
import { backoff, within } from '../../support/tasks.js';
import type { StoreError } from '../store-error.js';
import type { Subscription, SubscriptionListener } from './transport.js';

/** One connection. Each call settles when the server has answered, and a channel gets one call at a time. */
export interface Subscriber {
  subscribe(channel: string): Promise<unknown>;
  unsubscribe(channel: string): Promise<unknown>;
}

export interface SubscriberEvents {
  onMessage(channel: string, payload: string): void;
  /** The connection has ended. With no error, nothing failed and it only wants to be replaced. */
  onEnd(error?: StoreError): void;
}

/**
 * Connects once, with no retries, and disconnects when `signal` fires. It and its subscriber reject with a
 * `StoreError`.
 */
export type OpenSubscriber = (events: SubscriberEvents, signal: AbortSignal) => Promise<Subscriber>;

interface Member extends Subscription {
  listening: boolean;
  readonly listener: SubscriptionListener;
  /** Set while the caller still waits for the first attempt. Any later confirmation ends a gap. */
  onFirstOutcome: (() => void) | undefined;
}

interface Link {
  readonly controller: AbortController;
  readonly subscriber: Promise<Subscriber>;
  readonly openedAt: number;
  readonly confirmed: Set<string>;
  /** Channels with a SUBSCRIBE or an UNSUBSCRIBE in flight. */
  readonly busy: Set<string>;
}

const FIRST_OUTCOME_WAIT_MS = 10_000;
const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 5_000;
/** A refusal lasts until someone changes a permission, and on Upstash each attempt may be billed. */
const LAST_RETRY_AFTER_REFUSAL_MS = 300_000;
/** A connection that is confirmed and then dropped at once must not reset the backoff. */
const STABLE_AFTER_MS = 5_000;

export class Subscriptions {
  readonly #open: OpenSubscriber;
  readonly #members = new Map<string, Set<Member>>();
  #link: Link | undefined;
  #failures = 0;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(open: OpenSubscriber) {
    this.#open = open;
  }

  async add(channel: string, listener: SubscriptionListener, signal?: AbortSignal): Promise<Subscription> {
    signal?.throwIfAborted();
    const member: Member = {
      listener,
      listening: false,
      onFirstOutcome: undefined,
      close: () => this.#remove(channel, member),
    };
    const firstOutcome = new Promise<void>((resolve) => (member.onFirstOutcome = resolve));
    this.#members.set(channel, (this.#members.get(channel) ?? new Set<Member>()).add(member));
    if (this.#link) void this.#reconcile(this.#link, channel);
    else this.#subscribeToAll();
    try {
      await abortable(() => within(FIRST_OUTCOME_WAIT_MS, firstOutcome), signal);
      return member;
    } catch (error) {
      member.close();
      throw error;
    } finally {
      endFirstWait(member);
    }
  }

  #remove(channel: string, member: Member): void {
    member.listening = false;
    const members = this.#members.get(channel);
    if (!members?.delete(member) || members.size > 0) return;
    this.#members.delete(channel);
    if (this.#members.size === 0) {
      this.#disconnect();
      this.#failures = 0;
    } else if (this.#link) void this.#reconcile(this.#link, channel);
  }

  #subscribeToAll(): void {
    this.#cancelRetry();
    const link = this.#link ?? this.#connect();
    this.#link = link;
    for (const channel of this.#members.keys()) void this.#reconcile(link, channel);
  }

  #connect(): Link {
    const controller = new AbortController();
    const events: SubscriberEvents = {
      onEnd: (error) => this.#onEnd(link, error),
      onMessage: (channel, payload) => {
        if (link !== this.#link) return;
        for (const { listener } of this.#members.get(channel) ?? []) listener.onMessage(payload);
      },
    };
    const subscriber = Promise.resolve().then(() => this.#open(events, controller.signal));
    subscriber.catch(events.onEnd);
    const link: Link = {
      controller,
      subscriber,
      openedAt: Date.now(),
      confirmed: new Set(),
      busy: new Set(),
    };
    return link;
  }

  /**
   * Subscribes or unsubscribes until the server agrees with `#members`. Each channel has its own command,
   * since one that an ACL forbids would fail a shared command for all.
   */
  async #reconcile(link: Link, channel: string): Promise<void> {
    const { confirmed, busy } = link;
    if (busy.has(channel)) return;
    busy.add(channel);
    try {
      const subscriber = await link.subscriber;
      while (link === this.#link && this.#members.has(channel) !== confirmed.has(channel)) {
        if (confirmed.delete(channel)) await subscriber.unsubscribe(channel).catch(ignoreRefusal);
        else await subscriber.subscribe(channel).then(() => confirmed.add(channel));
      }
      if (link === this.#link) this.#confirm(channel);
    } catch (thrown) {
      const error = thrown as StoreError;
      if (error.outcome !== 'refused') this.#onEnd(link, error);
      else if (link === this.#link) this.#interrupt([channel], error);
    } finally {
      busy.delete(channel);
    }
  }

  #confirm(channel: string): void {
    for (const member of this.#members.get(channel) ?? []) {
      if (member.listening) continue;
      member.listening = true;
      if (!endFirstWait(member)) member.listener.onResume?.();
    }
  }

  #onEnd(link: Link, error: StoreError | undefined): void {
    if (link !== this.#link) return;
    if (link.confirmed.size > 0 && Date.now() - link.openedAt > STABLE_AFTER_MS) this.#failures = 0;
    this.#disconnect();
    this.#interrupt([...this.#members.keys()], error);
  }

  #interrupt(channels: string[], error: StoreError | undefined): void {
    const ceiling = error?.outcome === 'refused' ? LAST_RETRY_AFTER_REFUSAL_MS : LAST_RETRY_MS;
    this.#retry ??= backgroundTimer(
      () => this.#subscribeToAll(),
      backoff(this.#failures++, FIRST_RETRY_MS, ceiling),
    );
    for (const channel of channels) {
      for (const member of this.#members.get(channel) ?? []) {
        const wasListening = member.listening;
        member.listening = false;
        endFirstWait(member);
        if (error) member.listener.onInterrupt?.(error, wasListening);
      }
    }
  }

  #disconnect(): void {
    const link = this.#link;
    this.#link = undefined;
    this.#cancelRetry();
    link?.controller.abort();
  }

  #cancelRetry(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
  }
}

/** False if the caller had stopped waiting. */
function endFirstWait(member: Member): boolean {
  const { onFirstOutcome } = member;
  member.onFirstOutcome = undefined;
  onFirstOutcome?.();
  return onFirstOutcome !== undefined;
}

/** A user who may subscribe but not unsubscribe goes on getting the channel's messages, which are dropped. */
function ignoreRefusal(error: StoreError): void {
  if (error.outcome !== 'refused') throw error;
}
