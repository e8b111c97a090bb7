// Discord's AutoMod rules, as its API lists them, become entries and a policy.
// https://docs.discord.com/developers/resources/auto-moderation
import { isPlainObject } from '../../format/fields.js';
import type { Action, PolicyRule } from '../../format/policy.js';
import { Collector, type Reading } from '../entries/collector.js';
import type { Field } from '../entries/columns.js';
import { withoutWildcards } from '../entries/wildcards.js';
import type { ListFile } from '../list-file.js';
import { checkPolicy } from '../policy.js';
import { listSome, quote } from '../problems.js';
import type { Document, Path } from './json-text.js';

type DiscordRule = Record<string, unknown>;

/** The other triggers are Discord's own word sets, spam, mentions, and members' profiles. */
const KEYWORD_TRIGGER = 1;
const [BLOCK_MESSAGE, SEND_ALERT_MESSAGE, TIMEOUT] = [1, 2, 3];
/** The field of an entry's data that names its rules. */
const RULES_FIELD = 'automod';
/** Discord's `\w`, `\d` and `\b` are Unicode. */
const UNICODE_CLASSES = '(?u)';

export function isAutoMod(root: unknown): boolean {
  const [first] = Array.isArray(root) ? root : [root];
  return (
    isPlainObject(first) && 'trigger_type' in first && ('trigger_metadata' in first || 'actions' in first)
  );
}

export async function readAutoMod(file: ListFile, { root, lineOf }: Document): Promise<Reading> {
  const keywordsAlone = file.options.entries === false;
  const paths: Path[] = [];
  const collector = new Collector(file, {
    statedCase: false,
    lineOf: (place) => lineOf(paths[place]),
    wildcards: !keywordsAlone,
    gather: true,
  });
  const rules: PolicyRule[] = [];
  const names = new Set<string>();
  const leftOut: string[] = [];
  const patterns: Parameters<Collector['addPattern']>[] = [];

  for (const [index, rule] of [root].flat().entries()) {
    const top = Array.isArray(root) ? [index] : [];
    if (!isPlainObject(rule) || typeof rule.trigger_type !== 'number')
      throw file.error(lineOf(top), 'an AutoMod rule needs a number for trigger_type');
    /** The strings at a path in the rule, each with its place for the collector. */
    const listAt = (...path: string[]): [text: string, place: number][] => {
      const list =
        path.reduce<unknown>((value, name) => (value as DiscordRule | undefined)?.[name], rule) ?? [];
      if (!Array.isArray(list) || list.some((item) => typeof item !== 'string'))
        throw file.error(lineOf([...top, ...path]), `${path.at(-1)} must be an array of strings`);
      return list.map((text, i) => [text, paths.push([...top, ...path, i]) - 1]);
    };
    const literalOf = ([text, place]: [string, number]): string => {
      try {
        return withoutWildcards(text);
      } catch (error) {
        throw file.error(lineOf(paths[place]), (error as Error).message);
      }
    };

    const title = String(rule.name || 'rule');
    if (rule.trigger_type !== KEYWORD_TRIGGER) {
      leftOut.push(title);
      continue;
    }
    const keywords = listAt('trigger_metadata', 'keyword_filter');
    if (keywordsAlone) {
      for (const keyword of keywords) collector.add(literalOf(keyword), keyword[1]);
      continue;
    }
    // Discord lets two rules share a name.
    const name = names.has(title) ? `${title} (${index + 1})` : title;
    names.add(name);
    const fields: Field[] = [{ name: RULES_FIELD, role: undefined, value: [name] }];
    for (const [keyword, place] of keywords) collector.add(keyword, place, fields);
    for (const [pattern, place] of listAt('trigger_metadata', 'regex_patterns'))
      patterns.push([UNICODE_CLASSES + pattern, place, fields]);

    const allowed = listAt('trigger_metadata', 'allow_list');
    const starred = allowed.find((phrase) => literalOf(phrase) !== phrase[0].trim());
    if (starred) {
      const reason = `the allowed ${quote(starred[0])} excuses only matches inside ${quote(literalOf(starred))}`;
      file.warn(lineOf(paths[starred[1]]), reason);
    }
    const exemptions = [
      ['channel', listAt('exempt_channels')] as const,
      ['roles', listAt('exempt_roles')] as const,
    ].flatMap(([field, ids]) => (ids.length > 0 ? [[field, { not: ids.map(([id]) => id) }]] : []));
    rules.push({
      name,
      when: { [RULES_FIELD]: name },
      context: exemptions.length > 0 ? Object.fromEntries(exemptions) : undefined,
      action: actionOf(rule),
      allow: allowed.length > 0 ? allowed.map(literalOf) : undefined,
      enabled: rule.enabled === false ? false : undefined,
    });
  }
  for (const pattern of patterns) collector.addPattern(...pattern);
  if (leftOut.length > 0)
    file.warn(
      undefined,
      `left out the rules that are not keywords for messages: ${listSome(leftOut, quote)}`,
    );
  return {
    ...(await collector.finish(keywordsAlone ? [] : ['pattern', `data.${RULES_FIELD}`])),
    format: 'automod',
    caseSensitive: false,
    policy: keywordsAlone ? undefined : checkPolicy(file, { rules }, () => undefined),
  };
}

/** An alert alone lets the message through, and shows it to the moderators. */
function actionOf({ actions }: DiscordRule): Action {
  const types = [actions].flat().map((action) => (isPlainObject(action) ? action.type : undefined));
  if (types.includes(BLOCK_MESSAGE) || types.includes(TIMEOUT)) return 'block';
  return types.includes(SEND_ALERT_MESSAGE) ? 'review' : 'log';
}
