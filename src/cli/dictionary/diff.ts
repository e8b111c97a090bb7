// `acor dictionary diff`: what a change does to the entries and the policy, and to the verdicts on sample messages.
import { labelOf as labelOfKey, toPolicyChange } from '../../api/read/changes.js';
import type { Snapshot } from '../../api/read/listing.js';
import type { CompareOptions, PolicyChange } from '../../api/read/types.js';
import { type Details, POLICY_KEY } from '../../format/details.js';
import type { Entries } from '../../format/entry.js';
import { sortUnique } from '../../format/v3/bucket.js';
import { kindOf } from '../../format/v3/content.js';
import { changeMatcher } from '../../runtime/matcher/changes.js';
import { createMatcher } from '../../runtime/matcher/matcher.js';
import { messageFlags } from '../definitions/text.js';
import { blameInput, UsageError } from '../failures.js';
import { matchFlags } from '../flags.js';
import { STANDARD_INPUT } from '../input.js';
import { readReplacementList } from '../operands.js';
import { printJson } from '../output.js';
import { withProgressBar } from '../progress.js';
import { warnOfUnusedRules } from '../source/load.js';
import { readPolicyFile } from '../word-list/read.js';
import { keepStoredDetails } from '../word-list/stored.js';
import { toGoPolicyChanges } from './results.js';
import { compareVerdicts, readSample } from './sample.js';
import { type DictionaryFlags, readStored, withSnapshot } from './session.js';

export async function diff(flags: DictionaryFlags): Promise<void> {
  requireCoherent(flags);
  const list = namesList(flags) ? await readReplacementList(flags) : undefined;
  const policy = list ? list.policy : await readPolicyFile(flags);
  const messages = flags.sample === undefined ? undefined : await readSample(flags.sample, flags);
  const caseSensitive = list?.caseSensitive ?? flags.caseSensitive;
  await withSnapshot({ ...flags, caseSensitive }, async (current, signal, dictionary) => {
    const stored = once(() => readStored(current, signal));
    const readTarget = async (): Promise<Entries | Snapshot> => {
      if (list) return keepStoredDetails(list, stored, { replaces: true });
      if (flags.to === undefined) return (await stored()).entries;
      return dictionary.snapshot({ version: flags.to, signal });
    };
    const target = await readTarget();
    const options = { signal, policy };
    const print = (found: Omit<Comparison, 'records'>, rest: object) =>
      printJson({
        Added: found.added,
        Removed: found.removed,
        Changed: found.changed,
        PolicyChanges: toGoPolicyChanges(found.policy),
        ...rest,
        Version: current.version,
      });
    if (!messages) {
      const found = await withProgressBar((onProgress) => current.diff(target, { ...options, onProgress }));
      return print(found, { Retained: found.retained });
    }
    const found = await withProgressBar((onProgress) => compare(current, target, { ...options, onProgress }));
    const settings = { caseSensitive: current.caseSensitive, policy: current.policy, signal };
    const before = await createMatcher((await stored()).entries, settings);
    // Not a matcher of the target itself, since its strings keep the rules that their entries have.
    const after = await changeMatcher(before, found.records, { signal });
    warnOfUnusedRules(after);
    // The keywords that stay would bury the few messages that change.
    return print(found, await compareVerdicts(messages, before, after, flags));
  }).catch(blameInput);
}

interface Comparison {
  added: string[];
  removed: string[];
  changed?: string[];
  policy?: PolicyChange;
  /** For `changeMatcher`. */
  records: Map<string, Details | undefined>;
}

/** One comparison gives both the lists to print and the changes to try. */
async function compare(
  current: Snapshot,
  target: Entries | Snapshot,
  options: CompareOptions,
): Promise<Comparison> {
  const keys = { added: [] as string[], removed: [] as string[], changed: [] as string[] };
  const records: Comparison['records'] = new Map();
  let policy: PolicyChange | undefined;
  for await (const changes of current.changedRecords(target, options)) {
    for (const change of changes) {
      records.set(change.keyword, change.after);
      if (change.keyword === POLICY_KEY) policy = toPolicyChange(change);
      else keys[kindOf(change)].push(change.keyword);
    }
  }
  const [added, removed, changed] = Object.values(keys).map((each) => sortUnique(each).map(labelOfKey));
  return { added, removed, changed, policy, records };
}

/** With `--policy` and no list, the entries stay as they are. */
function namesList({ to, policy, words, snapshot }: DictionaryFlags): boolean {
  return to === undefined && (policy === undefined || words !== undefined || snapshot !== undefined);
}

function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => {
    loading ??= load();
    return loading;
  };
}

function requireCoherent(flags: DictionaryFlags): void {
  const { sample, words, snapshot, policy, allow = [] } = flags;
  const given = flags as Record<string, unknown>;
  const idle =
    sample === undefined &&
    [...matchFlags(), ...messageFlags()].find((option) => given[option.attributeName()] !== undefined);
  if (idle) throw new UsageError(`${idle.long} needs --sample`);
  const lists = namesList(flags) ? (words ?? [snapshot ?? STANDARD_INPUT]) : [];
  if ([...lists, ...allow, sample, policy].filter((path) => path === STANDARD_INPUT).length > 1) {
    throw new UsageError(
      'standard input can be only one of the list, the policy, the sample and the allowed phrases',
    );
  }
}
