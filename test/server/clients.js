// Real servers on loopback, and one way to call an operation over either protocol.
import { fileURLToPath } from 'node:url';
import { credentials, loadPackageDefinition, Metadata, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { onTestFinished } from 'vitest';
import { importGrpcListen, listenHttp } from '../../dist/cli/serve/listen.js';

const protos = ['acor', 'health'].map((name) =>
  fileURLToPath(new URL(`../../proto/${name}.proto`, import.meta.url)),
);
const { acor, grpc } = loadPackageDefinition(
  loadSync(protos, { keepCase: true, longs: Number, enums: String, defaults: true }),
);

export const GRPC_METHODS = Object.keys(acor.server.v1.Acor.service);

/** A request, or its bytes, as it is framed in a gRPC call's body. */
export function grpcFrame(rpc, request) {
  const message = Buffer.isBuffer(request)
    ? request
    : acor.server.v1.Acor.service[rpc].requestSerialize(request);
  const frame = Buffer.concat([Buffer.alloc(5), message]);
  frame.writeUInt32BE(message.length, 1);
  return frame;
}

export const ROUTES = {
  Info: 'GET /v1/info',
  Add: 'POST /v1/add',
  Remove: 'POST /v1/remove',
  Find: 'POST /v1/find',
  FindIndex: 'POST /v1/find-index',
  Suggest: 'POST /v1/suggest',
  SuggestIndex: 'POST /v1/suggest-index',
  Flush: 'POST /v1/flush',
  Status: 'GET /v1/status',
  VersionedFind: 'POST /v1/versioned/find',
  VersionedScan: 'POST /v1/versioned/scan',
  VersionedMask: 'POST /v1/versioned/mask',
  VersionedReplaceText: 'POST /v1/versioned/replace-text',
  VersionedAdd: 'POST /v1/versioned/add',
  VersionedRemove: 'POST /v1/versioned/remove',
  VersionedReplace: 'POST /v1/versioned/replace',
  VersionedAddMany: 'POST /v1/versioned/add-many',
  VersionedRemoveMany: 'POST /v1/versioned/remove-many',
  VersionedWait: 'POST /v1/versioned/wait',
  ResolveOperation: 'POST /v1/versioned/resolve-operation',
  VersionedUpdate: 'POST /v1/versioned/update',
  VersionedRollback: 'POST /v1/versioned/rollback',
  VersionedEntries: 'POST /v1/versioned/entries',
  VersionedHistory: 'POST /v1/versioned/history',
  VersionedCompare: 'POST /v1/versioned/compare',
  VersionedSnapshot: 'POST /v1/versioned/snapshot',
  VersionedUndo: 'POST /v1/versioned/undo',
  VersionedPreviewUndo: 'POST /v1/versioned/preview-undo',
  VersionedPreviewRollback: 'POST /v1/versioned/preview-rollback',
  VersionedHits: 'POST /v1/versioned/hits',
  VersionedPolicy: 'POST /v1/versioned/policy',
  VersionedCheck: 'POST /v1/versioned/check',
  VersionedCheckMany: 'POST /v1/versioned/check-many',
  WhoAmI: 'GET /v1/me',
  ListDictionaries: 'POST /v1/dictionaries',
  CreateDictionary: 'POST /v1/dictionaries/create',
};

/** `details` is not enumerable, so that a failure compares equal by its status and message. */
function failureOf(status, { error, ...details }) {
  return Object.defineProperty({ status, body: { error } }, 'details', { value: details });
}

/**
 * `call(method, request, { token, name })` gives `{ status, body }`; a failure's body is `{ error }`. Over gRPC,
 * `isOwn` takes a method from the `Dictionaries` service although `Acor` has it too.
 */
export function httpClient(address) {
  const call = async (rpc, request = {}, { token, name, headers, signal } = {}) => {
    const [method, path] = ROUTES[rpc].split(' ');
    const prefix =
      name === undefined || /^\/v1\/(me|dictionaries)/.test(path)
        ? ''
        : `/dictionaries/${encodeURIComponent(name)}`;
    const response = await fetch(address + prefix + path, {
      method,
      body: method === 'POST' ? JSON.stringify(request) : undefined,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
      signal,
    });
    if (rpc === 'VersionedSnapshot' && response.ok) {
      return { status: response.status, body: { file: new Uint8Array(await response.arrayBuffer()) } };
    }
    const isJson = response.headers.get('content-type') === 'application/json';
    const body = await (isJson ? response.json() : response.text());
    return body.error ? failureOf(response.status, body) : { status: response.status, body };
  };
  return { address, call };
}

function trailersOf({ metadata }) {
  const trailers = Object.entries(metadata.getMap()).filter(([name]) => name.startsWith('acor-error-'));
  return Object.fromEntries(
    trailers.map(([name, value]) => [
      name.slice(11),
      /^\d+$/.test(value) ? Number(value) : decodeURIComponent(value),
    ]),
  );
}

export function grpcClient(address) {
  const [client, own, health] = [acor.server.v1.Acor, acor.server.v1.Dictionaries, grpc.health.v1.Health].map(
    (Client) => new Client(address, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 }),
  );
  onTestFinished(() => {
    client.close();
    own.close();
    health.close();
  });
  const call = (rpc, request = {}, { token, name, headers, isOwn = !client[rpc], signal } = {}) =>
    new Promise((resolve) => {
      const metadata = new Metadata();
      for (const [key, value] of Object.entries(headers ?? {})) metadata.set(key, value);
      if (token) metadata.set('authorization', `Bearer ${token}`);
      if (name !== undefined) metadata.set('acor-dictionary', encodeURIComponent(name));
      const pending = (rpc === 'Check' ? health : isOwn ? own : client)[rpc](
        request,
        metadata,
        (error, body) =>
          resolve(
            error
              ? failureOf(status[error.code], { error: error.details, ...trailersOf(error) })
              : { status: 'OK', body },
          ),
      );
      signal?.addEventListener('abort', () => pending.cancel());
    });
  return { address, call, client, health };
}

/** The server takes writes from everyone, as `acor serve` on loopback does, unless `access` says otherwise. */
async function start(listen, connect, options, access = { token: false }) {
  const listener = await listen({ host: '127.0.0.1', port: 0 }, { ...access, ...options });
  onTestFinished(() => {
    listener.abort();
    return listener.drain();
  });
  return { ...connect(listener.address), listener };
}

export const serveHttp = (...args) => start(listenHttp, httpClient, ...args);
export const serveGrpc = async (...args) => start(await importGrpcListen(), grpcClient, ...args);

/** `either(overHttp, overGrpc)` picks the expectation for the protocol. */
export const PROTOCOLS = [
  { protocol: 'HTTP', serve: serveHttp, either: (overHttp) => overHttp },
  { protocol: 'gRPC', serve: serveGrpc, either: (_, overGrpc) => overGrpc },
];
