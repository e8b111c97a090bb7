// `acor publish`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { describeFileError } from '../failures.js';
import { publishToFolder } from '../folder-publisher.js';
import { interruptible } from '../interrupt.js';
import { OutputClosed, printJson, report } from '../output.js';
import { type CurrentMatcher, followSource } from '../source/follow.js';
import type { FollowFlags } from '../source/live.js';
import { loadSource } from '../source/load.js';

export interface PublishFlags extends FollowFlags {
  watch?: boolean;
  keywordsOnly?: boolean;
  retain?: number;
}

/** Asking for the current matcher reads memory, or a file's time. */
const LOOK_INTERVAL_MS = 200;
const RETRY_MS = 2000;

export async function publish(folder: string, flags: PublishFlags): Promise<void> {
  const write = async (matcher: Matcher) => {
    const options = { keywordsOnly: flags.keywordsOnly, retainMs: flags.retain };
    return publishToFolder(folder, matcher, options).catch((error) => {
      throw error.syscall ? new Error(describeFileError(folder, error), { cause: error }) : error;
    });
  };
  if (flags.watch) {
    return interruptible((signal) => followSource(flags, signal, (current) => watch(current, write, signal)));
  }
  const matcher = await loadSource(flags);
  // Ctrl-C waits for the write, which would otherwise leave a temporary file to be served.
  await printJson(await interruptible(() => write(matcher)));
}

/** The first failure ends it, as a sign of a wrong command. After a later one, the folder stays as it was. */
async function watch(
  current: CurrentMatcher,
  write: (matcher: Matcher) => Promise<{ changed: boolean }>,
  stop: AbortSignal,
): Promise<void> {
  let published = await current();
  await printJson(await write(published));
  let lastFailure: string | undefined;
  for (;;) {
    await sleep(lastFailure ? RETRY_MS : LOOK_INTERVAL_MS, undefined, { signal: stop }).catch(() => {});
    try {
      const matcher = stop.aborted ? published : await current();
      const result = matcher === published ? undefined : await write(matcher);
      if (result?.changed) await printJson(result);
      published = matcher;
      lastFailure = undefined;
    } catch (error) {
      if (error instanceof OutputClosed) throw error;
      const { message } = error as Error;
      if (message !== lastFailure && !stop.aborted) report(`not published: ${message}`);
      lastFailure = message;
    }
    if (stop.aborted) return;
  }
}
