// The gRPC service, from the .proto files that the package ships.
import { constants, type ServerHttp2Stream } from 'node:http2';
import { fileURLToPath } from 'node:url';
import {
  type handleUnaryCall,
  Metadata,
  Server,
  ServerInterceptingCall,
  type ServerInterceptor,
  status,
} from '@grpc/grpc-js';
import { loadSync, type MethodDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import { TurnQueue } from '../support/turn-queue.js';
import { Endpoint } from './endpoint.js';
import { HealthService } from './grpc-health.js';
import { MIB, type ServerOptions } from './options.js';
import { type FailureDetails, RequestError } from './request-error.js';
import type { Operation, Reply } from './services/service.js';
import { type Exchange, SlowClients } from './slow-clients.js';
import { fromGrpcRequest, toGrpcReply } from './wire/grpc-messages.js';
import { decodeName, NAME_HEADER } from './wire/names.js';
import { countProtobufValues } from './wire/protobuf-values.js';
import type { Allowance } from './wire/value-budget.js';

const SERVICE = 'acor.server.v1.Acor';
const OWN_SERVICE = 'acor.server.v1.Dictionaries';
const DEFAULT_MAX_BODY_BYTES = 4 * MIB;
/** Further calls on the same connection wait in the client. */
const MAX_CALLS_PER_CONNECTION = 128;
const MAX_TRAILER_LENGTH = 256;

/**
 * A server with the services of acor.proto and standard health checks, not yet bound. It answers the V3
 * methods for a `dictionary`, a `pool` or a `matcher`, and the V2 methods for a `collection`.
 */
export function createGrpcServer(options: ServerOptions): Server {
  return new AcorServer(new Endpoint(options, DEFAULT_MAX_BODY_BYTES));
}

class AcorServer extends Server {
  readonly #health: HealthService;

  constructor(endpoint: Endpoint) {
    const { clientTimeoutMs } = endpoint.clientLimits;
    super({
      'grpc.max_receive_message_length': endpoint.maxBodyBytes,
      'grpc.max_concurrent_streams': MAX_CALLS_PER_CONNECTION,
      // A client that has stopped reading its socket cannot even be told that a call was cut off.
      'grpc.keepalive_time_ms': clientTimeoutMs,
      'grpc.keepalive_timeout_ms': clientTimeoutMs,
      interceptors: [watchCalls(new SlowClients(endpoint.clientLimits))],
    });
    this.#health = new HealthService([SERVICE, OWN_SERVICE], () => endpoint.isReady());
    for (const service of [SERVICE, OWN_SERVICE]) this.#serve(endpoint, loadService('acor.proto', service));
    this.addService(loadService('health.proto', 'grpc.health.v1.Health'), this.#health.implementation);
  }

  override tryShutdown(callback: (error?: Error) => void): void {
    this.#health.endWatches();
    super.tryShutdown(callback);
  }

  /** grpc-js answers UNIMPLEMENTED to the methods that are left out. */
  #serve(endpoint: Endpoint, service: ServiceDefinition): void {
    for (const operation of endpoint.operations) {
      const method = service[operation.rpc];
      if (!method) continue;
      // A request stays bytes until its caller is known and its values are counted.
      const definition = { ...method, requestDeserialize: (bytes: Buffer) => bytes };
      const { rpc } = operation;
      this.addService({ [rpc]: definition }, { [rpc]: unary(endpoint, operation, decoderOf(method)) });
    }
  }
}

/** What we need of a call that grpc-js does not make public. */
interface CallInternals {
  stream: ServerHttp2Stream;
  decompressMessage(message: Buffer, encoding: string): Buffer | Promise<Buffer>;
}

/** grpc-js inflates every compressed request at once, and a few kilobytes each can become megabytes each. */
function inflateInTurn(call: CallInternals, turns: TurnQueue): void {
  const { stream, decompressMessage } = call;
  call.decompressMessage = (message, encoding) => {
    const inflate = () => decompressMessage.call(call, message, encoding);
    if (encoding === 'identity') return inflate();
    return turns.take(new AbortController().signal, async () => {
      if (stream.closed) throw { code: status.CANCELLED, details: 'the call has ended' };
      return inflate();
    });
  };
}

function watchCalls(slowClients: SlowClients): ServerInterceptor {
  const inflations = new TurnQueue();
  return (_, call) => {
    inflateInTurn(call as unknown as CallInternals, inflations);
    // grpc-js has no public way to end a call whose reply is unread: a status would queue behind that reply.
    const { stream } = call as unknown as CallInternals;
    let received = 0;
    const exchange: Exchange = {
      phase: () => (stream.writableLength > 0 ? 'sending' : stream.readableEnded ? 'working' : 'receiving'),
      heldBytes: () => received + stream.writableLength,
      cut: () => stream.close(constants.NGHTTP2_ENHANCE_YOUR_CALM),
    };
    slowClients.watch(exchange);
    stream.on('data', (chunk) => (received += chunk.length));
    stream.on('close', () => slowClients.forget(exchange));
    return new ServerInterceptingCall(call, {
      start: (next) =>
        next({
          onReceiveMessage: (message, pass) => {
            // A compressed request is held at its full size.
            received = Math.max(received, message.length ?? 0);
            pass(message);
          },
        }),
      sendMessage: (message, next) => {
        next(message);
        slowClients.noteReply(exchange);
      },
    });
  };
}

function loadService(file: string, name: string): ServiceDefinition {
  const path = fileURLToPath(new URL(`../../proto/${file}`, import.meta.url));
  return loadSync(path, { keepCase: true, longs: Number, defaults: true })[name] as ServiceDefinition;
}

type Decoder = (bytes: Buffer, allowance: Allowance) => Reply;

function decoderOf({ requestType, requestDeserialize }: MethodDefinition<object, object>): Decoder {
  const { field: fields } = requestType.type as { field: { number: number; type: string }[] };
  const messageFields = fields.filter(({ type }) => type === 'TYPE_MESSAGE').map(({ number }) => number);
  return (bytes, allowance) => {
    allowance.take(countProtobufValues(bytes, messageFields));
    try {
      return requestDeserialize(bytes) as Reply;
    } catch {
      throw new RequestError('INVALID_ARGUMENT', "the request is not a message of this method's type");
    }
  };
}

function unary(endpoint: Endpoint, operation: Operation, decode: Decoder): handleUnaryCall<Buffer, Reply> {
  const { rpc } = operation;
  return async (call, respond) => {
    const end = endpoint.begin('grpc');
    const header = (name: string) => call.metadata.get(name)[0]?.toString();
    let name: string | undefined;
    try {
      name = operation.isUnnamed ? undefined : decodeName(header(NAME_HEADER));
      const reply = await endpoint.run(operation, {
        caller: endpoint.authorize(operation, header, name),
        name,
        readMessage: (allowance) => fromGrpcRequest(rpc, decode(call.request, allowance), allowance),
        onHangUp: (cancel) => call.on('cancelled', cancel),
      });
      respond(null, toGrpcReply(reply));
      end({ operation: rpc, dictionary: name, status: 'OK', reply });
    } catch (error) {
      const { failure, message, details } = RequestError.from(error);
      respond({ code: status[failure], details: message, metadata: trailersOf(details) });
      end({ operation: rpc, dictionary: name, status: failure });
    }
  };
}

/** Metadata carries only ASCII, and little of it, so values are percent-encoded and the keyword is left out. */
function trailersOf({ code, index, position, path }: FailureDetails): Metadata {
  const trailers = new Metadata();
  for (const [name, value] of Object.entries({ code, index, position, path })) {
    if (value === undefined) continue;
    // Through bytes, since encodeURIComponent throws on half a surrogate pair.
    const text = Buffer.from(String(value).slice(0, MAX_TRAILER_LENGTH)).toString();
    trailers.set(`acor-error-${name}`, encodeURIComponent(text));
  }
  return trailers;
}
