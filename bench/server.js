// Requests a second and latency of `acor serve`, at rest and while its dictionary changes.
//
//   node bench/server.js [--keywords 100000] [--seconds 4] [--clients 16]
//
// Each client sends its next request when the last is answered. Needs a build, and redis-server on PATH.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { credentials, loadPackageDefinition } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { startRedis } from '../test/support/redis-server.js';
import { printHead, printRow } from './engine/report.js';

const { values } = parseArgs({
  options: {
    keywords: { type: 'string', default: '100000' },
    seconds: { type: 'string', default: '4' },
    clients: { type: 'string', default: '16' },
  },
});
const [keywordCount, seconds, clientCount] = [values.keywords, values.seconds, values.clients].map(Number);
const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const ACOR = inPackage('dist/cli/main.js');
const WRITE_PAUSE_MS = 100;
const WARM_UP_SECONDS = Math.min(1.5, seconds);

/** In every version, so that each answer can be checked. */
const CONSTANT = 'free money';
const MESSAGE = {
  input: 'Hello! You have been chosen for FREE MONEY, so reply today'.padEnd(100, ' and tell a friend'),
};

/** What Node's HTTP server does with no routing and no search. */
const BARE_SERVER = `
const server = require('node:http').createServer((request, response) => {
  request.resume().on('end', () => response.end('{"matches":["${CONSTANT}"]}'));
}).listen(0, '127.0.0.1', () => console.log(JSON.stringify({ http: 'http://127.0.0.1:' + server.address().port })));`;

const children = [];
const agent = new Agent({ keepAlive: true });
const redis = await startRedis();
const collection = ['--addr', redis.address, '--name', 'bench'];

function startNode(args) {
  const child = spawn(process.execPath, args, { stdio: ['pipe', 'pipe', 'inherit'], env: {} });
  children.push(child);
  return child;
}

async function startServer(args) {
  for await (const line of createInterface(startNode(args).stdout)) return JSON.parse(line);
  throw new Error('The server did not start');
}

async function call(url, body) {
  const sent = request(url, { agent, method: body ? 'POST' : 'GET' }).end(body && JSON.stringify(body));
  const [response] = await once(sent, 'response');
  const reply = await json(response);
  if (response.statusCode !== 200) throw new Error(`${response.statusCode}: ${reply.error}`);
  return reply;
}

const lists = [1, 2].map((list) => {
  const keywordAt = (_, i) => `${(Math.imul(i + 1, 0x9e3779b1) >>> 0).toString(36)}-${list}`;
  return JSON.stringify([CONSTANT, ...Array.from({ length: keywordCount - 1 }, keywordAt)]);
});
let replacements = 0;

async function replaceAll() {
  const writer = startNode([
    ACOR,
    'dictionary',
    'replace',
    '--latest',
    '--allow-shrink',
    '--shards',
    '16',
    ...collection,
  ]);
  writer.stdin.end(lists[replacements++ % lists.length]);
  return (await json(writer.stdout)).Version;
}

async function replaceAndServe(http) {
  await call(`${http}/v1/versioned/wait`, { version: await replaceAll() });
}

async function addOne(http) {
  const { active_version } = await call(`${http}/v1/status`);
  await call(`${http}/v1/versioned/add`, { expected_version: active_version, keyword: crypto.randomUUID() });
}

async function checkOver(http) {
  const { matches } = await call(`${http}/v1/versioned/check`, MESSAGE);
  return { matches: matches.map(({ keyword }) => keyword) };
}

/** The load lasts until the last change is serving, so that every rebuild falls within it. */
async function measure(search, duration, change) {
  const started = performance.now();
  const elapsed = () => (performance.now() - started) / 1000;
  let isOver = false;
  const latencies = [];
  let changes = 0;
  const client = async () => {
    while (!isOver) {
      const sent = performance.now();
      const { matches } = await search();
      latencies.push(performance.now() - sent);
      if (matches.join() !== CONSTANT) throw new Error(`Wrong answer: ${matches}`);
    }
  };
  const writer = async () => {
    for (; elapsed() < duration; await sleep(WRITE_PAUSE_MS)) {
      if (change) await change().then(() => changes++);
    }
    isOver = true;
  };
  await Promise.all([...Array.from({ length: clientCount }, client), writer()]);
  latencies.sort((a, b) => a - b);
  const at = (share) => latencies[Math.floor(share * (latencies.length - 1))].toFixed(1);
  return { changes, rate: Math.round(latencies.length / elapsed()), percentiles: [0.5, 0.99, 1].map(at) };
}

try {
  await replaceAll();
  const bare = await startServer(['--eval', BARE_SERVER]);
  const { http, grpc } = await startServer([ACOR, 'serve', '--http', '0', '--grpc', '0', ...collection]);
  const { Acor } = loadPackageDefinition(loadSync(inPackage('proto/acor.proto'))).acor.server.v1;
  const grpcClient = new Acor(grpc, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  const atRest = { 'at rest': undefined };
  const changing = {
    ...atRest,
    'single adds': () => addOne(http),
    'full replacements': () => replaceAndServe(http),
  };
  const servers = [
    ['bare `node:http`', () => call(bare.http, MESSAGE), atRest],
    ['HTTP', () => call(`${http}/v1/versioned/find`, MESSAGE), changing],
    ['HTTP `check`', () => checkOver(http), atRest],
    ['gRPC', promisify((done) => grpcClient.VersionedFind(MESSAGE, done)), changing],
  ];

  printHead(`${keywordCount} keywords, ${clientCount} clients, 100-character messages`, [
    ...['Server', 'Dictionary', 'Changes'],
    ...['Requests/s', 'Of bare', 'p50, ms', 'p99, ms', 'Longest, ms'],
  ]);
  let bareRate;
  for (const [server, search, conditions] of servers) {
    await measure(search, WARM_UP_SECONDS);
    for (const [condition, change] of Object.entries(conditions)) {
      const { changes, rate, percentiles } = await measure(search, seconds, change);
      bareRate ??= rate;
      printRow([server, condition, changes, rate, (rate / bareRate).toFixed(2), ...percentiles]);
    }
  }
  grpcClient.close();
} finally {
  agent.destroy();
  for (const child of children) child.kill('SIGKILL');
  await redis.stop();
}
