// Subscriptions over Upstash's server-sent events. A request listens to one channel or one pattern and cannot
// be changed, so a store with several dictionaries listens to the pattern of all dictionaries.
import { backgroundTimer } from '../../support/abort.js';
import type { Subscriber, SubscriberEvents } from '../redis/subscriptions.js';
import { StoreError } from '../store-error.js';
import type { UpstashEndpoint } from './endpoint.js';

const DICTIONARY_PREFIX = '{acor-v3-';
const CONFIRM_TIMEOUT_MS = 10_000;
/** A stream cannot be pinged, so a quiet one is replaced in case it is dead. Node's `fetch` gives up at 300 s. */
const MAX_QUIET_MS = 240_000;

interface Stream {
  readonly controller: AbortController;
  readonly confirmed: Promise<void>;
}

export class UpstashSubscriber implements Subscriber {
  readonly #endpoint: UpstashEndpoint;
  readonly #events: SubscriberEvents;
  readonly #channels = new Set<string>();
  readonly #channelStreams = new Map<string, Stream>();
  /** It stays here if it was refused, so that it is not asked for again. */
  #patternStream: Stream | undefined;
  readonly #signal: AbortSignal;

  constructor(endpoint: UpstashEndpoint, events: SubscriberEvents, signal: AbortSignal) {
    this.#endpoint = endpoint;
    this.#events = events;
    this.#signal = signal;
    signal.addEventListener('abort', () => {
      for (const stream of [...this.#channelStreams.values(), this.#patternStream])
        stream?.controller.abort();
    });
  }

  async subscribe(channel: string): Promise<void> {
    this.#channels.add(channel);
    const isAnother =
      channel.startsWith(DICTIONARY_PREFIX) && (this.#patternStream || this.#dictionaryStreams()[0]);
    try {
      if (isAnother && (await this.#listenToPattern())) return;
      const stream = this.#open('subscribe', channel);
      this.#channelStreams.set(channel, stream);
      await stream.confirmed;
    } catch (error) {
      await this.unsubscribe(channel);
      throw error;
    }
  }

  async unsubscribe(channel: string): Promise<void> {
    this.#channels.delete(channel);
    this.#closeStreamOf(channel);
  }

  #dictionaryStreams(): [string, Stream][] {
    return [...this.#channelStreams].filter(([channel]) => channel.startsWith(DICTIONARY_PREFIX));
  }

  /** False if Upstash refuses the pattern. A refusal of the first channel is thrown, as it holds for all. */
  async #listenToPattern(): Promise<boolean> {
    if (!this.#patternStream) await this.#dictionaryStreams()[0][1].confirmed;
    this.#patternStream ??= this.#open('psubscribe', `${DICTIONARY_PREFIX}*`);
    try {
      await this.#patternStream.confirmed;
    } catch (error) {
      if ((error as StoreError).outcome === 'refused') return false;
      throw error;
    }
    for (const [channel] of this.#dictionaryStreams()) {
      this.#closeStreamOf(channel);
      // A message may have been on its way in the stream that was closed.
      this.#events.onMessage(channel, '');
    }
    return true;
  }

  #closeStreamOf(channel: string): void {
    this.#channelStreams.get(channel)?.controller.abort();
    this.#channelStreams.delete(channel);
  }

  #open(command: 'subscribe' | 'psubscribe', target: string): Stream {
    this.#signal.throwIfAborted();
    const controller = new AbortController();
    const confirmed = new Promise<void>((resolve, reject) => {
      let isConfirmed = false;
      const end = (error: StoreError): void => {
        clearTimeout(timer);
        if (!isConfirmed) reject(error);
        else if (!controller.signal.aborted) this.#events.onEnd(error);
        controller.abort();
      };
      let timer = backgroundTimer(
        () => end(new StoreError('unknown', 'TIMEOUT', 'SUBSCRIBE was not confirmed in time')),
        CONFIRM_TIMEOUT_MS,
      );
      const onLine = (line: string): void => {
        if (line.startsWith(`data: ${command},`)) isConfirmed = true;
        if (!isConfirmed) return;
        resolve();
        clearTimeout(timer);
        timer = backgroundTimer(() => this.#events.onEnd(), MAX_QUIET_MS);
        this.#deliver(line, target);
      };
      this.#read(`${command}/${encodeURIComponent(target)}`, controller.signal, onLine).catch((error) =>
        end(this.#endpoint.toStoreError(error, 'SUBSCRIBE')),
      );
    });
    return { controller, confirmed };
  }

  async #read(path: string, signal: AbortSignal, onLine: (line: string) => void): Promise<never> {
    const headers = { accept: 'text/event-stream' };
    const response = await this.#endpoint.post(path, 'SUBSCRIBE', { headers, signal });
    for await (const line of readLines(response)) onLine(line);
    throw new StoreError('unknown', 'NETWORK', 'Upstash ended the subscription');
  }

  /**
   * An event is `data: message,CHANNEL,PAYLOAD` or `data: pmessage,PATTERN,CHANNEL,PAYLOAD`. A channel may hold
   * commas, so it is found among the known ones. A line break in it cuts the line short, and loses the payload.
   */
  #deliver(line: string, target: string): void {
    const head = ['data: message,', `data: pmessage,${target},`].find((start) => line.startsWith(start));
    if (head === undefined) return;
    const rest = line.slice(head.length);
    let isDelivered = false;
    for (const { index } of rest.matchAll(/,/g)) {
      if (!this.#channels.has(rest.slice(0, index))) continue;
      this.#events.onMessage(rest.slice(0, index), rest.slice(index + 1));
      isDelivered = true;
    }
    if (isDelivered) return;
    for (const channel of this.#channels) {
      if (channel.startsWith(rest) && /^\r?\n/.test(channel.slice(rest.length)))
        this.#events.onMessage(channel, '');
    }
  }
}

async function* readLines({ body }: Response): AsyncGenerator<string> {
  if (!body) return;
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = '';
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (unfinished + decoder.decode(piece.value, { stream: true })).split(/\r?\n/);
    unfinished = lines.pop() as string;
    yield* lines;
  }
}
