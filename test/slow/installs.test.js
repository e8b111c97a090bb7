// The package, installed by npm outside the checkout, on each runtime that it claims. Needs the registry.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { expectMainJob } from '../edge/main-job.js';
import { run, usePackedPackage } from '../support/packed.js';

const CONSUMER = 'test/edge/consumer';
const installing = { timeout: 600_000 };
const packed = usePackedPackage();

async function expectWorkingInstall(project) {
  await expectMainJob(project, [process.execPath]);
  await writeFile(join(project, 'words.txt'), 'spam\n');
  await writeFile(join(project, 'text.txt'), 'No Spam here\n');
  const acor = (...args) => run(project, [join(project, 'node_modules/.bin/acor'), ...args]);
  await acor('compile', '--words', 'words.txt', '--output', 'words.acor');
  expect(await acor('mask', '--snapshot', 'words.acor', 'text.txt')).toBe('No **** here\n');
}

test('from a tarball', installing, async () => expectWorkingInstall(await packed.install(CONSUMER)));

test('from a git URL, which has to build it', installing, async () => {
  const repository = await packed.copy('.');
  const git = (...args) =>
    run(repository, ['git', '-c', 'user.name=test', '-c', 'user.email=test@invalid', ...args]);
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'The working tree');
  expect(await git('ls-files', 'dist')).toBe('');
  const project = await packed.copy(CONSUMER);
  await run(project, ['npm', 'install', `git+${pathToFileURL(repository)}`]);
  await expectWorkingInstall(project);
});

test.each([
  ['deno@2.9.6', ['deno', 'run', '--allow-env', '--allow-read', '--allow-net=127.0.0.1']],
  ['bun@1.5.0', ['bun', 'run']],
])('on %s', installing, async (runtime, [program, ...args]) => {
  const project = await packed.install(CONSUMER);
  await run(project, ['npm', 'install', runtime]);
  const command = [join(project, 'node_modules/.bin', program), ...args];
  await expectMainJob(project, command, { DENO_DIR: join(project, '.deno') });
});
