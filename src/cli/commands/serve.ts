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
import { sourceKind } from '../source/kind.js';
import { type FollowFlags, withLiveSource } from '../source/live.js';
import { loadSource } from '../source/load.js';

export interface ServeFlags extends FollowFlags {
  http?: string;
  grpc?: string;
  token?: string;
  readOnly?: boolean;
  allowOrigin?: string[];
  maxBodyBytes?: number;
  requestTimeout?: number;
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
  if (kind === 'words' || kind === 'snapshot') {
    const matcher = await loadSource(flags);
    return interruptible((signal) => serveUntil(signal, bindings, { ...guards, matcher }, flags));
  }
  return interruptible((signal) =>
    withLiveSource(flags, { readOnly, signal }, (source) => {
      // A mistyped name has just been created, and would let every text through.
      if (source.dictionary?.size === 0) report('the dictionary has no keywords, so nothing will match yet');
      return serveUntil(signal, bindings, { ...guards, ...source }, flags);
    }),
  );
}

/** Checks everything that can be wrong with them, before a dictionary is loaded or a port is bound. */
export function guardsOf(flags: ServeFlags, readOnly: boolean, addresses: Address[]) {
  const { token, allowOrigin: allowedOrigins = [], maxBodyBytes, requestTimeout: timeoutMs } = flags;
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
  return { token, readOnly, allowedOrigins, maxBodyBytes, timeoutMs };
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
    const impatience = setTimeout(() => {
      report('cutting off the requests that outlasted --drain-timeout');
      for (const listener of listeners) listener.abort();
    }, flags.drainTimeout ?? DEFAULT_DRAIN_MS);
    await Promise.all(listeners.map((listener) => listener.drain()));
    clearTimeout(impatience);
  }
}
