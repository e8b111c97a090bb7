import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs an ES module's text in a new Node process, where `acor-wasm` is this package. Gives what it printed. */
export async function runNode(program, flags = [], timeout = 50_000) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...flags, '--input-type=module', '--eval', program],
    {
      cwd: new URL('../..', import.meta.url),
      timeout,
    },
  );
  return stdout;
}
