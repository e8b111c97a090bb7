// Runs the built binary, as a user's shell would.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, onTestFinished } from 'vitest';
import { waitUntil } from '../support/wait.js';

export const BINARY = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** An ACOR_URL that is refused, so that a test which names no server cannot reach the default port. */
export const ENVIRONMENT = { PATH: process.env.PATH, ACOR_URL: 'tests-must-name-a-server' };

/** Makes the command take its pipes for a terminal. */
export const AS_TERMINAL = {
  NODE_OPTIONS: '--import data:text/javascript,process.stdout.isTTY=process.stderr.isTTY=true',
};

/** Gives `{ child, stdout, stderr, exited, line(n) }`. `exited` resolves to `{ code, stdout, stderr }`. */
export function startAcor(args, { env, cwd, binary = BINARY, maxDataBytes } = {}) {
  const cap = maxDataBytes ? ['sh', '-c', `ulimit -d ${maxDataBytes / 1024} && exec "$@"`, 'sh'] : [];
  const [program, ...rest] = [...cap, process.execPath, binary, ...args];
  const child = spawn(program, rest, { cwd, env: { ...ENVIRONMENT, ...env } });
  const running = { child, stdout: '', stderr: '' };
  child.stdin.on('error', () => {});
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      running[name] += text;
    });
  }
  running.exited = once(child, 'close').then(([code]) => ({
    code,
    stdout: running.stdout,
    stderr: running.stderr,
  }));
  running.line = async (index) => {
    const isThere = () => running.stdout.split('\n').length > index + 1;
    await waitUntil(() => isThere() || child.exitCode !== null, `line ${index} of acor's output`);
    if (!isThere()) throw new Error(`acor ended early: ${(await running.exited).stderr}`);
    return running.stdout.split('\n')[index];
  };
  onTestFinished(() => child.kill('SIGKILL'));
  return running;
}

export function acor(args, { input, ...options } = {}) {
  const running = startAcor(args, options);
  running.child.stdin.end(input);
  return running.exited;
}

/** For pipes and redirections. `acor` in the script is the built binary. */
export function shell(script, cwd) {
  const env = { ...ENVIRONMENT, NODE: process.execPath, BINARY };
  return new Promise((resolve) => {
    execFile(
      'sh',
      ['-c', `acor() { "$NODE" "$BINARY" "$@"; }; ${script}`],
      { cwd, env },
      (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** For a command that must succeed with one line of JSON and nothing on stderr. */
export async function acorJson(args, options) {
  const { code, stdout, stderr } = await acor(args, options);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^[^\n]+\n$/);
  return JSON.parse(stdout);
}

export function failure(code, message) {
  return { code, stdout: '', stderr: expect.stringMatching(message) };
}

/** A folder that lasts as long as the test file. `write` gives the new file's path. */
export function scratchFolder() {
  const path = mkdtempSync(join(tmpdir(), 'acor-cli-'));
  afterAll(() => rmSync(path, { recursive: true, force: true }));
  const write = (name, content) => {
    writeFileSync(join(path, name), content);
    return join(path, name);
  };
  return { path, write };
}
