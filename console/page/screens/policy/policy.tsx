import type { Policy, PolicyRule } from 'acor-wasm';
import type { JSX } from 'preact';
import type { PolicyRow } from '../../../shared/model.js';
import { type Setting, settingKey } from '../../../shared/policy.js';
import { SETTING_LABELS } from '../../../shared/words.js';
import { Chip, StateChip } from '../../parts/entries.js';
import { Problem, RowButton } from '../../parts/fields.js';
import { Paged, Result, Table } from '../../parts/frames.js';
import { PolicyParts, RuleTerms, SettingValue } from '../../parts/policy.js';
import { type EarlierOptions, policyOfOptions } from '../../state/earlier.js';
import { bound, kept } from '../../state/kept.js';
import { useAction, useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { RuleEditor } from './rule-editor.js';
import { SettingEditor } from './setting-editor.js';

/** Without `setting`, a rule is being edited. */
type Edited = { setting?: Setting; part?: Policy } | false;

export function PolicyScreen(open: Open): JSX.Element {
  const { overview, workspace, place, isReadOnly } = open;
  const { value: edited, onChange: edit } = bound(kept<Edited>(`${place} editing policy`, false));
  const policy = useAnswer(() => workspace.policyRows(), [overview]);
  const unused = useAnswer(() => workspace.unusedRules(), [overview]).value ?? [];
  const actions = isReadOnly ? [] : ['Actions'];
  const editor = edited &&
    !isReadOnly && {
      open,
      part: edited.part,
      onOpen: (part?: Policy) => edit({ ...edited, part }),
      onClose: () => edit(false),
    };
  return (
    <Result answer={policy}>
      {({ rows, foldGroups }) => {
        const settingRow = (setting: Setting): JSX.Element => {
          const row = rows.find(({ key }) => key === settingKey(setting));
          const part = row?.state === 'removed' ? undefined : row?.part;
          return (
            <tr key={setting}>
              <td>
                <span class="keyword">{SETTING_LABELS[setting]}</span>{' '}
                <StateChip state={row?.state && 'changed'} />
              </td>
              <td>
                <SettingValue setting={setting} policy={part} />
              </td>
              {!isReadOnly && (
                <td class="buttons">
                  <RowButton
                    label="Edit"
                    subject={SETTING_LABELS[setting]}
                    onClick={() => edit({ setting, part })}
                  />
                </td>
              )}
            </tr>
          );
        };
        return (
          <>
            {!isReadOnly && <EarlierOptionsOffer {...open} />}
            <section class="card">
              <h2>What is done about a match</h2>
              <p class="hint">
                Every rule that fits applies, and the strongest wins: Block, then Review, Mask and Log only.
                Their order does not matter.
              </p>
              <Paged of="rules" all={rows.filter(({ part }) => part.rules)}>
                {(rules) => (
                  <Table class="entries" headings={['Rule', 'What it does', ...actions]}>
                    {rules.map((row) => (
                      <RuleRow
                        key={row.key}
                        {...{ open, row, unused }}
                        onEdit={() => edit({ part: row.part })}
                      />
                    ))}
                    {settingRow('otherwise')}
                  </Table>
                )}
              </Paged>
              {!isReadOnly && (
                <p>
                  <button type="button" class="main" onClick={() => edit({})}>
                    Add a rule
                  </button>
                </p>
              )}
            </section>
            <section class="card">
              <h2>How messages are searched</h2>
              <Table class="entries" headings={['Setting', 'Value', ...actions]}>
                {(['wholeWord', 'folds', 'allow'] as const).map(settingRow)}
              </Table>
            </section>
            {overview.draft.policy > 0 && (
              <p class="hint">
                Marked rows are not live until you <a href="#draft">publish the draft</a>.
              </p>
            )}
            {editor &&
              (edited.setting ? (
                <SettingEditor {...editor} setting={edited.setting} foldGroups={foldGroups} />
              ) : (
                <RuleEditor {...editor} />
              ))}
          </>
        );
      }}
    </Result>
  );
}

function RuleRow({
  open,
  row,
  unused,
  onEdit,
}: {
  open: Open;
  row: PolicyRow;
  unused: string[];
  onEdit(): void;
}): JSX.Element {
  const { key, part, state } = row;
  const rule = part.rules?.[0] as PolicyRule;
  const action = useAction('The edit');
  const isRemoved = state === 'removed';
  const toggle = () =>
    isRemoved ? open.workspace.restore(key) : open.workspace.savePart(key, part, undefined);
  return (
    <tr class={isRemoved ? 'gone' : undefined}>
      <td>
        <bdi class="keyword">{rule.name}</bdi> <StateChip state={state} />
      </td>
      <td>
        <RuleTerms rule={rule} />{' '}
        {unused.includes(rule.name) && <Chip kind="changed" label="No entry fits this rule" />}
        <Problem>{action.error}</Problem>
      </td>
      {!open.isReadOnly && (
        <td class="buttons">
          {!isRemoved && <RowButton label="Edit" subject={`rule ${rule.name}`} onClick={onEdit} />}
          <RowButton
            label={isRemoved ? 'Restore' : 'Remove'}
            subject={`rule ${rule.name}`}
            onClick={() => action.run(toggle)}
          />
        </td>
      )}
    </tr>
  );
}

function EarlierOptionsOffer({ workspace, place }: Open): JSX.Element | null {
  const options = bound(kept<EarlierOptions | undefined>(`${place} options`, undefined));
  const action = useAction('The edit');
  if (!options.value) return null;
  const policy = policyOfOptions(options.value);
  const forget = (): void => options.onChange(undefined);
  return (
    <section class="notice" aria-label="Your earlier options">
      <p>
        You had set these options on the Try screen, where programs could not see them. They can now be part
        of the policy.
      </p>
      <PolicyParts policy={policy} />
      <Problem>{action.error}</Problem>
      <button type="button" onClick={() => action.run(() => workspace.addToPolicy(policy).then(forget))}>
        Put them in the draft
      </button>
      <button type="button" onClick={forget}>
        Forget them
      </button>
    </section>
  );
}
