// What HTTP and gRPC share: each operation is written once, on messages with the wire's field names.

import type { FailuresByCode } from '../request-error.js';
import type { Fields } from './fields.js';

export type Reply = Record<string, unknown>;

export type Health = Reply & { status: 'ok' | 'degraded'; reason?: string };

export interface Io {
  signal?: AbortSignal;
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
  /** `memory` needs no deadline, `read` and `write` go to the store. */
  access: 'memory' | 'read' | 'write';
}

export interface Operation extends Route {
  run(request: Fields, io: Io): Reply | Promise<Reply>;
}

/** An operation that is written without regard to where its dictionary or searcher comes from. */
export interface OperationOn<Target> extends Route {
  run(target: Target, request: Fields, io: Io): Reply | Promise<Reply>;
}

export function bindOperations<Target>(
  operations: OperationOn<Target>[],
  open: (io: Io) => Target | Promise<Target>,
): Operation[] {
  return operations.map((operation) => ({
    ...operation,
    run: async (request, io) => operation.run(await open(io), request, io),
  }));
}

export interface Service {
  operations: Operation[];
  failures: FailuresByCode;
  /** The body of `/healthz`. Does no I/O. */
  health(): Health;
  /** Throws unless a search would be answered now. */
  checkReady(io: Io): void | Promise<void>;
}
