import { expect, onTestFinished } from 'vitest';
import { run } from '../support/packed.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';
import { hostedFolder } from './scratch.js';

/** Runs consumer/main-job.js in a copy of its folder, with `command` as the runtime. */
export async function expectMainJob(project, command, env) {
  const { host, publish } = await hostedFolder();
  await publish(['spam']);
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const addresses = { FOLDER_URL: host.url, UPSTASH_URL: bridge.url, UPSTASH_TOKEN: bridge.token };
  expect(JSON.parse(await run(project, [...command, 'main-job.js'], { ...addresses, ...env }))).toEqual({
    loaded: ['she', 'he', 'hers', '스팸'],
    parallel: ['she', 'he', 'hers'],
    streamed: 'U***rs',
    published: '**** and eggs',
    stored: 'Spam and ****',
  });
}
