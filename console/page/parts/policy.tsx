// The parts of a policy, in sentences.
import type { Action, Policy, PolicyRule } from 'acor-wasm';
import type { ComponentChildren, JSX } from 'preact';
import { partsOf, SETTINGS, type Setting } from '../../shared/policy.js';
import { ACTION_WORDS, boundaryOf, foldLabel, quoted, SETTING_LABELS, timeOf } from '../../shared/words.js';
import { COMPARISONS, testForms } from '../forms/rule-form.js';
import { Chip } from './entries.js';

export function ActionChip({ action }: { action: Action | 'pass' }): JSX.Element {
  return <span class={`chip action ${action}`}>{ACTION_WORDS[action].label}</span>;
}

export function settingOf(part: Policy): Setting | undefined {
  return SETTINGS.find((setting) => part[setting] !== undefined);
}

export function titleOf(part: Policy): string {
  const setting = settingOf(part);
  return setting ? SETTING_LABELS[setting] : `rule ${part.rules?.[0].name}`;
}

/** Where the policy lacks the setting, this is what programs then do. */
export function SettingValue({
  setting,
  policy = {},
}: {
  setting: Setting;
  policy: Policy | undefined;
}): ComponentChildren {
  const { wholeWord = false, folds = [], allow = [], otherwise = 'block' } = policy;
  const chips = (labels: string[], none: string): ComponentChildren =>
    labels.length === 0 ? (
      <span class="hint">{none}</span>
    ) : (
      labels.map((label) => <Chip key={label} label={label} kind="rule" />)
    );
  if (setting === 'otherwise') return <ActionChip action={otherwise} />;
  if (setting === 'wholeWord') return chips([boundaryOf(wholeWord).label], '');
  if (setting === 'folds') return chips(folds.map(foldLabel), 'None are seen through');
  return chips(allow.length > 0 ? [quoted(allow)] : [], 'None');
}

function testsOf(tests: PolicyRule['when']): string {
  return testForms(tests)
    .map(({ field, comparison, values }) => `${field} ${COMPARISONS[comparison]} ${values}`)
    .join(' and ');
}

export function RuleTerms({ rule }: { rule: PolicyRule }): JSX.Element {
  const { action, replacement, allow = [], until, enabled } = rule;
  const [when, context] = [testsOf(rule.when), testsOf(rule.context)];
  const hasEnded = until !== undefined && Date.parse(until) <= Date.now();
  return (
    <>
      <ActionChip action={action} />{' '}
      <bdi>
        {when ? `entries whose ${when}` : 'every entry'}
        {context && `, where ${context}`}
      </bdi>{' '}
      {replacement !== undefined && <Chip kind="rule" label={`Shown as “${replacement}”`} />}
      {allow.length > 0 && <Chip kind="rule" label={`Except in ${quoted(allow)}`} />}
      {until && (
        <Chip
          kind={hasEnded ? 'changed' : 'rule'}
          label={`${hasEnded ? 'Ended' : 'Until'} ${timeOf(until)}`}
        />
      )}
      {enabled === false && <Chip kind="changed" label="Switched off" />}
    </>
  );
}

export function PolicyParts({ policy }: { policy: Policy }): JSX.Element {
  return (
    <>
      {[...partsOf(policy)].map(([key, part]) => {
        const [setting, rule] = [settingOf(part), part.rules?.[0] as PolicyRule];
        return (
          <div key={key}>
            <bdi class="keyword">{setting ? SETTING_LABELS[setting] : `Rule “${rule.name}”`}</bdi>{' '}
            {setting ? <SettingValue setting={setting} policy={part} /> : <RuleTerms rule={rule} />}
          </div>
        );
      })}
    </>
  );
}
