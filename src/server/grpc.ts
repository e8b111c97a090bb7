// The gRPC service, from the .proto files that the package ships.
import { fileURLToPath } from 'node:url';
import { type handleUnaryCall, Server, type ServiceDefinition, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { Endpoint } from './endpoint.js';
import { HealthService } from './grpc-health.js';
import type { ServerOptions } from './options.js';
import { RequestError } from './request-error.js';
import type { Operation, Reply } from './services/service.js';

const SERVICE = 'acor.server.v1.Acor';
const DEFAULT_MAX_BODY_BYTES = 4 * 1024 * 1024;

/**
 * A server with Go ACOR's gRPC service and standard health checks, not yet bound. It answers the V3
 * methods for a `dictionary` or a `matcher`, and the V2 methods for a `collection`.
 */
export function createGrpcServer(options: ServerOptions): Server {
  return new AcorServer(new Endpoint(options, DEFAULT_MAX_BODY_BYTES));
}

class AcorServer extends Server {
  readonly #health: HealthService;

  constructor(endpoint: Endpoint) {
    super({ 'grpc.max_receive_message_length': endpoint.maxBodyBytes });
    this.#health = new HealthService(SERVICE, () => endpoint.isReady());
    const methods = endpoint.service.operations.map((operation) => [
      operation.rpc,
      unary(endpoint, operation),
    ]);
    // grpc-js answers UNIMPLEMENTED to the methods that are left out.
    this.addService(loadService('acor.proto', SERVICE), Object.fromEntries(methods));
    this.addService(loadService('health.proto', 'grpc.health.v1.Health'), this.#health.implementation);
  }

  override tryShutdown(callback: (error?: Error) => void): void {
    this.#health.endWatches();
    super.tryShutdown(callback);
  }
}

function loadService(file: string, name: string): ServiceDefinition {
  const path = fileURLToPath(new URL(`../../proto/${file}`, import.meta.url));
  return loadSync(path, { keepCase: true, longs: Number, defaults: true })[name] as ServiceDefinition;
}

function unary(endpoint: Endpoint, operation: Operation): handleUnaryCall<unknown, Reply> {
  return async (call, respond) => {
    const hangUp = () => {
      const controller = new AbortController();
      call.on('cancelled', () => controller.abort());
      return controller.signal;
    };
    try {
      endpoint.authorize(operation, call.metadata.get('authorization')[0]?.toString());
      respond(null, toWireReply(await endpoint.run(operation, call.request, hangUp)));
    } catch (error) {
      const { failure, message } = RequestError.from(error);
      respond({ code: status[failure], details: message });
    }
  };
}

function toWireReply(reply: Reply): Reply {
  if (!(reply.matches instanceof Map)) return reply;
  const entries = [...reply.matches].map(([keyword, positions]) => [keyword, { positions }]);
  return { matches: Object.fromEntries(entries) };
}
