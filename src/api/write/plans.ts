// Each public write as a plan. Making one checks the shape of its arguments.
import type { Entries } from '../../format/entry.js';
import type { Policy } from '../../format/policy.js';
import { type Reverting, reverting } from '../history/undo.js';
import type { StoredVersion, Task } from '../read/contents.js';
import { readOldVersion } from '../read/inherited-details.js';
import { requireShardCount } from '../settings.js';
import { type Drafter, drafting, repairing, resharding } from './draft/drafts.js';
import { editing, replacing, restoring } from './draft/edits.js';
import { type BucketedInput, KeywordInput } from './draft/keyword-input.js';
import { repairingWith } from './draft/salvage.js';
import type { Changes, CopyOptions, ReplaceOptions } from './types.js';

const CHANGE_FIELDS = ['add', 'remove', 'replace', 'policy'];

/** Checks a write's input under a case policy. It runs before any lease is taken. */
export type Plan = (caseSensitive: boolean, task: Task) => Promise<Drafter>;
type PlanOptions = ReplaceOptions & CopyOptions;

export function replacePlan(entries: Entries, { policy, ...options }: PlanOptions): Plan {
  const input = new KeywordInput(entries, policy);
  if (input.isEmpty && options.allowEmpty === false) {
    throw new RangeError('The list is empty, and allowEmpty is false');
  }
  return async (caseSensitive, task) => replacement(await input.toBuckets(caseSensitive, task), options);
}

export function replacement(target: BucketedInput, options: PlanOptions): Drafter {
  refusePolicy(options);
  return options.repair ? repairingWith(target) : drafting(replacing(target));
}

export function editPlan(add: Entries, remove: Entries, options: PlanOptions, policy?: Policy | null): Plan {
  requirePartialWrite(options);
  const [added, removed] = [new KeywordInput(add, policy), new KeywordInput(remove)];
  return async (caseSensitive, task) =>
    drafting(
      editing(await added.toBuckets(caseSensitive, task), await removed.toBuckets(caseSensitive, task, true)),
    );
}

export function reshardPlan(shardCount: number, options: PlanOptions): Plan {
  requirePartialWrite(options);
  requireShardCount(shardCount);
  return async () => resharding(shardCount);
}

/** The old version needs no lease of its own: no prune runs while a write holds one. */
export function rollbackPlan(version: string, options: PlanOptions): Plan {
  refusePolicy(options);
  return async () => {
    let drafter: Drafter | undefined;
    let restored: StoredVersion | undefined;
    return async (leased, task) => {
      // Read at each attempt, since a prune may have run between two.
      restored = await readOldVersion(leased, version, task.signal, restored?.generation);
      drafter ??= (options.repair ? repairing : drafting)(restoring(restored));
      return drafter(leased, task);
    };
  };
}

export function undoPlan(version: string, options: PlanOptions): Plan {
  requirePartialWrite(options);
  return async () => {
    let undo: { edit: Reverting; drafter: Drafter } | undefined;
    return async (leased, task) => {
      if (!undo) {
        const edit = await reverting(leased, version, task.signal);
        undo = { edit, drafter: drafting(edit) };
      }
      return { ...(await undo.drafter(leased, task)), ...undo.edit.remarks() };
    };
  };
}

/** A misspelt field must not pass for a write that changes nothing. */
export function changesPlan(changes: Changes, options: PlanOptions): Plan {
  const fields = typeof changes === 'object' && changes !== null ? Object.keys(changes) : [];
  const isEmpty = fields.every((field) => changes[field as keyof Changes] === undefined);
  if (isEmpty || !fields.every((field) => CHANGE_FIELDS.includes(field))) {
    throw new TypeError(
      'changes must be { add, remove } or { replace }, each a list of keywords, or have a policy',
    );
  }
  refusePolicy(options);
  const { add, remove, replace, policy } = changes;
  if (replace === undefined) return editPlan(add ?? [], remove ?? [], options, policy);
  if (add || remove) throw new TypeError('replace cannot be combined with add or remove');
  return replacePlan(replace, { ...options, policy });
}

function requirePartialWrite(options: PlanOptions): void {
  if (options.repair)
    throw new TypeError('repair needs a write of the whole list: a replace, a rollback or copyV2');
  refusePolicy(options);
}

function refusePolicy({ policy }: PlanOptions): void {
  if (policy !== undefined)
    throw new TypeError('policy is an option of replace alone: call update({ policy })');
}
