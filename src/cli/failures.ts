// How a command fails, and what the user is then told.
import { AcorError } from '../support/errors.js';

export const EXIT_FAILURE = 1;
export const EXIT_USAGE = 2;
/** As grep's. */
export const EXIT_MATCH = 0;
export const EXIT_NO_MATCH = 1;

/** The command line or a file that it names is wrong. Nothing has been written. */
export class UsageError extends Error {}

/** Words a failed file operation as other tools do: the path, then the cause. */
export function describeFileError(path: string, error: unknown): string {
  const { message } = error as Error;
  return `${path}: ${/^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message}`;
}

export function hasCode(error: unknown, code: AcorError['code']): error is AcorError {
  return error instanceof AcorError && error.code === code;
}

/** For `catch`. An entry or a policy that the library refuses is bad input. */
export function blameInput(error: unknown): never {
  const isBadInput = hasCode(error, 'INVALID_KEYWORD') || hasCode(error, 'INVALID_POLICY');
  // An index would count the arguments, the flags and every file as one list.
  throw isBadInput ? new UsageError(error.message.replace(/ at index \d+/, ''), { cause: error }) : error;
}

/** For `catch`. A name that is not found may be that of the other kind of collection. */
export function adviseIfMissing(advice: string): (error: unknown) => never {
  return (error) => {
    if (hasCode(error, 'NOT_FOUND')) error.message += `\n${advice}`;
    throw error;
  };
}

/** Imports a module that needs optional peer dependencies, or says which line installs them. */
export async function importWithPeers<T>(load: () => Promise<T>, need: string, peers: string[]): Promise<T> {
  try {
    return await load();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_MODULE_NOT_FOUND' || !peers.some((peer) => message.includes(`'${peer}'`))) throw error;
    throw new Error(
      `${need} needs ${peers.join(' and ')}. Install beside acor-wasm (with -g if that is global):\n` +
        `  npm install ${peers.join(' ')}`,
    );
  }
}

/** A signal stopped the command, and it has cleaned up. */
export class Interrupted extends Error {
  /** As a shell reports a death by that signal. */
  readonly exitCode: number;

  constructor(signal: 'SIGINT' | 'SIGTERM') {
    super('interrupted');
    this.exitCode = signal === 'SIGINT' ? 130 : 143;
  }
}
