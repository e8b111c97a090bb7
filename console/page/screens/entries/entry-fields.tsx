// The groups of fields in an entry's form.
import type { JSX } from 'preact';
import type { DataField } from '../../../shared/values.js';
import { CHECKSUM_LABELS } from '../../../shared/words.js';
import { type ConditionForm, type EntryForm, NEW_CONDITION } from '../../forms/entry-form.js';
import { Choice, Problem, RowButton, Switch, TextArea, TextField } from '../../parts/fields.js';
import { useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';

const EMPTY_FIELD: DataField = { name: '', value: '' };
const CONDITION_KINDS: { value: ConditionForm['kind']; label: string }[] = [
  { value: 'near', label: 'Only near one of these' },
  { value: 'unless', label: 'Never near one of these' },
];
const SYNTAX = [
  ['nitro|robux', 'one or the other'],
  ['free (nitro|robux)', 'brackets group'],
  ['\\d  \\w  \\s  .', 'a digit, a letter or digit, a space, any character'],
  ['[a-f0-9]', 'one of these characters'],
  ['?  +  *  {3,5}', 'after any of those: optional, one or more, any number, three to five'],
  ['\\b', 'the edge of a word'],
  ['\\.  \\?  \\(', 'the sign itself'],
];

export function PatternHelp(): JSX.Element {
  return (
    <details>
      <summary>How to write a pattern</summary>
      <ul class="lines">
        {SYNTAX.map(([written, meaning]) => (
          <li key={written}>
            <code class="keyword">{written}</code> {meaning}
          </li>
        ))}
      </ul>
    </details>
  );
}

export function PatternFields({
  form,
  set,
  error,
}: {
  form: EntryForm;
  set(change: Partial<EntryForm>): void;
  error?: string;
}): JSX.Element {
  const flag = (letter: string) => ({
    value: form.flags.includes(letter),
    onChange: (isOn: boolean) => set({ flags: form.flags.replace(letter, '') + (isOn ? letter : '') }),
  });
  const checks = Object.entries({ '': 'None', ...CHECKSUM_LABELS }).map(([value, label]) => ({
    value,
    label,
  }));
  return (
    <>
      <Switch
        label="Line by line"
        hint="^ and $ are the start and end of each line, not of the message."
        {...flag('m')}
      />
      <Switch label="Across lines" hint="A dot also stands for a line break." {...flag('s')} />
      <div class="pair">
        <Choice
          label="Check digits"
          hint="A match counts only if they are right."
          choices={checks}
          value={form.check}
          onChange={(check) => set({ check })}
        />
        <TextField
          label="Least randomness"
          hint="In bits a character. Keys have about 4, and words about 3."
          value={form.minEntropy}
          error={error}
          onChange={(minEntropy) => set({ minEntropy })}
        />
      </div>
    </>
  );
}

export function ConditionFields(props: {
  conditions: ConditionForm[];
  error?: string;
  onChange(conditions: ConditionForm[]): void;
}): JSX.Element {
  const { conditions, onChange } = props;
  const set = (index: number, change: Partial<ConditionForm>): void =>
    onChange(conditions.with(index, { ...conditions[index], ...change }));
  return (
    <fieldset>
      <legend>Words around it</legend>
      <p class="hint">
        For example, “shoot” only near “school”, and never near “photo”. Every condition must hold. A distance
        leaves out the spaces and signs that the policy sees through.
      </p>
      {conditions.map(({ kind, phrases, patterns, within }, i) => (
        <div class="group pair tight" key={i}>
          <Choice
            label={`Condition ${i + 1}`}
            choices={CONDITION_KINDS}
            value={kind}
            onChange={(kind) => set(i, { kind })}
          />
          <TextField
            label={`Distance ${i + 1}, in characters`}
            value={within}
            onChange={(within) => set(i, { within })}
          />
          <TextArea
            label={`Phrases ${i + 1}, one a line`}
            rows={2}
            value={phrases}
            onChange={(phrases) => set(i, { phrases })}
          />
          <TextArea
            label={`Patterns ${i + 1}, one a line`}
            rows={2}
            value={patterns}
            onChange={(patterns) => set(i, { patterns })}
          />
          <div>
            <RowButton
              label="Remove"
              subject={`condition ${i + 1}`}
              onClick={() => onChange(conditions.toSpliced(i, 1))}
            />
          </div>
        </div>
      ))}
      <Problem>{props.error}</Problem>
      <button type="button" onClick={() => onChange([...conditions, NEW_CONDITION])}>
        Add a condition
      </button>
    </fieldset>
  );
}

export function DataFields(props: {
  open: Open;
  fields: DataField[];
  error?: string;
  onChange(fields: DataField[]): void;
}): JSX.Element {
  const known = useAnswer(() => props.open.workspace.suggestions(), []).value;
  // There is always an empty row to type the next value in.
  const last = props.fields.at(-1);
  const fields = last && last.name + last.value === '' ? props.fields : [...props.fields, EMPTY_FIELD];
  const set = (index: number, change: Partial<DataField>): void =>
    props.onChange(fields.with(index, { ...fields[index], ...change }));
  return (
    <fieldset>
      <legend>Data</legend>
      <p class="hint">
        Such as a category or a severity. The policy’s rules choose entries by it. Empty a row to remove it.
      </p>
      {fields.map(({ name, value }, i) => (
        <div class="pair tight" key={i}>
          <TextField
            label={`Name ${i + 1}`}
            suggestions={[...(known?.keys() ?? [])]}
            value={name}
            onChange={(name) => set(i, { name })}
          />
          <TextField
            label={`Value ${i + 1}`}
            suggestions={known?.get(name) ?? []}
            value={value}
            onChange={(value) => set(i, { value })}
          />
        </div>
      ))}
      <Problem>{props.error}</Problem>
    </fieldset>
  );
}
