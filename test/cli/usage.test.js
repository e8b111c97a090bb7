import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { toStandardArguments } from '../../dist/cli/definitions/arguments.js';
import { createProgram, run } from '../../dist/cli/program.js';
import { startRedis } from '../support/redis-server.js';
import { acor, ENVIRONMENT, failure, scratchFolder } from './run-acor.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = scratchFolder();

beforeEach(() => vi.stubEnv('ACOR_URL', ENVIRONMENT.ACOR_URL));
afterEach(() => vi.unstubAllEnvs());

/** For command lines that end before any I/O, a process each would only cost time. */
async function runHere(line) {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    vi.spyOn(process[name], 'write').mockImplementation((text, done) => {
      output[name] += text;
      done?.();
    });
  }
  const code = await run(line.split(' ').filter(Boolean)).finally(() => vi.restoreAllMocks());
  return { code, ...output };
}

it.each([
  ['-addr a:1 -name=x find text', 'find --addr=a:1 --name=x -- text'],
  ['find text --name find', 'find --name=find -- text'],
  ['--name add dictionary -limit 5 list', 'dictionary list --name=add --limit=5 --'],
  ['-whole-word=true -debug=false find-matches t', 'find-matches --whole-word -- t'],
  ['-debug -debug=false info', 'info --'],
  ['-preset SPEED find T', 'find --preset=speed -- T'],
  ['-password --x add-many -5 - -_-', 'add-many --password=--x -- -5 - -_-'],
  ['add -- --name', 'add -- --name'],
  ['add help', 'add -- help'],
  ['scan -f w.txt -w -c a b', 'scan --words=w.txt --whole-word --count -- a b'],
  ['scan -wcf w.txt a', 'scan --whole-word --count --words=w.txt -- a'],
  ['help dictionary list', 'dictionary list --help'],
])('reads %s', (line, standard) => {
  expect(toStandardArguments(createProgram({}), line.split(' ')).join(' ')).toBe(standard);
});

it.each([
  ['', /Usage: acor/],
  ['dictionary', /Usage: acor dictionary/],
  ['--name x fnid text', /unknown command 'fnid'\n.*Did you mean find\?/],
  ['dictionary repalce --latest', /Did you mean replace\?/],
  ['help scna', /Did you mean scan\?/],
  ['scan -whole-wrod', /Did you mean --whole-word\?/],
  ['export', /Did you mean dictionary export\?/],
  ['dictionary replace --latest list.txt', /--words FILE/],
  ['scan -i', /unknown option '-i'/],
  ['--nonsense', /unknown option '--nonsense'/],
  ['find', /missing required argument/],
  ['find a b', /too many arguments/],
  ['info now', /too many arguments/],
  ['add-many', /give keywords/],
  ['add-many a -', /- alone/],
  ['find a --name', /--name needs a value/],
  ['-dry-run find a', /--dry-run is not a flag of find, but of .*migrate/],
  ['-workers 2 find a', /but of .*find-parallel, find-index-parallel/],
  ['-batch-mode transactional add a', /but of add-many, remove-many/],
  ['-debug=maybe info', /true or false/],
  ['-batch-mode all add-many a', /best-effort, transactional/],
  ['-match-kind first find-matches a', /overlapping, leftmost-longest/],
  ['-preset fast find a', /speed, balanced/],
  ['-db x info', /--db.*whole number/],
  ['-chunk-size 0 find-parallel a', /--chunk-size/],
  ['-chunk-size 10 -overlap 10 find-parallel a', /--overlap must be below/],
  ['-cache -preset speed find a', /only one of --cache and --preset/],
  ['-invalidation-poll-interval 1s find a', /needs --preset/],
  ['-preset speed suggest a', /does not go with suggest/],
  ['-preset speed migrate', /does not go with migrate/],
  ['dictionary list -limit 0', /--limit/],
  ['dictionary list extra', /too many arguments/],
  ['dictionary replace', /--expected-version, or --latest/],
  ['dictionary replace --latest --expected-version v', /cannot be used with/],
  ['dictionary copy-v2 --latest', /--source/],
  ['dictionary reshard --latest --shards 3', /power of two/],
  ['dictionary resolve 12', /32 hexadecimal/],
  ['scan', /give one dictionary/],
  ['scan --words a --name b', /give one dictionary/],
  ['scan --words -', /both the word list and the text/],
  ['scan --words a --encoding klingon', /--encoding/],
  ['scan --words a --fold accents,typos', /--fold.*moderation.*accents/],
  ['scan --words - --allow - file', /only one of the lists/],
  ['scan --detect secrets,names', /personal-data, secrets/],
  ['scan -e a --workers 2', /need --field/],
  ['scan -e a --field a --field b', /once/],
  ['check -e a hello', /pass --text/],
  ['check -e a --text b --context kids', /name=value/],
  ['check -e a --policy -', /both the policy and the text/],
  ['dictionary remove a --policy p.yml', /policy --clear/],
  ['dictionary policy p.yml --clear', /only one of/],
  ['dictionary undo 3', /give a version/],
  ['dictionary diff --words a --context a=b', /needs --sample/],
  ['mask --words a --mask **', /one character/],
  ['compile --words a', /--output/],
  ['publish folder --words - --watch', /--watch cannot follow standard input/],
  ['scan --published folder', /--published takes the http/],
  ['serve --name a --http localhost', /--http takes a port/],
  ['serve --name a --http 0 --token=', /--token.*printable/],
  ['serve --name a --http 0 --allow-origin app.example', /--allow-origin takes origins/],
  ['serve --name a --http 0.0.0.0:0', /could change the keywords/],
  ['serve --name a --http 0 --grpc [::]:0', /could change the keywords/],
])('exits 2 for: acor %s', async (line, message) => {
  expect(await runHere(line)).toEqual(failure(2, message));
});

it('gives every command help with examples that parse', async () => {
  const commands = createProgram({}).commands.flatMap((command) => [
    [command.name()],
    ...command.commands.map((child) => [command.name(), child.name()]),
  ]);
  for (const path of [[], ...commands]) {
    const { code, stdout } = await runHere(`${path.join(' ')} -h`);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`Usage: acor ${path.join(' ')}`)]);
    const examples = [...stdout.split('Examples:')[1].matchAll(/^ {2}.*?acor (.+?)(?: [<>].*)?$/gm)];
    expect(examples.length).toBeGreaterThan(0);
    for (const [, example] of examples) {
      const program = createProgram({});
      for (const command of program.commands.flatMap((parent) =>
        parent.commands.length ? parent.commands : parent,
      )) {
        command.action(() => {});
      }
      program.parse(toStandardArguments(program, example.match(/"[^"]*"|\S+/g)), { from: 'user' });
    }
  }
});

it('prints its version with no Redis', async () => {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json')));
  for (const line of ['version', '--version', '-addr nowhere:1 version']) {
    expect(await runHere(line)).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  }
});

it('works without its optional peers, and says how to install one that is needed', async () => {
  for (const part of ['dist', 'package.json'])
    cpSync(join(root, part), join(folder.path, part), { recursive: true });
  mkdirSync(join(folder.path, 'node_modules'));
  for (const name of ['commander', 'hono', '@hono']) {
    symlinkSync(join(root, 'node_modules', name), join(folder.path, 'node_modules', name));
  }
  const options = { binary: join(folder.path, 'dist/cli/main.js'), input: 'spam' };
  const words = ['--words', folder.write('words.txt', 'spam')];
  expect(await acor(['scan', '--count', ...words], options)).toEqual({ code: 0, stdout: '1\n', stderr: '' });
  const redis = await startRedis();
  onTestFinished(() => redis.stop());
  expect(await acor(['info', '--addr', redis.address], options)).toEqual(
    failure(1, /\n {2}npm install ioredis\n$/),
  );
  expect(await acor(['serve', '--grpc', '0', ...words], options)).toEqual(
    failure(1, /npm install @grpc\/grpc-js @grpc\/proto-loader\n$/),
  );
});
