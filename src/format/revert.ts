// Takes one change of a record back, out of a state that later changes may have reached.
//
// A record is seen as a set of named parts: its entries, or a policy's rules, phrases, folds and other fields. A part is
// reverted if it is still as the change left it. One that was changed again stays, since that is later work.
import { type Details, decodeDetails, encodeDetails, POLICY_KEY, withEntries } from './details.js';
import { decodePolicy, encodePolicy, normalizePolicy, type PolicyRule } from './policy.js';
import type { KeywordChange } from './v3/content.js';

/** Equal parts are equal strings. */
type Parts = Map<string, string>;

export interface Reverted {
  /** `undefined` where the record goes. */
  readonly details: Details | undefined;
  /** Names of the parts that stay as they are. */
  readonly skipped: readonly string[];
}

export function revert({ keyword: key, before, after }: KeywordChange, now: Details | undefined): Reverted {
  if (now === after || now === before) return { details: before, skipped: [] };
  const isPolicy = key === POLICY_KEY;
  if (isPolicy && now === undefined) return { details: now, skipped: ['all of it'] };
  const [earlier, later, parts] = [before, after, now].map(
    (details): Parts =>
      details === undefined ? new Map() : isPolicy ? policyParts(details) : entryParts(key, details),
  );
  const skipped: string[] = [];
  let isChanged = false;
  for (const name of new Set([...earlier.keys(), ...later.keys()])) {
    const part = earlier.get(name);
    if (part === later.get(name) || part === parts.get(name)) continue;
    if (parts.get(name) !== later.get(name)) {
      skipped.push(name);
      continue;
    }
    isChanged = true;
    if (part === undefined) parts.delete(name);
    else parts.set(name, part);
  }
  return { details: !isChanged ? now : isPolicy ? joinPolicy(parts) : joinEntries(key, parts), skipped };
}

function entryParts(key: string, details: Details): Parts {
  const entries = decodeDetails(key, details);
  return new Map(entries.map((entry) => [entry.caseSensitive ? entry.keyword : '', encodeDetails([entry])]));
}

function joinEntries(key: string, parts: Parts): Details | undefined {
  const entries = [...parts.values()].flatMap((details) => decodeDetails(key, details));
  return entries.length > 0 ? encodeDetails(withEntries([], entries)) : undefined;
}

/** Each part is a policy's field with one value, or with a list of one. */
function policyParts(details: Details): Parts {
  const parts: Parts = new Map();
  for (const [field, value] of Object.entries(decodePolicy(details))) {
    if (!Array.isArray(value)) parts.set(field, JSON.stringify([field, value]));
    for (const item of Array.isArray(value) ? (value as (string | PolicyRule)[]) : []) {
      const name =
        typeof item === 'string'
          ? `${field} ${JSON.stringify(item)}`
          : `the rule ${JSON.stringify(item.name)}`;
      parts.set(name, JSON.stringify([field, [item]]));
    }
  }
  return parts;
}

function joinPolicy(parts: Parts): Details {
  const policy: Record<string, unknown> = {};
  for (const part of parts.values()) {
    const [field, value] = JSON.parse(part);
    const items = policy[field];
    if (Array.isArray(items)) items.push(...value);
    else policy[field] = value;
  }
  return encodePolicy(normalizePolicy(policy));
}
