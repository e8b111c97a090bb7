import type { Policy } from 'acor-wasm';
import type { ComponentChildren, JSX } from 'preact';
import { ACTIONS, partsOf, ruleKey } from '../../../shared/policy.js';
import { ACTION_WORDS, countEntries, quoted } from '../../../shared/words.js';
import {
  COMPARISONS,
  NEW_TEST,
  problemsOf,
  type RuleForm,
  type RuleProblems,
  type TestForm,
  toForm,
  toRule,
} from '../../forms/rule-form.js';
import { type Editing, Editor, type Subject } from '../../parts/editor.js';
import { Choice, Problem, RowButton, Switch, TextArea, TextField } from '../../parts/fields.js';
import { PolicyParts } from '../../parts/policy.js';
import { contextFieldsOf } from '../../parts/verdicts.js';
import { useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';

export interface PartEditorProps {
  open: Open;
  part: Policy | undefined;
  onOpen(part: Policy | undefined): void;
  onClose(): void;
}

export const ACTION_CHOICES = ACTIONS.toReversed().map((value) => ({
  value,
  label: ACTION_WORDS[value].label,
}));
const COMPARISON_CHOICES = Object.entries(COMPARISONS).map(([value, label]) => ({
  value: value as TestForm['comparison'],
  label,
}));
const MAX_LABEL_LENGTH = 200;

const keyOf = (part: Policy | undefined): string | undefined => part?.rules && ruleKey(part.rules[0].name);

export function RuleEditor(props: PartEditorProps): JSX.Element {
  const { open, part } = props;
  const subject: Subject<Policy, RuleForm, RuleProblems> = {
    idOf: (stored) => keyOf(stored) ?? 'new rule',
    toForm: (stored) => toForm(stored?.rules?.[0]),
    problemsOf,
    currentOf: async (shown) => partsOf(open.overview.policy).get(keyOf(shown) ?? ''),
    save: (shown, form) =>
      open.workspace.savePart(keyOf(shown), shown, { rules: [toRule(form, shown?.rules?.[0])] }),
    show: (stored) => <PolicyParts policy={stored} />,
  };
  return (
    <Editor {...props} title={part ? 'Edit a rule' : 'Add a rule'} subject={subject} opened={part}>
      {(editing) => <Fields open={open} {...editing} />}
    </Editor>
  );
}

function Fields({
  open,
  form,
  set,
  errors,
}: Editing<Policy, RuleForm, RuleProblems> & { open: Open }): JSX.Element {
  const dataFields = useAnswer(() => open.workspace.suggestions(), []).value ?? new Map();
  const hides = form.action === 'mask' || form.action === 'block' || form.replacement !== null;
  return (
    <>
      <div class="pair">
        <TextField
          label="Name"
          hint="Verdicts and hits name it."
          maxLength={MAX_LABEL_LENGTH}
          value={form.name}
          error={errors.name}
          onChange={(name) => set({ name })}
        />
        <Choice
          label="Action"
          hint={ACTION_WORDS[form.action].example}
          choices={ACTION_CHOICES}
          value={form.action}
          onChange={(action) => set({ action })}
        />
      </div>
      <Tests
        legend="For entries whose data fits"
        subject="Data"
        known={dataFields}
        tests={form.when}
        error={errors.when}
        onChange={(when) => set({ when })}
      >
        Such as “category is scam, phishing”. With no test, it is for every entry.{' '}
        <Fitting open={open} form={form} />
      </Tests>
      <Tests
        legend="Only where the message was sent"
        subject="Context"
        known={contextFieldsOf([open.overview.policy])}
        tests={form.context}
        error={errors.context}
        onChange={(context) => set({ context })}
      >
        Such as “channel is not adults”. Ask what your programs pass: a test of a name that they do not pass
        always fits.
      </Tests>
      {hides && (
        <Switch
          label="Hide a match behind a text, in place of stars"
          value={form.replacement !== null}
          onChange={(isOn) => set({ replacement: isOn ? '[removed]' : null })}
        />
      )}
      {form.replacement !== null && (
        <TextField
          label="Text to show"
          maxLength={MAX_LABEL_LENGTH}
          value={form.replacement}
          onChange={(replacement) => set({ replacement })}
        />
      )}
      <TextArea
        label="Allowed phrases"
        hint="One a line. This rule does not apply inside them."
        rows={2}
        value={form.allow}
        onChange={(allow) => set({ allow })}
      />
      <TextField
        type="datetime-local"
        label="Ends at"
        hint="In your time zone. Leave it empty for no end."
        value={form.until}
        onChange={(until) => set({ until })}
      />
      <Switch
        label="Switched on"
        hint="While it is off, the entries that only this rule is for do nothing."
        value={form.enabled}
        onChange={(enabled) => set({ enabled })}
      />
    </>
  );
}

function Fitting({ open, form }: { open: Open; form: RuleForm }): JSX.Element {
  const when = problemsOf(form).when ? undefined : toRule({ ...form, context: [] }, undefined).when;
  const { value } = useAnswer(
    async () => when && open.workspace.entriesFitting(when),
    [open.overview, JSON.stringify(when)],
  );
  const examples = value && `${value.total > value.items.length ? ', such as' : ':'} ${quoted(value.items)}`;
  return (
    <bdi class="keyword" role="status">
      {value && (value.total === 0 ? 'No entry fits.' : `It is for ${countEntries(value.total)}${examples}.`)}
    </bdi>
  );
}

interface TestsProps {
  legend: string;
  subject: string;
  /** Names to suggest, each with its values. */
  known: Map<string, string[]>;
  tests: TestForm[];
  error?: string;
  onChange(tests: TestForm[]): void;
  children: ComponentChildren;
}

function Tests({ legend, subject, known, tests, error, onChange, children }: TestsProps): JSX.Element {
  const set = (index: number, change: Partial<TestForm>): void =>
    onChange(tests.with(index, { ...tests[index], ...change }));
  return (
    <fieldset>
      <legend>{legend}</legend>
      <p class="hint">{children}</p>
      {tests.map(({ field, comparison, values }, i) => (
        <div class="test tight" key={i}>
          <TextField
            label={`${subject} name ${i + 1}`}
            suggestions={[...known.keys()]}
            value={field}
            onChange={(field) => set(i, { field })}
          />
          <Choice
            label={`${subject} test ${i + 1}`}
            choices={COMPARISON_CHOICES}
            value={comparison}
            onChange={(comparison) => set(i, { comparison })}
          />
          <TextField
            label={`${subject} value ${i + 1}`}
            suggestions={known.get(field) ?? []}
            value={values}
            onChange={(values) => set(i, { values })}
          />
          <RowButton
            label="Remove"
            subject={`${subject.toLowerCase()} test ${i + 1}`}
            onClick={() => onChange(tests.toSpliced(i, 1))}
          />
        </div>
      ))}
      <Problem>{error}</Problem>
      <button type="button" onClick={() => onChange([...tests, NEW_TEST])}>
        Add a {subject.toLowerCase()} test
      </button>
    </fieldset>
  );
}
