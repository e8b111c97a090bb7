// A million keywords in workerd, replaced again and again by a million others while requests are served.
import { setTimeout as sleep } from 'node:timers/promises';
import { publishToFolder } from '../../dist/cli/folder-publisher.js';
import { encodePointer, POINTER_NAME } from '../../dist/format/folder-pointer.js';
import { createMatcher } from '../../dist/index.js';
import { megabytes, printHead, printRow } from '../engine/report.js';
import { MILLION_NAMES, scaleKeywords } from '../engine/workloads.js';
import { withColdWorker, withHostedFolder } from './measured-worker.js';

const SIZE = 1_000_000;
const SWAPS = 10;

export async function swaps({ chosen }) {
  printHead('Peak memory in workerd, MB', [
    'Workload',
    'One matcher',
    'Serving',
    'Through one swap',
    `Through ${SWAPS} swaps`,
  ]);
  for (const name of chosen(MILLION_NAMES))
    await withHostedFolder((folder, host) => measure(name, folder, host));
}

async function measure(name, folder, host) {
  const keywords = scaleKeywords(name.slice('1m-'.length), 2 * SIZE);
  const versions = [];
  for (const half of [keywords.slice(0, SIZE), keywords.slice(SIZE)]) {
    const published = await publishToFolder(folder, await createMatcher(half));
    versions.push({ ...published, text: half.slice(0, 5).join(' ') });
  }
  // Both files are in the folder. Moving only the pointer keeps the publisher's work out of the measurement.
  let pointer;
  host.intercept = (request, response) => request.url.endsWith(POINTER_NAME) && response.end(pointer);
  const bindings = { FOLDER: host.url, REVALIDATE_MS: 100 };
  await withColdWorker(host, bindings, async (worker) => {
    const peaks = [];
    let answer;
    for (let turn = 0; turn <= SWAPS; turn++) {
      const { file, version, text } = versions[turn % 2];
      pointer = encodePointer({ current: { version, sequence: turn, file }, previous: [], changes: [] });
      for (
        answer = await worker.search(text);
        answer.version !== version;
        answer = await worker.search(text)
      ) {
        await sleep(10);
      }
      if (answer.found !== 5) throw new Error(`version ${turn} found ${answer.found} keywords`);
      peaks.push(worker.peakBytes());
    }
    printRow([name, ...[answer.memoryBytes, peaks[0], peaks[1], peaks.at(-1)].map(megabytes)]);
  });
}
