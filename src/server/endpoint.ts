// A service behind its guards: the token, read-only mode and the deadline.
import { withDeadline } from '../support/abort.js';
import { callSafely } from '../support/callbacks.js';
import { requireBoolean, requireKnownOptions, requireTypes } from '../support/options.js';
import {
  type ClientLimits,
  type RequestRecord,
  readClientLimits,
  requirePositive,
  requireToken,
  SERVER_OPTIONS,
  type ServerOptions,
} from './options.js';
import { RequestError } from './request-error.js';
import { collectionService } from './services/collection.js';
import { dictionaryService } from './services/dictionary.js';
import { Fields } from './services/fields.js';
import { Filters } from './services/filter.js';
import type { Operation, Reply, Service } from './services/service.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const BEARER = /^bearer +(\S+)$/i;

interface Call {
  message: unknown;
  /** The dictionary that the request names. */
  name: string | undefined;
  /** Calls back when the client leaves, or at once if it has left. */
  onHangUp(callback: () => void): void;
}

export interface Outcome extends Pick<RequestRecord, 'operation' | 'dictionary' | 'status'> {
  reply?: Reply;
}

export class Endpoint {
  readonly service: Service;
  readonly maxBodyBytes: number;
  readonly clientLimits: ClientLimits;
  readonly #onRequest: ServerOptions['onRequest'];
  readonly #token: string | undefined;
  readonly #readOnly: boolean;
  readonly #mayList: boolean;
  readonly #timeoutMs: number;

  constructor(options: ServerOptions, defaultMaxBodyBytes: number) {
    this.service = serviceOf(options);
    requireKnownOptions(options, SERVER_OPTIONS);
    this.maxBodyBytes = requirePositive('maxBodyBytes', options.maxBodyBytes ?? defaultMaxBodyBytes);
    this.#token = requireToken(options.token, 'token');
    this.#readOnly = requireBoolean('readOnly', options.readOnly);
    // Whoever may change the keywords may read them. A public search service keeps them to itself.
    const isWritable = !this.#readOnly && (options.dictionary ?? options.pool)?.isWritable === true;
    this.#mayList =
      requireBoolean('exposeEntries', options.exposeEntries) || this.#token !== undefined || isWritable;
    this.#timeoutMs = requirePositive('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.clientLimits = readClientLimits(options);
    requireTypes('function', { onRequest: options.onRequest });
    requireBoolean('allowEmpty', options.allowEmpty);
    this.#onRequest = options.onRequest;
  }

  /** Runs before the body is read, so that a refused request costs nothing. */
  authorize({ access }: Pick<Operation, 'access'>, authorization: string | undefined): void {
    if (
      this.#token !== undefined &&
      !equalsSecret(BEARER.exec(authorization ?? '')?.[1] ?? '', this.#token)
    ) {
      throw new RequestError('UNAUTHENTICATED', 'the bearer token is missing or wrong');
    }
    if (this.#readOnly && access === 'write') {
      throw new RequestError('PERMISSION_DENIED', 'this server is read-only');
    }
    if (access === 'list' && !this.#mayList) {
      const advice = 'Give it a token, or exposeEntries (--expose-entries)';
      throw new RequestError('PERMISSION_DENIED', `this server does not show its entries. ${advice}`);
    }
  }

  /** Rejects with `RequestError` only. */
  async run(operation: Operation, { message, name, onHangUp }: Call): Promise<Reply> {
    try {
      const request = new Fields(message);
      const { fields, isStrict, access } = operation;
      if (fields) request[isStrict ? 'refuseUnknown' : 'refuseMisnamed'](fields);
      const { hasPool } = this.service;
      if (name !== undefined && !hasPool)
        throw new RequestError('NOT_FOUND', 'this server has no pool of dictionaries');
      if (access === 'memory' && !hasPool) return await operation.run(request, {}, name);
      const cancel = new AbortController();
      onHangUp(() => cancel.abort(new RequestError('CANCELLED', 'the client cancelled the request')));
      return await this.#withDeadline((signal) => operation.run(request, { signal }, name), cancel.signal);
    } catch (error) {
      throw RequestError.from(error, this.service.failures);
    }
  }

  /** Starts timing a request. Call the result once it is answered. */
  begin(protocol: RequestRecord['protocol']): (outcome: Outcome) => void {
    const onRequest = this.#onRequest;
    if (!onRequest) return () => {};
    const started = performance.now();
    return ({ operation, dictionary, status, reply }) => {
      const durationMs = performance.now() - started;
      callSafely(onRequest, {
        protocol,
        operation,
        dictionary,
        status,
        durationMs,
        matches: matchCountOf(reply),
      });
    };
  }

  isReady(): Promise<boolean> {
    return this.#withDeadline((signal) => this.service.checkReady({ signal })).then(
      () => true,
      () => false,
    );
  }

  #withDeadline<T>(work: (signal: AbortSignal) => T | Promise<T>, cancelled?: AbortSignal): Promise<T> {
    const timeout = () => new RequestError('DEADLINE_EXCEEDED', `no answer within ${this.#timeoutMs} ms`);
    return withDeadline(this.#timeoutMs, timeout, cancelled, work);
  }
}

function serviceOf(options: ServerOptions): Service {
  const { dictionary, pool, collection, matcher } = options;
  if ([dictionary ?? pool, collection, matcher].filter(Boolean).length !== 1) {
    throw new TypeError('give exactly one of dictionary, collection and matcher, or a pool');
  }
  const filters = new Filters(options);
  return collection ? collectionService(collection, filters) : dictionaryService(options, filters);
}

function matchCountOf({ matches }: Reply = {}): number | undefined {
  if (!(matches instanceof Map)) return (matches as unknown[] | undefined)?.length;
  return [...matches.values()].reduce((count, starts) => count + starts.length, 0);
}

/** Compares in constant time, so that the time taken does not reveal how much of a guess was right. */
function equalsSecret(given: string, secret: string): boolean {
  let difference = given.length ^ secret.length;
  for (let i = 0; i < given.length; i++) {
    difference |= given.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  }
  return difference === 0;
}
