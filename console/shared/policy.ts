// A policy as parts: each of its settings, and each of its rules. A part is a policy with that alone. Parts are
// drafted and compared one by one, so two people who change different rules do not conflict.
import type { Action, Policy } from 'acor-wasm';

export const SETTINGS = ['wholeWord', 'folds', 'allow', 'otherwise'] as const;
export type Setting = (typeof SETTINGS)[number];

/** Weakest first. */
export const ACTIONS: Action[] = ['log', 'mask', 'review', 'block'];

/** A keyword is trimmed, so none starts like this. */
const PREFIX = ' policy ';

export const settingKey = (setting: Setting): string => PREFIX + setting;
export const ruleKey = (name: string): string => `${PREFIX}rule ${name}`;
export const isPartKey = (key: string): boolean => key.startsWith(PREFIX);

export function partsOf(policy: Policy | undefined): Map<string, Policy> {
  const parts = new Map<string, Policy>();
  for (const setting of SETTINGS) {
    if (policy?.[setting] !== undefined) parts.set(settingKey(setting), { [setting]: policy[setting] });
  }
  for (const rule of policy?.rules ?? []) parts.set(ruleKey(rule.name), { rules: [rule] });
  return parts;
}

export function policyOf(parts: Policy[]): Policy | undefined {
  const rules = parts.flatMap((part) => part.rules ?? []);
  return parts.length === 0 ? undefined : Object.assign({}, ...parts, rules.length > 0 && { rules });
}

/** The names of the folds in each group that a policy may name. */
export type FoldGroups = Record<'spelling' | 'moderation' | 'all', string[]>;

export function expandFolds(names: readonly string[] | undefined, groups: FoldGroups): string[] {
  return [...new Set(names?.flatMap((name) => groups[name as keyof FoldGroups] ?? name))];
}
