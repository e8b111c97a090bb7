// What HTTP and gRPC share: each operation is written once, on messages with the wire's field names.

import type { FailuresByCode } from '../request-error.js';
import type { Fields } from './fields.js';

export type Reply = Record<string, unknown>;

export interface Operation {
  /** The gRPC method. */
  rpc: string;
  /** The HTTP route. */
  path: string;
  /** Default POST. */
  method?: 'GET';
  ignoresBody?: true;
  /** `memory` needs no deadline, `read` and `write` go to the store. */
  access: 'memory' | 'read' | 'write';
  run(request: Fields, io: { signal?: AbortSignal }): Reply | Promise<Reply>;
}

export interface Service {
  operations: Operation[];
  failures: FailuresByCode;
  /** The body of `/healthz`. Does no I/O. */
  health(): Reply & { status: 'ok' | 'degraded' };
  /** Throws unless a search would be answered now. */
  checkReady(io: { signal?: AbortSignal }): void | Promise<void>;
}
