// A service behind its guards: who may call, what a request may hold, and the deadline.
import { withDeadline } from '../support/abort.js';
import { callSafely } from '../support/callbacks.js';
import { requireBoolean, requireKnownOptions, requireTypes } from '../support/options.js';
import { type Caller, Gate, type HeaderReader, type Role, requireUse } from './access/gate.js';
import {
  type ClientLimits,
  defaultMaxValues,
  type RequestRecord,
  readClientLimits,
  requirePositive,
  SERVER_OPTIONS,
  type ServerOptions,
} from './options.js';
import { RequestError } from './request-error.js';
import { collectionService } from './services/collection.js';
import { dictionaryService } from './services/dictionary.js';
import { Filters } from './services/filter.js';
import type { Operation, Reply, Service } from './services/service.js';
import { verdictsIn } from './services/verdicts.js';
import { Fields } from './wire/fields.js';
import { Allowance, ValueBudget } from './wire/value-budget.js';

const DEFAULT_TIMEOUT_MS = 60_000;
const NEEDED_ROLE: Record<Operation['access'], Role> = {
  memory: 'search',
  read: 'search',
  list: 'view',
  write: 'publish',
};

interface Call {
  caller: Caller;
  /** The dictionary that the request names. */
  name: string | undefined;
  readMessage(allowance: Allowance): unknown;
  /** Calls back when the client leaves, or at once if it has left. */
  onHangUp(callback: () => void): void;
}

export interface Outcome extends Pick<RequestRecord, 'operation' | 'dictionary' | 'status'> {
  reply?: Reply;
}

export class Endpoint {
  readonly service: Service;
  readonly operations: readonly Operation[];
  readonly gate: Gate;
  readonly maxBodyBytes: number;
  readonly clientLimits: ClientLimits;
  readonly #onRequest: ServerOptions['onRequest'];
  readonly #timeoutMs: number;
  readonly #values: ValueBudget;

  constructor(options: ServerOptions, defaultMaxBodyBytes: number) {
    this.service = serviceOf(options);
    requireKnownOptions(options, SERVER_OPTIONS);
    this.gate = new Gate(options, this.service.canWrite);
    this.operations = [...this.service.operations, whoAmI(this.gate)];
    this.maxBodyBytes = requirePositive('maxBodyBytes', options.maxBodyBytes ?? defaultMaxBodyBytes);
    this.#values = new ValueBudget(
      requirePositive('maxValues', options.maxValues ?? defaultMaxValues(this.maxBodyBytes)),
    );
    this.#timeoutMs = requirePositive('timeoutMs', options.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    this.clientLimits = readClientLimits(options);
    requireTypes('function', { onRequest: options.onRequest });
    requireBoolean('allowEmpty', options.allowEmpty);
    this.#onRequest = options.onRequest;
  }

  /** Runs before the body is parsed, so that a refused request costs nothing. */
  authorize({ access, isUnnamed }: Operation, header: HeaderReader, name: string | undefined): Caller {
    const caller = this.gate.identify(header);
    this.gate.requireRole(caller, NEEDED_ROLE[access]);
    if (!isUnnamed) requireUse(caller, name ?? this.service.ownName);
    return caller;
  }

  /** Rejects with `RequestError` only. */
  async run(operation: Operation, { caller, name, readMessage, onHangUp }: Call): Promise<Reply> {
    const allowance = new Allowance(this.#values);
    try {
      const request = new Fields(await readMessage(allowance));
      const { fields, isStrict, access } = operation;
      if (fields) request[isStrict ? 'refuseUnknown' : 'refuseMisnamed'](fields);
      const { hasPool, ownName } = this.service;
      if (name !== undefined && name !== ownName && !hasPool)
        throw new RequestError('NOT_FOUND', 'this server has no pool of dictionaries');
      if (access === 'memory' && !hasPool) return await operation.run(request, {}, { name, caller });
      const cancel = new AbortController();
      onHangUp(() => cancel.abort(new RequestError('CANCELLED', 'the client cancelled the request')));
      const work = (signal: AbortSignal) => operation.run(request, { signal }, { name, caller });
      return await this.#withDeadline(work, cancel.signal);
    } catch (error) {
      throw RequestError.from(error, this.service.failures);
    } finally {
      allowance.release();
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
        verdicts: reply && verdictsIn(reply),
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

function whoAmI({ signOutUrl }: Gate): Operation {
  return {
    rpc: 'WhoAmI',
    path: '/v1/me',
    method: 'GET',
    isUnnamed: true,
    access: 'memory',
    run: (_request, _io, { caller }) => ({
      ...caller,
      sign_out_url: caller.via === 'proxy' ? signOutUrl : undefined,
    }),
  };
}

function matchCountOf({ matches, verdicts }: Reply = {}): number | undefined {
  if (Array.isArray(verdicts)) return verdicts.reduce((count, verdict) => count + verdict.matches.length, 0);
  if (!(matches instanceof Map)) return (matches as unknown[] | undefined)?.length;
  return [...matches.values()].reduce((count, starts) => count + starts.length, 0);
}
