// Each public write as a plan. Making one checks the shape of its arguments.
import type { Entries } from '../../format/entry.js';
import { dictionaryIdOf } from '../../format/version.js';
import type { StoredVersion, Task } from '../read/contents.js';
import { requireShardCount } from '../settings.js';
import { type Drafter, drafting, repairing, resharding } from './draft/drafts.js';
import { editing, replacing, restoring } from './draft/edits.js';
import { type BucketedInput, KeywordInput } from './draft/keyword-input.js';
import { repairingWith } from './draft/salvage.js';
import { foreignVersion, versionGone } from './refusals.js';
import type { Changes, CopyOptions, ReplaceOptions } from './types.js';

const CHANGE_FIELDS = ['add', 'remove', 'replace'];

/** Checks a write's input under a case policy. It runs before any lease is taken. */
export type Plan = (caseSensitive: boolean, task: Task) => Promise<Drafter>;
type PlanOptions = ReplaceOptions & CopyOptions;

export function replacePlan(entries: Entries, options: PlanOptions): Plan {
  const input = new KeywordInput(entries);
  if (input.isEmpty && options.allowEmpty === false) {
    throw new RangeError('The list is empty, and allowEmpty is false');
  }
  return async (caseSensitive, task) => replacement(await input.toBuckets(caseSensitive, task), options);
}

export function replacement(target: BucketedInput, { repair }: PlanOptions): Drafter {
  return repair ? repairingWith(target) : drafting(replacing(target));
}

export function editPlan(add: Entries, remove: Entries, options: PlanOptions): Plan {
  refuseRepair(options);
  const [added, removed] = [new KeywordInput(add), new KeywordInput(remove)];
  return async (caseSensitive, task) =>
    drafting(
      editing(await added.toBuckets(caseSensitive, task), await removed.toBuckets(caseSensitive, task)),
    );
}

export function reshardPlan(shardCount: number, options: PlanOptions): Plan {
  refuseRepair(options);
  requireShardCount(shardCount);
  return async () => resharding(shardCount);
}

/** The old version needs no lease of its own: no prune runs while a write holds one. */
export function rollbackPlan(version: string, { repair }: PlanOptions): Plan {
  return async () => {
    let drafter: Drafter | undefined;
    return async (leased: StoredVersion, task) => {
      const { storedDictionary, generation: like } = leased;
      if (dictionaryIdOf(version) !== dictionaryIdOf(like.version)) throw foreignVersion(version);
      // A prune may have run between two attempts.
      const found = await storedDictionary.findGeneration(version, task.signal, true);
      if (!found) throw versionGone(version);
      if (!drafter) {
        const generation = await storedDictionary.complete(found, task.signal, { like });
        drafter = (repair ? repairing : drafting)(restoring({ storedDictionary, generation }));
      }
      return drafter(leased, task);
    };
  };
}

/** A misspelt field must not pass for a write that changes nothing. */
export function changesPlan(changes: Changes, options: PlanOptions): Plan {
  const fields = typeof changes === 'object' && changes !== null ? Object.keys(changes) : [];
  const isEmpty = fields.every((field) => changes[field as keyof Changes] === undefined);
  if (isEmpty || !fields.every((field) => CHANGE_FIELDS.includes(field))) {
    throw new TypeError('changes must be { add, remove } or { replace }, each a list of keywords');
  }
  const { add, remove, replace } = changes;
  if (replace === undefined) return editPlan(add ?? [], remove ?? [], options);
  if (add || remove) throw new TypeError('replace cannot be combined with add or remove');
  return replacePlan(replace, options);
}

function refuseRepair({ repair }: PlanOptions): void {
  if (repair) throw new TypeError('repair needs a write of the whole list: a replace, a rollback or copyV2');
}
