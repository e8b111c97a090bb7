import type { Action, Policy, WholeWord } from 'acor-wasm';
import type { JSX } from 'preact';
import { linesOf } from '../../../shared/lines.js';
import { expandFolds, type FoldGroups, partsOf, type Setting, settingKey } from '../../../shared/policy.js';
import {
  ACTION_WORDS,
  BOUNDARIES,
  boundaryOf,
  type Described,
  DISGUISE_FOLDS,
  GRAMMAR_FOLDS,
  SETTING_LABELS,
  SPELLING_FOLDS,
} from '../../../shared/words.js';
import { Editor, type Subject } from '../../parts/editor.js';
import { Choice, RowButton, Switch, TextArea } from '../../parts/fields.js';
import { PolicyParts } from '../../parts/policy.js';
import { ACTION_CHOICES, type PartEditorProps } from './rule-editor.js';

interface SettingsForm {
  wholeWord: WholeWord;
  folds: string[];
  allow: string;
  otherwise: Action;
}

/** A group's name stands for its folds where all are chosen, so that the policy also gets those that it gains. */
function compactFolds(names: string[], groups: FoldGroups): string[] {
  const group = (['moderation', 'spelling'] as const).find((one) =>
    groups[one].every((name) => names.includes(name)),
  );
  return group ? [group, ...names.filter((name) => !groups[group].includes(name))] : names;
}

export function SettingEditor(
  props: PartEditorProps & { setting: Setting; foldGroups: FoldGroups },
): JSX.Element {
  const { open, setting, foldGroups } = props;
  const toForm = ({
    wholeWord = false,
    folds,
    allow = [],
    otherwise = 'block',
  }: Policy = {}): SettingsForm => ({
    ...{ wholeWord, otherwise },
    folds: expandFolds(folds, foldGroups).sort(),
    allow: allow.join('\n'),
  });
  const isSame = (a: SettingsForm, b: SettingsForm): boolean =>
    JSON.stringify(a[setting]) === JSON.stringify(b[setting]);
  // A setting at its default is left out, so that a list with no policy stays one.
  const toPart = (form: SettingsForm, shown: Policy | undefined): Policy | undefined => {
    if (isSame(form, toForm(shown))) return shown;
    const values = { ...form, folds: compactFolds(form.folds, foldGroups), allow: linesOf(form.allow) };
    return isSame({ ...form, allow: form.allow.trim() }, toForm())
      ? undefined
      : { [setting]: values[setting] };
  };
  const subject: Subject<Policy, SettingsForm, object> = {
    idOf: () => settingKey(setting),
    toForm,
    problemsOf: () => ({}),
    currentOf: async () => partsOf(open.overview.policy).get(settingKey(setting)),
    save: (shown, form) => open.workspace.savePart(settingKey(setting), shown, toPart(form, shown)),
    show: (part) => <PolicyParts policy={part} />,
  };
  return (
    <Editor {...props} title={SETTING_LABELS[setting]} subject={subject} opened={props.part}>
      {({ form, set }) => FIELDS[setting](form, set)}
    </Editor>
  );
}

const FIELDS: Record<
  Setting,
  (form: SettingsForm, set: (change: Partial<SettingsForm>) => void) => JSX.Element
> = {
  wholeWord: ({ wholeWord }, set) => (
    <Choice
      label="Keywords are found"
      hint={`${boundaryOf(wholeWord).example} An entry’s own choice comes first.`}
      choices={BOUNDARIES}
      value={wholeWord}
      onChange={(wholeWord) => set({ wholeWord })}
    />
  ),
  folds: ({ folds }, set) => {
    const props = { folds, onChange: (names: string[]) => set({ folds: names.sort() }) };
    return (
      <>
        <FoldSwitches legend="Other spellings" described={SPELLING_FOLDS} {...props} />
        <FoldSwitches legend="Disguises" described={DISGUISE_FOLDS} {...props} />
        <FoldSwitches legend="Grammar" described={GRAMMAR_FOLDS} {...props} />
      </>
    );
  },
  allow: ({ allow }, set) => (
    <TextArea
      label="Phrases"
      hint="One a line. With “spam filter” here, nothing is flagged inside it."
      rows={8}
      value={allow}
      onChange={(allow) => set({ allow })}
    />
  ),
  otherwise: ({ otherwise }, set) => (
    <Choice
      label="Action"
      hint={ACTION_WORDS[otherwise].example}
      choices={ACTION_CHOICES}
      value={otherwise}
      onChange={(otherwise) => set({ otherwise })}
    />
  ),
};

function FoldSwitches(props: {
  legend: string;
  described: Record<string, Described>;
  folds: string[];
  onChange(folds: string[]): void;
}): JSX.Element {
  const { legend, described, folds } = props;
  const names = Object.keys(described);
  const areAllOn = names.every((name) => folds.includes(name));
  const set = (some: string[], isOn: boolean): void =>
    props.onChange([...folds.filter((name) => !some.includes(name)), ...(isOn ? some : [])]);
  return (
    <fieldset>
      <legend>{legend}</legend>
      {names.length > 1 && (
        <RowButton
          label={areAllOn ? 'Switch off all' : 'Switch on all'}
          subject={legend.toLowerCase()}
          onClick={() => set(names, !areAllOn)}
        />
      )}
      <div class="pair">
        {Object.entries(described).map(([name, { label, example }]) => (
          <Switch
            key={name}
            label={label}
            hint={example}
            value={folds.includes(name)}
            onChange={(isOn) => set([name], isOn)}
          />
        ))}
      </div>
    </fieldset>
  );
}
