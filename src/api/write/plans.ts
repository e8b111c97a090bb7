// Each public write as a plan. Making one checks the shape of its arguments.

import { requireTypes } from '../../support/options.js';
import { requireShardCount } from '../settings.js';
import { editing, repairing, replacing, resharding } from './drafts.js';
import { KeywordInput } from './keyword-input.js';
import type { Changes } from './types.js';
import type { Plan } from './writes.js';

const CHANGE_FIELDS = ['add', 'remove', 'replace'];

export function replacePlan(keywords: Iterable<string>, repair = false): Plan {
  requireTypes('boolean', { repair });
  const input = new KeywordInput(keywords);
  return async (caseSensitive, task) =>
    (repair ? repairing : replacing)(await input.toBuckets(caseSensitive, task));
}

export function editPlan(add: Iterable<string>, remove: Iterable<string>): Plan {
  const [added, removed] = [new KeywordInput(add), new KeywordInput(remove)];
  return async (caseSensitive, task) =>
    editing(await added.toBuckets(caseSensitive, task), await removed.toBuckets(caseSensitive, task));
}

export function reshardPlan(shardCount: number): Plan {
  requireShardCount(shardCount);
  return async () => resharding(shardCount);
}

/** A misspelt field must not pass for a write that changes nothing. */
export function changesPlan(changes: Changes): Plan {
  const fields = typeof changes === 'object' && changes !== null ? Object.keys(changes) : [];
  const isEmpty = fields.every((field) => changes[field as keyof Changes] === undefined);
  if (isEmpty || !fields.every((field) => CHANGE_FIELDS.includes(field))) {
    throw new TypeError('changes must be { add, remove } or { replace }, each a list of keywords');
  }
  const { add, remove, replace } = changes;
  if (replace === undefined) return editPlan(add ?? [], remove ?? []);
  if (add || remove) throw new TypeError('replace cannot be combined with add or remove');
  return replacePlan(replace);
}
