// `acor serve`.
import { requireOrigins, requireToken } from '../../server/options.js';
import { type Address, formatAddress } from '../connection/target.js';
import { UsageError } from '../failures.js';
import { interruptible } from '../interrupt.js';
import {
  DEFAULT_DRAIN_MS,
  importGrpcListen,
  isLoopback,
  type Listen,
  listenHttp,
  resolveListenAddress,
  serveUntil,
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
    withServed(flags, { readOnly, signal, monitor }, (served) => {
      const options = { ...settings, ...served, allowEmpty: flags.allowEmpty };
      const protocols = bindings.map(({ protocol, address, listen }) => [
        protocol,
        () => listen(address, options),
      ]);
      return serveUntil(signal, Object.fromEntries(protocols), flags.drainTimeout ?? DEFAULT_DRAIN_MS);
    }),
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
