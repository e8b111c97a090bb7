// Binding the servers to their addresses, and draining them.
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import { type AddressInfo, BlockList, isIPv6 } from 'node:net';
import { promisify } from 'node:util';
import { getRequestListener } from '@hono/node-server';
import { createHandler, type HandlerOptions } from '../../server.js';
import { type Address, formatAddress, parseAddress } from '../connection/target.js';
import { importWithPeers, UsageError } from '../failures.js';

export interface Listener {
  address: string;
  /** Takes no new request, and resolves when those under way are answered. */
  drain(): Promise<void>;
  /** Cuts every connection. */
  abort(): void;
}

export type Listen = (address: Address, options: HandlerOptions) => Promise<Listener>;

/** Above the minute for which load balancers keep a connection, so that we never close one as it is reused. */
const KEEP_ALIVE_MS = 65_000;

/** Gives an IP address, so that what is checked for loopback is what is bound. */
export async function resolveListenAddress(text: string, flag: string): Promise<Address> {
  if (!/(^|:)\d+$/.test(text)) throw new UsageError(`${flag} takes a port, or host:port`);
  const { host, port } = parseAddress(text.includes(':') ? text : `:${text}`, flag, 0, '127.0.0.1');
  return { host: (await lookup(host)).address, port };
}

export function isLoopback({ host }: Address): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4');
}

export const listenHttp: Listen = async ({ host, port }, options) => {
  const handle = getRequestListener(createHandler(options), { hostname: 'localhost' });
  const underWay = new Set<ServerResponse>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    underWay.add(response);
    if (!server.listening) response.shouldKeepAlive = false;
    response.on('close', () => {
      underWay.delete(response);
      // `close` ends only the connections that are idle at that moment.
      if (!server.listening) server.closeIdleConnections();
    });
    void handle(request, response);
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
};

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
