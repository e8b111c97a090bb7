// The server's routes, as calls.
import {
  type Commit,
  type Hits,
  type HitsQuery,
  OUTAGE,
  PAGE_ROWS,
  type Person,
  type Reversal,
  type ReversalPreview,
} from '../../shared/model.js';
import {
  changeOf,
  commitOf,
  differenceOf,
  type WireChange,
  type WireCommit,
  type WireDifference,
} from './differences.js';
import { type Body, call, ifAbsent, type Send, serverOutage, succeeded } from './requests.js';

/** For the small requests that the page repeats by itself, so that a silent network cannot stall it. */
const POLL_TIMEOUT_MS = 20_000;
/** The most that the server lists in one reply. */
const MAX_LISTED = 10_000;

export function whoAmI(send: Send): Promise<Person> {
  return call(send, 'v1/me', undefined, POLL_TIMEOUT_MS);
}

export async function listDictionaries(send: Send): Promise<string[]> {
  const reply = await call<{ dictionaries: { name: string }[] }>(
    send,
    'v1/dictionaries',
    {},
    POLL_TIMEOUT_MS,
  );
  return reply.dictionaries.map(({ name }) => name);
}

export async function createDictionary(send: Send, name: string, caseSensitive: boolean): Promise<void> {
  await call(send, 'v1/dictionaries/create', { name, case_sensitive: caseSensitive });
}

export class DictionaryRoutes {
  readonly #send: Send;

  constructor(send: Send, name: string) {
    this.#send = (path, request) => send(`v1/${path}`, { ...request, dictionary: name });
  }

  /** With a `reason`, the server may be serving an old version. */
  status(): Promise<{ activeVersion: string; reason?: string }> {
    return call(this.#send, 'status', undefined, POLL_TIMEOUT_MS);
  }

  async isStored(): Promise<boolean> {
    const history = call(this.#send, 'versioned/history', { limit: 1 }, POLL_TIMEOUT_MS);
    return (await history.catch(ifAbsent)) !== undefined;
  }

  async history(before: number, limit: number): Promise<{ commits: Commit[]; nextBefore: number }> {
    type Reply = { commits: WireCommit[]; nextBefore: number };
    const { commits, nextBefore } = await call<Reply>(this.#send, 'versioned/history', { before, limit });
    return { commits: commits.map(commitOf), nextBefore };
  }

  /** Without `to`, compares with the version that is live in the store. */
  compare(from: string, to?: string): Promise<WireDifference & { to: string; truncated: boolean }> {
    return call(this.#send, 'versioned/compare', { from, to, limit: MAX_LISTED });
  }

  async preview(reversal: Reversal, version: string): Promise<ReversalPreview> {
    type Reply = WireDifference &
      Pick<ReversalPreview, 'version' | 'warnings'> & {
        commits: WireCommit[];
        laterCommits: number;
        skipped: WireChange[];
      };
    const reply = await call<Reply>(this.#send, `versioned/preview-${reversal}`, { version });
    return {
      version: reply.version,
      difference: differenceOf(reply),
      commits: { items: reply.commits.map(commitOf), total: reply.laterCommits },
      skipped: reply.skipped.map(changeOf),
      warnings: reply.warnings,
    };
  }

  hits(query: HitsQuery): Promise<Hits> {
    return call(this.#send, 'versioned/hits', { ...query, limit: PAGE_ROWS });
  }

  async snapshot(onShare: (share: number | undefined) => void, version?: string): Promise<Blob> {
    const response = await succeeded(this.#send('versioned/snapshot', { body: { version } }));
    const total = Number(response.headers.get('content-length'));
    let received = 0;
    const counter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, output) {
        received += chunk.length;
        onShare(total ? received / total : undefined);
        output.enqueue(chunk);
      },
    });
    return new Response(response.body?.pipeThrough(counter)).blob().catch(serverOutage);
  }

  /** It is refused with the code `CONFLICT` unless `expected` is still the live version. */
  async write(route: 'update' | Reversal, expected: string, body: Body): Promise<void> {
    const request = { ...body, expected_version: expected };
    const { outcome } = await call<{ outcome?: string }>(this.#send, `versioned/${route}`, request);
    if (outcome !== 'unknown') return;
    throw Object.assign(new Error('The store did not say whether it took the change.'), { name: OUTAGE });
  }

  async tookEffect(operationId: string): Promise<boolean> {
    const receipt = call(
      this.#send,
      'versioned/resolve-operation',
      { operation_id: operationId },
      POLL_TIMEOUT_MS,
    );
    return (await receipt.catch(ifAbsent)) !== undefined;
  }
}
