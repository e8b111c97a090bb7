// The packed package under Jest, with no configuration. Needs the registry.
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { run, usePackedPackage } from '../support/packed.js';
import { startUpstashBridge } from '../support/upstash-bridge.js';

const packed = usePackedPackage();
let project;
beforeAll(async () => {
  project = await packed.install('test/slow/jest-project');
}, 600_000);

test.each([
  ['its node environment', ['plain.spec.js', 'node.spec.js'], 4],
  ['its jsdom environment', ['--env', 'jsdom', 'plain.spec.js'], 3],
  ['ts-jest', ['--preset', 'ts-jest', 'typed.spec.ts'], 1],
])('in %s', async (_, args, numPassedTests) => {
  const bridge = await startUpstashBridge();
  onTestFinished(() => bridge.stop());
  const env = { UPSTASH_URL: bridge.url, UPSTASH_TOKEN: bridge.token };
  const output = await run(project, ['node_modules/.bin/jest', '--json', ...args], env);
  expect(JSON.parse(output)).toMatchObject({ success: true, numPassedTests });
});
