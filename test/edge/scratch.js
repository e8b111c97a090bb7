import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { publishToFolder } from '../../dist/cli/folder-publisher.js';
import { createMatcher } from '../../dist/index.js';
import { startStaticHost } from '../support/static-host.js';

/** An empty folder behind a static host, both gone when the test ends. */
export async function hostedFolder(headers) {
  const folder = await mkdtemp(join(tmpdir(), 'acor-published-'));
  const host = await startStaticHost(folder, headers);
  onTestFinished(async () => {
    await host.stop();
    await rm(folder, { recursive: true });
  });
  const publish = async (keywords, { caseSensitive, preset, ...options } = {}) =>
    publishToFolder(folder, await createMatcher(keywords, { caseSensitive, preset }), options);
  return { folder, host, publish };
}

/** A promise that the test settles. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}
