import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { HOST } from './redis-server.js';

/**
 * A TCP proxy in front of a test's Redis. `cutNext('request', marker)` breaks the connection before Redis
 * sees the next bytes that hold `marker`; `cutNext('reply', marker)` lets Redis run them and loses its answer.
 * `silence()` leaves the present connections open and passes nothing more on them, as a dead route does.
 */
export async function startRedisProxy(redis) {
  const sockets = new Set();
  let cut;
  const server = createServer((client) => {
    const upstream = connect(redis.port, HOST);
    let losesReply = false;
    const breakBoth = () => [client, upstream].map((socket) => socket.destroy());
    for (const socket of [client, upstream]) {
      sockets.add(socket.setNoDelay());
      socket.on('error', breakBoth).on('close', () => sockets.delete(socket) && breakBoth());
    }
    client.on('data', (bytes) => {
      const side = cut && bytes.includes(cut.marker) ? cut.side : undefined;
      if (side) cut = undefined;
      if (side === 'request') return breakBoth();
      losesReply ||= side === 'reply';
      upstream.write(bytes);
    });
    upstream.on('data', (bytes) => (losesReply ? breakBoth() : client.write(bytes)));
  });
  await once(server.listen(0, HOST), 'listening');
  return {
    port: server.address().port,
    /** Whether the cut last asked for has yet to happen. */
    get isArmed() {
      return cut !== undefined;
    },
    silence() {
      for (const socket of sockets) socket.removeAllListeners('data');
    },
    cutNext(side, marker = '') {
      cut = { side, marker };
    },
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
