// A real redis-server on a free loopback port. ACOR_REDIS_SERVER names another binary, such as valkey-server.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';

export const HOST = '127.0.0.1';
const BINARY = process.env.ACOR_REDIS_SERVER || 'redis-server';
const READY = /Ready to accept connections|Sentinel ID is/i;

// A test runner may kill its worker without running any handler. The shell then sees its standard input
// close and ends the server, so that none outlives the tests.
const SUPERVISOR =
  'exec 3<&0; "$@" & server=$!; (read _ <&3; kill -9 $server) >/dev/null 2>&1 & wait $server; kill $!';

export async function freePort() {
  const probe = createServer().listen(0, HOST);
  await once(probe, 'listening');
  const { port } = probe.address();
  await new Promise((resolve) => probe.close(resolve));
  return port;
}

/**
 * Options: `config` (lines of redis.conf), `password`, `tls` (`true`, or `'by-name'` for a certificate that
 * names only `localhost`), `cluster`, `sentinel`, and `persist` to keep
 * the data across `restart()`.
 */
export async function startRedis(options = {}) {
  const server = new RedisServer(options);
  // Another process may take the port between choosing it and binding it.
  for (let attempt = 1; ; attempt++) {
    try {
      await server.configure();
      await server.start();
      return server;
    } catch (error) {
      if (attempt < 5 && /already in use/i.test(error.message)) continue;
      await server.stop();
      throw error;
    }
  }
}

class RedisServer {
  host = HOST;
  port;
  directory = mkdtempSync(join(tmpdir(), 'acor-redis-'));
  #options;
  #process;
  #clients = [];
  #admin;

  constructor(options) {
    this.#options = options;
    if (options.tls) this.caFile = writeCertificate(this.directory, options.tls);
  }

  get address() {
    return `${HOST}:${this.port}`;
  }

  get url() {
    const { tls, password } = this.#options;
    return `${tls ? 'rediss' : 'redis'}://${password ? `:${encodeURIComponent(password)}@` : ''}${this.address}`;
  }

  /** What an ioredis client needs to connect. */
  get clientOptions() {
    const tls = this.caFile && { ca: readFileSync(this.caFile, 'utf8'), servername: 'localhost' };
    return { host: HOST, port: this.port, password: this.#options.password, tls };
  }

  /** A shared client, for setting up and for looking at what a test did. */
  get admin() {
    this.#admin ??= this.connect();
    return this.#admin;
  }

  /** A new client, which `stop()` disconnects. `Client` may be ioredis 5's class. */
  connect(options = {}, Client = Redis) {
    const client = new Client({ ...this.clientOptions, retryStrategy: () => 20, ...options });
    client.on('error', () => {});
    this.#clients.push(client);
    return client;
  }

  /** Adds an ACL user, with rules such as `['~*', '+get']`, and returns its `{ username, password }`. */
  async addUser(username, rules) {
    const password = `secret-of-${username}`;
    await this.admin.call('ACL', 'SETUSER', username, 'reset', 'on', `>${password}`, ...rules);
    return { username, password };
  }

  async configure() {
    const { config = [], password, tls, cluster, sentinel, persist } = this.#options;
    this.port = await freePort();
    this.busPort = cluster ? await freePort() : undefined;
    const lines = [
      `bind ${HOST}`,
      `dir "${this.directory}"`,
      `port ${tls ? 0 : this.port}`,
      !sentinel && ['save ""', 'repl-diskless-sync-delay 0'],
      password && `requirepass "${password}"`,
      password && !sentinel && `masterauth "${password}"`,
      persist && ['appendonly yes', 'appendfsync always'],
      cluster && ['cluster-enabled yes', `cluster-port ${this.busPort}`],
      tls && [`tls-port ${this.port}`, 'tls-auth-clients no', 'tls-replication yes', 'tls-cluster yes'],
      tls && `tls-ca-cert-file "${this.caFile}"`,
      tls && [`tls-cert-file "${this.caFile}"`, `tls-key-file "${join(this.directory, 'key.pem')}"`],
      config,
    ];
    writeFileSync(join(this.directory, 'redis.conf'), `${lines.flat().filter(Boolean).join('\n')}\n`);
  }

  /** Starts it again, on the same port, after `kill()`. */
  start() {
    const args = [join(this.directory, 'redis.conf'), ...(this.#options.sentinel ? ['--sentinel'] : [])];
    const child = spawn('sh', ['-c', SUPERVISOR, 'sh', BINARY, ...args]);
    this.#process = child;
    child.stdin.on('error', () => {});
    return new Promise((resolve, reject) => {
      let log = '';
      const read = (text) => {
        log = (log + text).slice(-4000);
        if (READY.test(log)) resolve();
      };
      child.stdout.on('data', read);
      child.stderr.on('data', read);
      child.on('error', reject);
      child.on('close', () => {
        this.#process = undefined;
        reject(new Error(`${BINARY} did not start:\n${log}`));
      });
    });
  }

  /** Ends the process as a crash would. Clients stay, and try to reconnect. */
  async kill() {
    if (!this.#process) return;
    const closed = once(this.#process, 'close');
    this.#process.stdin.end();
    await closed;
  }

  async restart() {
    await this.kill();
    await this.start();
  }

  async stop() {
    for (const client of this.#clients) client.disconnect();
    await this.kill();
    rmSync(this.directory, { recursive: true, force: true });
  }
}

const certificatesAndKeys = new Map();

/** One self-signed certificate for all servers of a test file, so that those of a topology trust each other. */
function writeCertificate(directory, kind) {
  const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=localhost
    -addext subjectAltName=${kind === 'by-name' ? '' : `IP:${HOST},`}DNS:localhost -keyout key.pem -out certificate.pem`;
  const files = ['certificate.pem', 'key.pem'].map((name) => join(directory, name));
  if (!certificatesAndKeys.has(kind)) {
    execFileSync('openssl', request.split(/\s+/), { cwd: directory, stdio: 'pipe' });
    certificatesAndKeys.set(
      kind,
      files.map((file) => readFileSync(file)),
    );
  }
  for (const [index, file] of files.entries()) writeFileSync(file, certificatesAndKeys.get(kind)[index]);
  return files[0];
}
