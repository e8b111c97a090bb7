import type { ListenEvents } from '../redis/resubscribe.js';
import { StoreError } from '../store-error.js';
import type { UpstashEndpoint } from './endpoint.js';

/** Server-sent events, one a line: `data: subscribe,CHANNEL,1`, then `data: message,CHANNEL,PAYLOAD`. */
export function listenOverUpstash(
  endpoint: UpstashEndpoint,
  channel: string,
  events: ListenEvents,
): () => void {
  const controller = new AbortController();
  // A channel may hold commas, so the payload is found by the channel's length rather than by splitting.
  const messagePrefix = `data: message,${channel},`;

  async function listen(): Promise<never> {
    const response = await endpoint.post(`subscribe/${encodeURIComponent(channel)}`, 'SUBSCRIBE', {
      headers: { accept: 'text/event-stream' },
      signal: controller.signal,
    });
    for await (const line of readLines(response)) {
      if (line.startsWith('data: subscribe,')) events.onConfirm();
      else if (line.startsWith(messagePrefix)) events.onMessage(line.slice(messagePrefix.length));
      // A line break in the channel splits the event; that something was published still counts.
      else if (line.startsWith('data: message,')) events.onMessage('');
    }
    throw new StoreError('unknown', 'NETWORK', 'Upstash ended the subscription');
  }

  listen().catch((error) => events.onEnd(endpoint.toStoreError(error, 'SUBSCRIBE')));
  return () => controller.abort();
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
