// `acor dictionary diff --sample`: the messages whose verdicts a change would change.
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { Verdict } from '../../runtime/types.js';
import { UsageError } from '../failures.js';
import { labelOf } from '../input.js';
import { readBatches } from '../messages/batches.js';
import { type Message, messagesOf } from '../messages/records.js';
import { applyFlags, matchingOf } from '../source/matching.js';
import type { DictionaryFlags } from './session.js';

export async function readSample(path: string, flags: DictionaryFlags): Promise<Message[]> {
  const messages: Message[] = [];
  const refuse = (problem: string) => {
    throw new UsageError(problem);
  };
  for await (const batch of readBatches(path, flags)) {
    for (const message of messagesOf(batch, flags, refuse)) messages.push(message);
  }
  if (messages.length === 0) throw new UsageError(`${labelOf(path)} has no messages`);
  return messages;
}

export async function compareVerdicts(
  messages: Message[],
  current: Matcher,
  next: Matcher,
  flags: DictionaryFlags,
): Promise<object> {
  const first = await matchingOf(current, flags);
  const sides = [first, await applyFlags({ matcher: next, phrases: first.phrases }, flags)];
  const lists = { NewlyFlagged: [] as object[], LetThrough: [] as object[], ChangedVerdicts: [] as object[] };
  for (const { line, id, text, context } of messages) {
    const [before, after] = sides.map(({ searcher, options }) =>
      searcher.check(text, { ...options, context }),
    );
    // Nobody sees what is hidden in a message that is blocked.
    if (before.action === after.action && (after.action === 'block' || before.text === after.text)) continue;
    const isLetThrough = after.action === 'pass';
    const list = isLetThrough ? 'LetThrough' : before.action === 'pass' ? 'NewlyFlagged' : 'ChangedVerdicts';
    lists[list].push({
      Line: line,
      Id: id?.value,
      Message: text,
      Before: before.action,
      After: after.action,
      Text: after.action === 'block' || after.text === text ? undefined : after.text,
      ...causesOf(isLetThrough ? before : after),
    });
  }
  return { Messages: messages.length, ...lists };
}

function causesOf({ matches }: Verdict): object {
  const causes = matches.filter(({ action }) => action !== 'log');
  return {
    Keywords: [...new Set(causes.map(({ keyword }) => keyword))],
    Rules: [...new Set(causes.flatMap(({ rules }) => rules))],
  };
}
