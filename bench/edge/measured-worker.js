// Local workerd enforces no limit and an isolate cannot read its own use, so the whole process is measured.
// That errs on the high side: it counts compiled code, network buffers and background threads too.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startStaticHost } from '../../test/support/static-host.js';
import { startWorker } from '../../test/support/workerd.js';

const readProc = (path) => readFileSync(`/proc/${path}`, 'utf8');
/** Makes Linux forget a process's peak resident size. */
const RESET_PEAK = '5';

/** Runs `work` with an empty folder and a static host for it. */
export async function withHostedFolder(work) {
  const folder = await mkdtemp(join(tmpdir(), 'acor-bench-'));
  const host = await startStaticHost(folder);
  try {
    return await work(folder, host);
  } finally {
    await host.stop();
    await rm(folder, { recursive: true });
  }
}

/** Runs `work` on a cold isolate. Its figures count from after one request that touches no dictionary. */
export async function withColdWorker(host, bindings, work) {
  const worker = await startWorker(new URL('worker.js', import.meta.url), { bindings });
  try {
    const pid = readProc(`${process.pid}/task/${process.pid}/children`)
      .trim()
      .split(' ')
      .find((child) => readProc(`${child}/comm`).trim() === 'workerd');
    const memory = (field) => 1024 * new RegExp(`${field}:\\s*(\\d+)`).exec(readProc(`${pid}/status`))[1];
    const cpuMs = () =>
      readdirSync(`/proc/${pid}/task`).reduce(
        (sum, task) => sum + readProc(`${pid}/task/${task}/schedstat`).split(' ')[0] / 1e6,
        0,
      );

    await (await worker.fetch(`/?relay=${host.url}`)).text();
    writeFileSync(`/proc/${pid}/clear_refs`, RESET_PEAK);
    const [idleBytes, idleMs] = [memory('VmRSS'), cpuMs()];
    return await work({
      search: async (body) => (await worker.fetch('/', { method: 'POST', body })).json(),
      cpuMs: () => cpuMs() - idleMs,
      peakBytes: () => memory('VmHWM') - idleBytes,
    });
  } finally {
    await worker.stop();
  }
}
