// `acor serve`.
import { defaultMaxValues } from '../../server/options.js';
import { interruptible } from '../interrupt.js';
import { type AccessFlags, accessOf } from '../serve/access.js';
import { maxValuesForHeap } from '../serve/heap.js';
import {
  DEFAULT_DRAIN_MS,
  importGrpcListen,
  type Listen,
  type ListenAddress,
  listenHttp,
  resolveListenAddress,
  serveUntil,
} from '../serve/listen.js';
import { type ServedFlags, withServed } from '../serve/served.js';
import { sourceKind } from '../source/kind.js';

export interface ServeFlags extends ServedFlags, AccessFlags {
  http?: string;
  grpc?: string;
  maxBodyBytes?: number;
  maxValues?: number;
  maxMatches?: number;
  maxCandidates?: number;
  maxReplyBytes?: number;
  maxBufferedBytes?: number;
  requestTimeout?: number;
  clientTimeout?: number;
  keepAliveTimeout?: number;
  logRequests?: boolean;
  drainTimeout?: number;
}

interface Binding {
  protocol: 'http' | 'grpc';
  address: ListenAddress;
  listen: Listen;
}

const DEFAULT_HTTP_PORT = '8080';

export async function serve(flags: ServeFlags): Promise<void> {
  const kind = sourceKind(flags);
  const readOnly = flags.readOnly === true || (kind !== 'dictionary' && kind !== 'collection');
  const bindings = await bindingsOf(flags);
  const addresses = bindings.map(({ address }) => address);
  const { guards, hosts } = await accessOf({ ...flags, readOnly }, addresses);
  const { Monitor } = await import('../serve/monitoring.js');
  const monitor = new Monitor(flags.logRequests === true);
  const settings = { ...guards, ...limitsOf(flags), onRequest: monitor.onRequest, metrics: monitor.registry };
  return interruptible((signal) =>
    withServed(flags, { readOnly, signal, monitor }, (served) => {
      const options = { ...settings, ...served, allowEmpty: flags.allowEmpty };
      const protocols = bindings.map(({ protocol, address, listen }) => [
        protocol,
        () => listen(address, options, { hosts, keepAliveMs: flags.keepAliveTimeout }),
      ]);
      return serveUntil(signal, Object.fromEntries(protocols), flags.drainTimeout ?? DEFAULT_DRAIN_MS);
    }),
  );
}

function limitsOf(flags: ServeFlags) {
  const { maxBodyBytes, maxMatches, maxCandidates, maxReplyBytes, maxBufferedBytes } = flags;
  const timeouts = { timeoutMs: flags.requestTimeout, clientTimeoutMs: flags.clientTimeout };
  const maxValues = flags.maxValues ?? Math.min(defaultMaxValues(maxBodyBytes ?? 0), maxValuesForHeap());
  return { maxBodyBytes, maxValues, maxMatches, maxCandidates, maxReplyBytes, maxBufferedBytes, ...timeouts };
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
