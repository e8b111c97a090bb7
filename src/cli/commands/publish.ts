// `acor publish`.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { describeFileError, hasCode } from '../failures.js';
import { isFolderServable, publishToFolder } from '../folder-publisher.js';
import { interruptible } from '../interrupt.js';
import { acceptHalf, acceptShrink } from '../max-shrink.js';
import { OutputClosed, printJson, report } from '../output.js';
import { type CurrentMatcher, followSource } from '../source/follow.js';
import { sourceKind } from '../source/kind.js';
import type { FollowFlags } from '../source/live.js';
import { loadSource } from '../source/load.js';

export interface PublishFlags extends FollowFlags {
  watch?: boolean;
  keywordsOnly?: boolean;
  retain?: number;
  maxShrink?: number;
  maxFileBytes?: number;
}

type Write = (matcher: Matcher) => Promise<{ changed: boolean }>;

/** A look reads memory or a file's time, and the folder's pointer. */
const LOOK_INTERVAL_MS = 200;
const RETRY_MS = 2000;
/** The largest static asset of Cloudflare's Workers and Pages. */
const ASSET_BYTES = 25 * 2 ** 20;

export async function publish(folder: string, flags: PublishFlags): Promise<void> {
  const { keywordsOnly, retain: retainMs, maxFileBytes } = flags;
  // A dictionary's versions were guarded as they were written.
  const isFromFile = ['words', 'snapshot'].includes(sourceKind(flags));
  const accept = acceptShrink(flags.maxShrink) ?? (isFromFile ? acceptHalf : undefined);
  const options = { keywordsOnly, retainMs, maxFileBytes, accept };
  let hasWarned = maxFileBytes !== undefined;
  const write = async (matcher: Matcher) => {
    const result = await publishToFolder(folder, matcher, options).catch((error) => {
      throw error.syscall ? new Error(describeFileError(folder, error), { cause: error }) : error;
    });
    if (result.bytes > ASSET_BYTES && !hasWarned) {
      report(
        `${result.file} is over 25 MiB. For Cloudflare's static assets, add --max-file-bytes ${ASSET_BYTES}`,
      );
      hasWarned = true;
    }
    return result;
  };
  if (flags.watch) {
    return interruptible((signal) =>
      followSource(flags, { signal, accept }, (current) => watch(folder, current, write, signal)),
    );
  }
  const matcher = await loadSource(flags);
  // Ctrl-C waits for the write, which would otherwise leave a temporary file to be served.
  await printJson(await interruptible(() => write(matcher)));
}

/** The first failure ends it, as a sign of a wrong command. After a later one, the folder stays as it was. */
async function watch(
  folder: string,
  current: CurrentMatcher,
  write: Write,
  stop: AbortSignal,
): Promise<void> {
  let published = await current();
  await printJson(await write(published));
  let refused: Matcher | undefined;
  let lastFailure: string | undefined;
  for (;;) {
    await sleep(lastFailure ? RETRY_MS : LOOK_INTERVAL_MS, undefined, { signal: stop }).catch(() => {});
    if (stop.aborted) return;
    let matcher = published;
    try {
      // A folder that was wiped gets its version back first, so that a new one is still compared with that.
      let result = (await isFolderServable(folder)) ? undefined : await write(published);
      matcher = await current();
      if (matcher !== published && matcher !== refused) {
        result = await write(matcher);
        published = matcher;
      }
      if (result?.changed) await printJson(result);
      lastFailure = undefined;
    } catch (error) {
      if (error instanceof OutputClosed) throw error;
      if (hasCode(error, 'REFUSED')) refused = matcher;
      const { message } = error as Error;
      if (message !== lastFailure && !stop.aborted) report(`not published: ${message}`);
      lastFailure = message;
    }
  }
}
