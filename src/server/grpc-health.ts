// gRPC's standard health service.

import type { handleServerStreamingCall, handleUnaryCall } from '@grpc/grpc-js';
import { type ServerWritableStream, status, type UntypedServiceImplementation } from '@grpc/grpc-js';

type ServingStatus = 'SERVING' | 'NOT_SERVING' | 'SERVICE_UNKNOWN';
type HealthRequest = { service: string };
type HealthReply = { status: ServingStatus };

const WATCH_INTERVAL_MS = 1000;

export class HealthService {
  readonly #watchers = new Set<ServerWritableStream<HealthRequest, HealthReply>>();

  /** The empty name stands for the whole server. */
  constructor(
    private readonly serviceNames: string[],
    private readonly isReady: () => Promise<boolean>,
  ) {}

  get implementation(): UntypedServiceImplementation {
    return { Check: this.#check, Watch: this.#watch };
  }

  /** A watch never ends by itself, and would hold a draining server open. */
  endWatches(): void {
    for (const watcher of this.#watchers) {
      watcher.write({ status: 'NOT_SERVING' });
      watcher.end();
    }
    this.#watchers.clear();
  }

  async #statusOf({ service }: HealthRequest): Promise<ServingStatus> {
    if (service !== '' && !this.serviceNames.includes(service)) return 'SERVICE_UNKNOWN';
    return (await this.isReady()) ? 'SERVING' : 'NOT_SERVING';
  }

  readonly #check: handleUnaryCall<HealthRequest, HealthReply> = async ({ request }, respond) => {
    const current = await this.#statusOf(request);
    if (current === 'SERVICE_UNKNOWN') respond({ code: status.NOT_FOUND, details: 'unknown service' });
    else respond(null, { status: current });
  };

  readonly #watch: handleServerStreamingCall<HealthRequest, HealthReply> = (watcher) => {
    this.#watchers.add(watcher);
    watcher.on('cancelled', () => this.#watchers.delete(watcher));
    const look = async (previous?: ServingStatus) => {
      const current = await this.#statusOf(watcher.request);
      if (!this.#watchers.has(watcher)) return;
      if (current !== previous) watcher.write({ status: current });
      setTimeout(look, WATCH_INTERVAL_MS, current).unref();
    };
    void look();
  };
}
