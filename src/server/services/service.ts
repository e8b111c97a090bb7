// What HTTP and gRPC share: each operation is written once, on messages with the wire's field names.

import type { Caller } from '../access/gate.js';
import type { FailuresByCode } from '../request-error.js';
import type { Fields } from '../wire/fields.js';

export type Reply = Record<string, unknown>;

export type Health = Reply & { status: 'ok' | 'degraded'; reason?: string };

export interface Io {
  signal?: AbortSignal;
}

/** Who asks, and about which dictionary of the pool. */
export interface Asker {
  caller: Caller;
  name: string | undefined;
}

interface Route {
  /** The gRPC method. */
  rpc: string;
  /** The HTTP route. */
  path: string;
  /** Default POST. */
  method?: 'GET';
  ignoresBody?: true;
  /** The request's fields. The first is the one that the operation works on. */
  fields?: readonly string[];
  /** Refuses every unknown field. Go ACOR's operations ignore them, as Go does. */
  isStrict?: true;
  /** Is about no one dictionary, and so takes no name. */
  isUnnamed?: true;
  /** `memory` needs no deadline. The others go to the store, and `list` shows what is stored there. */
  access: 'memory' | 'read' | 'list' | 'write';
}

export interface Operation extends Route {
  run(request: Fields, io: Io, asker: Asker): Reply | Promise<Reply>;
}

/** An operation that is written without regard to where its dictionary or searcher comes from. */
export interface OperationOn<Target> extends Route {
  run(target: Target, request: Fields, io: Io, caller: Caller): Reply | Promise<Reply>;
}

export function bindOperations<Target>(
  operations: OperationOn<Target>[],
  open: (name: string | undefined, io: Io) => Target | Promise<Target>,
): Operation[] {
  return operations.map((operation) => ({
    ...operation,
    run: async (request, io, { name, caller }) => operation.run(await open(name, io), request, io, caller),
  }));
}

export interface Service {
  operations: Operation[];
  failures: FailuresByCode;
  /** Whether a request may name its dictionary, which may then have to be loaded. */
  hasPool?: boolean;
  /** The dictionary of a request that names none. A fixed matcher has no name. */
  ownName: string | undefined;
  canWrite: boolean;
  /** The body of `/healthz`. Does no I/O. */
  health(): Health;
  /** Throws unless a search would be answered now. */
  checkReady(io: Io): void | Promise<void>;
}
