// `acor dictionary diff`: what a change does to the keywords, and to sample messages.
import { changedDetails, type Snapshot } from '../../api/read/listing.js';
import type { Entry } from '../../format/entry.js';
import { changeMatcher } from '../../runtime/matcher/changes.js';
import { createMatcher, type Matcher } from '../../runtime/matcher/matcher.js';
import { decode, wrongEncoding } from '../decode.js';
import { UsageError } from '../failures.js';
import { matchFlags } from '../flags.js';
import { labelOf, readChunks, STANDARD_INPUT } from '../input.js';
import { readReplacementList } from '../operands.js';
import { printJson } from '../output.js';
import { withProgressBar } from '../progress.js';
import { matchingOf } from '../source/matching.js';
import { type DictionaryFlags, readAllEntries, withSnapshot } from './dictionary-session.js';

type Target = (string | Entry)[] | Snapshot;

export async function diff(flags: DictionaryFlags): Promise<void> {
  requireCoherent(flags);
  const list = flags.to === undefined ? await readReplacementList(flags) : undefined;
  const messages = flags.sample === undefined ? undefined : await readMessages(flags.sample, flags);
  const caseSensitive = list?.caseSensitive ?? flags.caseSensitive;
  await withSnapshot({ ...flags, caseSensitive }, async (current, signal, dictionary) => {
    const target = list?.entries ?? (await dictionary.snapshot({ version: flags.to, signal }));
    const { added, removed, changed, retained, version } = await withProgressBar((onProgress) =>
      current.diff(target, { signal, onProgress }),
    );
    // The keywords that stay would bury the few messages that change.
    const rest = messages
      ? await compareVerdicts(messages, current, target, flags, signal)
      : { Retained: retained };
    await printJson({ Added: added, Removed: removed, Changed: changed, ...rest, Version: version });
  });
}

function requireCoherent(flags: DictionaryFlags): void {
  const { sample, to, words, snapshot, allow = [] } = flags;
  const given = flags as Record<string, unknown>;
  const idle =
    sample === undefined && matchFlags().find((option) => given[option.attributeName()] !== undefined);
  if (idle) throw new UsageError(`${idle.long} needs --sample`);
  const lists = to === undefined ? (words ?? [snapshot ?? STANDARD_INPUT]) : [];
  if ([...lists, ...allow, sample].filter((path) => path === STANDARD_INPUT).length > 1) {
    throw new UsageError('standard input can be only one of the list, the sample and the allowed phrases');
  }
}

/** One message a line, or a JSON array of strings in a `.json` file, whose messages can span lines. */
async function readMessages(path: string, { textEncoding: encoding }: DictionaryFlags): Promise<string[]> {
  const label = labelOf(path);
  const flag = '--text-encoding';
  let text = '';
  for await (const piece of decode(readChunks(path), { label, encoding, flag })) text += piece;
  // UTF-16 without a byte order mark is valid UTF-8, and would match nothing.
  if (text.includes('\0')) throw wrongEncoding(label, encoding ?? 'utf-8', flag);
  const messages = /\.json$/i.test(path) ? parseMessages(text, label) : text.split(/\r\n?|\n/);
  if (messages.every(isBlank)) throw new UsageError(`${label} has no messages`);
  return messages;
}

function parseMessages(text: string, label: string): string[] {
  try {
    const messages = JSON.parse(text);
    if (Array.isArray(messages) && messages.every((message) => typeof message === 'string')) return messages;
  } catch {
    // Reported below. The parser's own message would quote the messages.
  }
  throw new UsageError(`${label} must be a JSON array of strings`);
}

function isBlank(message: string): boolean {
  return message.trim() === '';
}

async function compareVerdicts(
  messages: string[],
  current: Snapshot,
  target: Target,
  flags: DictionaryFlags,
  signal: AbortSignal,
): Promise<object> {
  const keywordsIn = async (matcher: Matcher): Promise<string[][]> => {
    const { searcher, options } = await matchingOf(matcher, flags);
    return messages.map((message) => searcher.findSet(message, options));
  };
  const { caseSensitive } = current;
  const matcher = await createMatcher(await readAllEntries(current, signal), { caseSensitive, signal });
  // Not a matcher of the target itself, since its strings keep the rules that their entries have.
  const changes = await changedDetails(current, target, { signal });
  const before = await keywordsIn(matcher);
  const after = await keywordsIn(await changeMatcher(matcher, changes, { signal }));
  const flaggedOnlyBy = (one: string[][], other: string[][]) =>
    messages.flatMap((message, i) =>
      one[i].length > 0 && other[i].length === 0 ? { Line: i + 1, Message: message, Keywords: one[i] } : [],
    );
  return {
    Messages: messages.filter((message) => !isBlank(message)).length,
    NewlyFlagged: flaggedOnlyBy(after, before),
    LetThrough: flaggedOnlyBy(before, after),
  };
}
