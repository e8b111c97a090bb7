// Binding the servers to their addresses, and draining them.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import { readClientLimits } from '../../server/options.js';
import { type Exchange, SlowClients } from '../../server/slow-clients.js';
import { createHandler, type HandlerOptions } from '../../server.js';
import { type Address, formatAddress, parseAddress } from '../connection/target.js';
import { importWithPeers, UsageError } from '../failures.js';
import { untilAborted } from '../interrupt.js';
import { printJson, report } from '../output.js';
import { refusalOf } from './request-target.js';

export interface Listener {
  address: string;
  /** Takes no new request, and resolves when those under way are answered. */
  drain(): Promise<void>;
  /** Cuts every connection. */
  abort(): void;
}

type Handler = (request: Request) => Response | Promise<Response>;

export interface HttpSettings {
  /** The names that a request may call the server by, beside those of loopback. Default any. */
  hosts?: readonly string[];
  keepAliveMs?: number;
  /** May answer some requests itself. */
  inFront?: (routes: Handler) => Handler;
}

export type Listen = (address: Address, options: HandlerOptions, http?: HttpSettings) => Promise<Listener>;

export interface ListenAddress extends Address {
  /** The host as the flag gave it. */
  name: string;
}

/** Below the 30 seconds that Kubernetes waits before it kills. */
export const DEFAULT_DRAIN_MS = 25_000;
/** Google's load balancer reuses an idle connection for 600 s. Closing it sooner would race with its next request. */
const KEEP_ALIVE_MS = 620_000;
const HEADERS_CHECK_MS = 1000;
const REQUEST_TIMEOUT = 'HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n';

/** Resolves a host name once, so that the loopback check and the listener use the same IP address. */
export async function resolveListenAddress(text: string, flag: string): Promise<ListenAddress> {
  if (!/(^|:)\d+$/.test(text)) throw new UsageError(`${flag} takes a port, or host:port`);
  const { host, port } = parseAddress(text.includes(':') ? text : `:${text}`, flag, 0, '127.0.0.1');
  return { host: (await lookup(host)).address, port, name: host };
}

/** Prints the addresses, with what `describe` adds, and drains when `stop` fires. */
export async function serveUntil(
  stop: AbortSignal,
  protocols: Record<string, () => Promise<Listener>>,
  drainMs: number,
  describe?: (addresses: Record<string, string>) => object,
): Promise<void> {
  const listeners: Listener[] = [];
  const addresses: Record<string, string> = {};
  try {
    for (const [protocol, listen] of Object.entries(protocols)) {
      const listener = await listen();
      listeners.push(listener);
      addresses[protocol] = listener.address;
    }
    await printJson({ ...addresses, ...describe?.(addresses) });
    await untilAborted(stop);
  } finally {
    const cutOff = setTimeout(() => {
      report('cutting off the requests that outlasted --drain-timeout');
      for (const listener of listeners) listener.abort();
    }, drainMs);
    await Promise.all(listeners.map((listener) => listener.drain()));
    clearTimeout(cutOff);
  }
}

export async function listenHttp(
  { host, port }: Address,
  options: HandlerOptions,
  { hosts, keepAliveMs = KEEP_ALIVE_MS, inFront = (routes) => routes }: HttpSettings = {},
): Promise<Listener> {
  const answer = inFront(createHandler(options));
  const handle = getRequestListener(
    (request, { incoming }) => refusalOf(incoming as IncomingMessage, hosts) ?? answer(request),
    { hostname: 'localhost' },
  );
  const underWay = new Set<ServerResponse>();
  const limits = readClientLimits(options);
  const slowClients = new SlowClients(limits);
  // Node times the headers. `slowClients` times the body and the reply.
  const timeouts = {
    keepAliveTimeout: keepAliveMs,
    headersTimeout: limits.clientTimeoutMs,
    connectionsCheckingInterval: HEADERS_CHECK_MS,
    requestTimeout: 0,
  };
  const server = createServer(timeouts, async (request, response) => {
    const exchange = exchangeOf(request, response);
    slowClients.watch(exchange);
    underWay.add(response);
    if (!server.listening) response.shouldKeepAlive = false;
    response.on('close', () => {
      slowClients.forget(exchange);
      // `close` ends only the connections that are idle at that moment.
      if (!server.listening) server.closeIdleConnections();
    });
    await handle(request, response);
    underWay.delete(response);
    slowClients.noteReply(exchange);
  });
  await once(server.listen(port, host), 'listening');
  return {
    address: `http://${formatAddress({ host, port: (server.address() as AddressInfo).port })}`,
    drain: () => {
      for (const response of underWay) response.shouldKeepAlive = false;
      return new Promise((resolve) => server.close(() => resolve()));
    },
    abort: () => server.closeAllConnections(),
  };
}

function exchangeOf(request: IncomingMessage, response: ServerResponse): Exchange {
  const { socket } = request;
  const readBefore = socket.bytesRead;
  return {
    phase: () => (response.headersSent ? 'sending' : request.complete ? 'working' : 'receiving'),
    heldBytes: () => socket.bytesRead - readBefore + response.writableLength,
    cut: () => {
      if (!request.complete && !response.headersSent) socket.write(REQUEST_TIMEOUT);
      socket.destroy();
    },
  };
}

/** Imports gRPC first, so that a missing package is reported before a dictionary is loaded. */
export async function importGrpcListen(): Promise<Listen> {
  const [{ createGrpcServer }, { ServerCredentials }] = await importWithPeers(
    () => Promise.all([import('../../grpc.js'), import('@grpc/grpc-js')]),
    '--grpc',
    ['@grpc/grpc-js', '@grpc/proto-loader'],
  );
  return async (address, options) => {
    const server = createGrpcServer(options);
    const bind = promisify(server.bindAsync.bind(server));
    const port = await bind(formatAddress(address), ServerCredentials.createInsecure());
    return {
      address: formatAddress({ host: address.host, port }),
      drain: () => new Promise((resolve) => server.tryShutdown(() => resolve())),
      abort: () => server.forceShutdown(),
    };
  };
}
