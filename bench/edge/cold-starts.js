// The first request to a cold isolate in workerd, by the dictionary's size and where it comes from.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { publishToFolder } from '../../dist/cli/folder-publisher.js';
import { openDictionary } from '../../dist/index.js';
import { upstashStore } from '../../dist/upstash.js';
import { startUpstashBridge } from '../../test/support/upstash-bridge.js';
import { median } from '../engine/measure.js';
import { figure, megabytes, printHead, printRow } from '../engine/report.js';
import { scaleKeywords } from '../engine/workloads.js';
import { withColdWorker, withHostedFolder } from './measured-worker.js';

const SIZES = [100, 1000, 10_000, 100_000, 1_000_000];
const ROUNDS = 3;

/** Stores the keywords, and leaves a cache entry and both forms of published folder in `folder`. */
async function prepare(bridge, name, keywords, folder) {
  const store = upstashStore(bridge.credentials);
  const writer = await openDictionary({ store, name, load: false });
  await writer.update({ add: keywords });
  await writer.close();
  const put = async (key, bytes) => {
    await mkdir(dirname(join(folder, key)), { recursive: true });
    await writeFile(join(folder, key), bytes);
  };
  const reader = await openDictionary({
    store,
    name,
    subscribe: false,
    cache: { get: async () => null, put },
  });
  await publishToFolder(join(folder, 'tables'), reader.matcher);
  await publishToFolder(join(folder, 'keywords'), reader.matcher, { keywordsOnly: true });
  await reader.close();
}

export async function coldStarts({ chosen }) {
  printHead('Cold starts in workerd', ['Keywords', 'Source', 'CPU, ms', 'Requests', 'Peak memory, MB']);
  const bridge = await startUpstashBridge();
  try {
    for (const size of chosen(SIZES))
      await withHostedFolder((folder, host) => measure(size, bridge, folder, host));
  } finally {
    await bridge.stop();
  }
}

async function measure(size, bridge, folder, host) {
  const keywords = scaleKeywords('hex', size);
  const UPSTASH = bridge.readOnlyCredentials;
  const NAME = `size-${size}`;
  await prepare(bridge, NAME, keywords, folder);
  const sources = {
    'Published folder': { FOLDER: `${host.url}tables` },
    'Published folder, keywords only': { FOLDER: `${host.url}keywords` },
    'Upstash, cache hit': { UPSTASH, CACHE: host.url },
    'Upstash, no cache': { UPSTASH },
  };
  for (const [source, bindings] of Object.entries(sources)) {
    const rounds = [];
    while (rounds.length < ROUNDS) {
      await withColdWorker(host, { NAME, ...bindings }, async (worker) => {
        bridge.resetStats();
        host.requests.length = 0;
        const { found } = await worker.search(`a message about ${keywords[7]}`);
        if (found !== 1) throw new Error(`${source} found ${found} keywords`);
        rounds.push([worker.cpuMs(), bridge.stats.requests + host.requests.length, worker.peakBytes()]);
      });
    }
    const [cpuMs, requests, bytes] = [0, 1, 2].map((i) => median(rounds.map((round) => round[i])));
    printRow([size.toLocaleString('en'), source, figure(cpuMs), requests, megabytes(bytes)]);
  }
}
