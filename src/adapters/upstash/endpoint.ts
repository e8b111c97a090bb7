// Where an Upstash database is, and one authenticated request to it.
import { uncached } from '../../support/uncached-fetch.js';
import { refusal, StoreError } from '../store-error.js';

export interface UpstashCredentials {
  /** The REST URL, which starts with `https://`. */
  url: string | undefined;
  token: string | undefined;
}

/** An `@upstash/redis` client, version 1.35 or later. */
export interface UpstashClient {
  pipeline(): unknown;
}

/** Not public in @upstash/redis; the tests hold both ends of the supported range to this shape. */
interface ClientInternals {
  client?: {
    baseUrl?: string;
    headers?: { authorization?: string };
    options?: { backend?: string };
  };
}

const HEADER_SAFE = /^[!-~]+$/;

/**
 * Only the address, the token and Fastly's backend are taken from a client. Its request path parses values as JSON,
 * resends writes five times, turns an abort into a missing key and quotes arguments in its errors.
 *
 * @internal
 */
export class UpstashEndpoint {
  readonly #url: string;
  readonly #token: string;
  readonly #platformOptions: { backend?: string };

  constructor(source: UpstashClient | UpstashCredentials) {
    if (typeof source !== 'object' || source === null) {
      throw new TypeError('upstashStore takes an @upstash/redis client or { url, token }');
    }
    const { client } = source as ClientInternals;
    if ('pipeline' in source && client?.baseUrl === undefined) {
      throw new TypeError('This client has no Upstash REST address; pass { url, token } instead');
    }
    const { url, token } =
      'pipeline' in source
        ? {
            url: client?.baseUrl,
            token: client?.headers?.authorization?.replace(/^Bearer (undefined$)?/, ''),
          }
        : source;
    this.#url = requireRestUrl(url);
    this.#token = requireToken(token);
    const backend = client?.options?.backend;
    this.#platformOptions = backend ? { backend } : {};
  }

  /** Resolves only to a 2xx response. */
  async post(path: string, label: string, init: RequestInit & { headers: object }): Promise<Response> {
    const response = await fetch(`${this.#url}/${path}`, {
      ...this.#platformOptions,
      ...uncached(),
      ...init,
      method: 'POST',
      redirect: 'manual',
      headers: { ...init.headers, authorization: `Bearer ${this.#token}` },
    });
    if (response.ok) return response;
    throw this.#describeFailure(response.status, await response.text(), label);
  }

  /** For whatever `post` or reading its response threw. Runtimes quote URLs and headers in their messages. */
  toStoreError(error: unknown, label: string): StoreError {
    if (error instanceof StoreError) return error;
    const code = (error as { cause?: { code?: unknown } } | undefined)?.cause?.code;
    const detail = typeof code === 'string' ? code : this.#withoutToken(String(error));
    return new StoreError('unknown', 'NETWORK', `Upstash did not answer ${label}: ${detail}`);
  }

  #describeFailure(status: number, body: string, label: string): StoreError {
    const reply = errorField(body);
    if (reply !== undefined && status < 500 && status !== 401 && status !== 413) {
      return refusal(label, this.#withoutToken(reply));
    }
    if (status === 401 || status === 403) {
      return new StoreError('refused', 'UNAUTHORIZED', `Upstash refused the token (HTTP ${status})`);
    }
    if (status === 413) return new StoreError('refused', 'TOO_LARGE', `${label} passed Upstash's size cap`);
    const hint = status < 500 && status !== 429 ? '; is url the REST URL of the database?' : '';
    const outcome = status < 500 ? 'refused' : 'unknown';
    return new StoreError(outcome, 'BAD_RESPONSE', `Upstash answered ${label} with HTTP ${status}${hint}`);
  }

  #withoutToken(text: string): string {
    return text.replaceAll(this.#token, '[token]');
  }
}

function errorField(body: string): string | undefined {
  try {
    const { error } = JSON.parse(body);
    return typeof error === 'string' ? error : undefined;
  } catch {
    return undefined;
  }
}

/** The message never quotes the value: a `rediss://` URL given by mistake holds the password. */
function requireRestUrl(url: unknown): string {
  const trimmed = typeof url === 'string' ? url.trim().replace(/\/+$/, '') : '';
  if (!/^https?:\/\/[^\s@?#]+$/i.test(trimmed)) {
    throw new TypeError(
      'url must be the REST URL of the database (UPSTASH_REDIS_REST_URL): https://…, with no credentials or query',
    );
  }
  return trimmed;
}

function requireToken(token: unknown): string {
  const trimmed = typeof token === 'string' ? token.trim() : '';
  if (!HEADER_SAFE.test(trimmed)) {
    throw new TypeError('token must be a REST token of the database (UPSTASH_REDIS_REST_TOKEN)');
  }
  return trimmed;
}
