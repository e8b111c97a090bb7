// `acor serve`.
import { requireOrigins, requireToken } from '../../server/options.js';
import type { HandlerOptions } from '../../server.js';
import { type Address, formatAddress } from '../connection/target.js';
import { UsageError } from '../failures.js';
import { interruptible, untilAborted } from '../interrupt.js';
import { printJson, report } from '../output.js';
import {
  importGrpcListen,
  isLoopback,
  type Listen,
  type Listener,
  listenHttp,
  resolveListenAddress,
} from '../serve/listen.js';
import { type ServedFlags, withServed } from '../serve/served.js';
import { sourceKind } from '../source/kind.js';

export interface ServeFlags extends ServedFlags {
  http?: string;
  grpc?: string;
  token?: string;
  readOnly?: boolean;
  exposeEntries?: boolean;
  allowOrigin?: string[];
  maxBodyBytes?: number;
  maxMatches?: number;
  maxCandidates?: number;
  maxReplyBytes?: number;
  maxBufferedBytes?: number;
  requestTimeout?: number;
  clientTimeout?: number;
  logRequests?: boolean;
  drainTimeout?: number;
}

interface Binding {
  protocol: 'http' | 'grpc';
  address: Address;
  listen: Listen;
}

const DEFAULT_HTTP_PORT = '8080';
/** Below the 30 seconds that Kubernetes waits before it kills. */
const DEFAULT_DRAIN_MS = 25_000;

export async function serve(flags: ServeFlags): Promise<void> {
  const kind = sourceKind(flags);
  const readOnly = flags.readOnly === true || (kind !== 'dictionary' && kind !== 'collection');
  const bindings = await bindingsOf(flags);
  const guards = guardsOf(
    flags,
    readOnly,
    bindings.map(({ address }) => address),
  );
  const { Monitor } = await import('../serve/monitoring.js');
  const monitor = new Monitor(flags.logRequests === true);
  const settings = { ...guards, ...limitsOf(flags), onRequest: monitor.onRequest, metrics: monitor.registry };
  return interruptible((signal) =>
    withServed(flags, { readOnly, signal, monitor }, (served) =>
      serveUntil(signal, bindings, { ...settings, ...served, allowEmpty: flags.allowEmpty }, flags),
    ),
  );
}

function limitsOf(flags: ServeFlags) {
  const { maxBodyBytes, maxMatches, maxCandidates, maxReplyBytes, maxBufferedBytes } = flags;
  const timeouts = { timeoutMs: flags.requestTimeout, clientTimeoutMs: flags.clientTimeout };
  return { maxBodyBytes, maxMatches, maxCandidates, maxReplyBytes, maxBufferedBytes, ...timeouts };
}

/** Checks the flags that control access, before a dictionary is loaded or a port is bound. */
export function guardsOf(flags: ServeFlags, readOnly: boolean, addresses: Address[]) {
  const { token, allowOrigin: allowedOrigins = [] } = flags;
  try {
    requireToken(token, '--token (or ACOR_SERVER_TOKEN)');
    requireOrigins(allowedOrigins, '--allow-origin');
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
  const exposed = addresses.find((address) => !isLoopback(address));
  if (exposed && !readOnly && token === undefined) {
    throw new UsageError(
      `anyone who can reach ${formatAddress(exposed)} could change the keywords. ` +
        'Set ACOR_SERVER_TOKEN or --token, or pass --read-only',
    );
  }
  return { token, readOnly, allowedOrigins, exposeEntries: flags.exposeEntries };
}

async function bindingsOf({
  grpc,
  http = grpc === undefined ? DEFAULT_HTTP_PORT : undefined,
}: ServeFlags): Promise<Binding[]> {
  const bindings: Binding[] = [];
  if (http !== undefined) {
    bindings.push({
      protocol: 'http',
      address: await resolveListenAddress(http, '--http'),
      listen: listenHttp,
    });
  }
  if (grpc !== undefined) {
    const address = await resolveListenAddress(grpc, '--grpc');
    bindings.push({ protocol: 'grpc', address, listen: await importGrpcListen() });
  }
  return bindings;
}

async function serveUntil(
  stop: AbortSignal,
  bindings: Binding[],
  options: HandlerOptions,
  flags: ServeFlags,
): Promise<void> {
  const listeners: Listener[] = [];
  try {
    for (const { address, listen } of bindings) listeners.push(await listen(address, options));
    await printJson(Object.fromEntries(bindings.map(({ protocol }, i) => [protocol, listeners[i].address])));
    await untilAborted(stop);
  } finally {
    const cutOff = setTimeout(() => {
      report('cutting off the requests that outlasted --drain-timeout');
      for (const listener of listeners) listener.abort();
    }, flags.drainTimeout ?? DEFAULT_DRAIN_MS);
    await Promise.all(listeners.map((listener) => listener.drain()));
    clearTimeout(cutOff);
  }
}
