// The entries that a rule is for. The library judges: each distinct value of the tested fields gets a made-up keyword,
// and those are checked under the rule.
import { createMatcher, type PolicyRule } from 'acor-wasm';
import { nameOf } from '../../shared/entries.js';
import type { Page } from '../../shared/model.js';
import type { Contents } from '../list/contents.js';

const NAMED_ENTRIES = 5;

export async function entriesFitting(
  contents: Contents,
  when: NonNullable<PolicyRule['when']>,
): Promise<Page<string>> {
  const tested = Object.keys(when).map((name) => name.toLowerCase());
  const groups = new Map<string, Page<string>>();
  for (const entry of contents.entries()) {
    const fields =
      typeof entry.data === 'object' && !Array.isArray(entry.data) ? Object.entries(entry.data ?? {}) : [];
    const values = JSON.stringify(fields.filter(([name]) => tested.includes(name.toLowerCase())));
    const group = groups.get(values) ?? { items: [], total: 0 };
    if (group.total++ < NAMED_ENTRIES) group.items.push(nameOf(entry));
    groups.set(values, group);
  }
  const keywordAt = (index: number): string => `<${index}>`;
  const matcher = await createMatcher(
    [...groups.keys()].map((values, i) => ({
      keyword: keywordAt(i),
      data: Object.fromEntries(JSON.parse(values)),
    })),
    { policy: { rules: [{ name: 'tested', when, action: 'block' }], otherwise: 'log' } },
  );
  const fitting = [...groups.values()].filter((_, i) => matcher.check(keywordAt(i)).action === 'block');
  return {
    items: fitting
      .flatMap(({ items }) => items)
      .sort()
      .slice(0, NAMED_ENTRIES),
    total: fitting.reduce((sum, { total }) => sum + total, 0),
  };
}
