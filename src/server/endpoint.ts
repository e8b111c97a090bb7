// A service behind its guards: the token, read-only mode and the deadline.
import { withDeadline } from '../support/abort.js';
import { requireBoolean, requireKnownOptions } from '../support/options.js';
import {
  requirePositive,
  requireToken,
  SERVER_OPTIONS,
  type ServerOptions,
  type ServerSource,
} from './options.js';
import { RequestError } from './request-error.js';
import { collectionService } from './services/collection.js';
import { dictionaryService, matcherService } from './services/dictionary.js';
import { Fields } from './services/fields.js';
import type { Operation, Reply, Service } from './services/service.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const BEARER = /^bearer +(\S+)$/i;

export class Endpoint {
  readonly service: Service;
  readonly maxBodyBytes: number;
  readonly #token: string | undefined;
  readonly #readOnly: boolean;
  readonly #timeoutMs: number;

  constructor(options: ServerOptions, defaultMaxBodyBytes: number) {
    this.service = serviceOf(options);
    requireKnownOptions(options, SERVER_OPTIONS);
    this.maxBodyBytes = requirePositive('maxBodyBytes', options.maxBodyBytes ?? defaultMaxBodyBytes);
    this.#token = requireToken(options.token, 'token');
    this.#readOnly = requireBoolean('readOnly', options.readOnly);
    this.#timeoutMs = requirePositive('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  }

  /** Needs nothing of the body, so that a refused request is not read. */
  authorize(operation: Operation, authorization: string | undefined): void {
    if (
      this.#token !== undefined &&
      !equalsSecret(BEARER.exec(authorization ?? '')?.[1] ?? '', this.#token)
    ) {
      throw new RequestError('UNAUTHENTICATED', 'the bearer token is missing or wrong');
    }
    if (this.#readOnly && operation.access === 'write') {
      throw new RequestError('PERMISSION_DENIED', 'this server is read-only');
    }
  }

  /** Rejects with `RequestError` only. `hangUp` gives a signal that aborts when the client leaves. */
  async run(operation: Operation, message: unknown, hangUp: () => AbortSignal): Promise<Reply> {
    try {
      const request = new Fields(message);
      if (operation.access === 'memory') return await operation.run(request, {});
      return await this.#withDeadline((signal) => operation.run(request, { signal }), hangUp());
    } catch (error) {
      throw RequestError.from(error, this.service.failures);
    }
  }

  isReady(): Promise<boolean> {
    return this.#withDeadline((signal) => this.service.checkReady({ signal })).then(
      () => true,
      () => false,
    );
  }

  async #withDeadline<T>(work: (signal: AbortSignal) => T | Promise<T>, hangUp?: AbortSignal): Promise<T> {
    const timeout = (): RequestError =>
      new RequestError('DEADLINE_EXCEEDED', `no answer within ${this.#timeoutMs} ms`);
    try {
      return await withDeadline(this.#timeoutMs, timeout, hangUp, work);
    } catch (error) {
      throw hangUp?.aborted ? new RequestError('CANCELLED', 'the client cancelled the request') : error;
    }
  }
}

function serviceOf({ dictionary, collection, matcher }: ServerSource): Service {
  if (dictionary && !collection && !matcher) return dictionaryService(dictionary);
  if (collection && !dictionary && !matcher) return collectionService(collection);
  if (matcher && !dictionary && !collection) return matcherService(matcher);
  throw new TypeError('give exactly one of dictionary, collection and matcher');
}

/** Takes the same time wherever the two differ. */
function equalsSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let i = 0; i < given.length; i++) {
    difference |= given.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  }
  return difference === 0;
}
