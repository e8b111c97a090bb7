// The gRPC service, from the .proto files that the package ships.
import { constants, type ServerHttp2Stream } from 'node:http2';
import { fileURLToPath } from 'node:url';
import {
  type handleUnaryCall,
  type Metadata,
  Server,
  ServerInterceptingCall,
  type ServerInterceptor,
  type ServiceDefinition,
  status,
} from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { Endpoint } from './endpoint.js';
import { HealthService } from './grpc-health.js';
import { fromGrpcRequest, toGrpcReply } from './grpc-messages.js';
import { MIB, type ServerOptions } from './options.js';
import { RequestError } from './request-error.js';
import type { Operation, Reply } from './services/service.js';
import { type Exchange, SlowClients } from './slow-clients.js';

const SERVICE = 'acor.server.v1.Acor';
const OWN_SERVICE = 'acor.server.v1.Dictionaries';
const DEFAULT_MAX_BODY_BYTES = 4 * MIB;
/** Further calls on the same connection wait in the client. */
const MAX_CALLS_PER_CONNECTION = 128;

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
    const methods = endpoint.service.operations.map((operation) => [
      operation.rpc,
      unary(endpoint, operation),
    ]);
    // grpc-js answers UNIMPLEMENTED to the methods that are left out.
    for (const service of [SERVICE, OWN_SERVICE]) {
      this.addService(loadService('acor.proto', service), Object.fromEntries(methods));
    }
    this.addService(loadService('health.proto', 'grpc.health.v1.Health'), this.#health.implementation);
  }

  override tryShutdown(callback: (error?: Error) => void): void {
    this.#health.endWatches();
    super.tryShutdown(callback);
  }
}

function watchCalls(slowClients: SlowClients): ServerInterceptor {
  return (_, call) => {
    // grpc-js has no public way to end a call whose reply is unread: a status would queue behind that reply.
    const { stream } = call as unknown as { stream: ServerHttp2Stream };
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

function unary(endpoint: Endpoint, operation: Operation): handleUnaryCall<Reply, Reply> {
  const { rpc } = operation;
  return async (call, respond) => {
    const end = endpoint.begin('grpc');
    let name: string | undefined;
    try {
      endpoint.authorize(operation, call.metadata.get('authorization')[0]?.toString());
      name = dictionaryNameOf(call.metadata);
      const reply = await endpoint.run(operation, {
        message: fromGrpcRequest(rpc, call.request),
        name,
        onHangUp: (cancel) => call.on('cancelled', cancel),
      });
      respond(null, toGrpcReply(reply));
      end({ operation: rpc, dictionary: name, status: 'OK', reply });
    } catch (error) {
      const { failure, message } = RequestError.from(error);
      respond({ code: status[failure], details: message });
      end({ operation: rpc, dictionary: name, status: failure });
    }
  };
}

/** Metadata carries only ASCII, so the name is percent-encoded. */
function dictionaryNameOf(metadata: Metadata): string | undefined {
  const [encoded] = metadata.get('acor-dictionary');
  try {
    return encoded === undefined ? undefined : decodeURIComponent(encoded.toString());
  } catch {
    throw new RequestError('INVALID_ARGUMENT', 'acor-dictionary must be percent-encoded UTF-8');
  }
}
