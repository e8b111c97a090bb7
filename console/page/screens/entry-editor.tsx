import type { Entry } from 'acor-wasm';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type DataField, type EntryForm, problemsOf, toEntry, toForm } from '../entry-form.js';
import { useAction } from '../hooks.js';
import { kept } from '../kept.js';
import { Choice, Problem, Switch, TextArea, TextField } from '../parts/fields.js';
import { Dialog } from '../parts/frames.js';
import type { Open } from '../session.js';
import { BOUNDARIES, boundaryOf } from '../words.js';

const BOUNDARY_CHOICES = [{ value: null, label: 'As the searching program says' }, ...BOUNDARIES];
const EMPTY_FIELD: DataField = { name: '', value: '' };

/** A form that is closed unsaved is there again when its entry is next opened. */
export function EntryEditor({
  open,
  entry,
  onClose,
}: {
  open: Open;
  entry?: Entry;
  onClose(): void;
}): JSX.Element {
  const unsaved = kept<Record<string, { form: EntryForm; shown?: Entry } | undefined>>(
    `${open.place} forms`,
    {},
  );
  const key = entry ? `${entry.caseSensitive} ${entry.keyword}` : 'new';
  const { form, shown } = unsaved.value[key] ?? { form: toForm(entry), shown: entry };
  const [isAsked, setAsked] = useState(false);
  const action = useAction();
  const problems = problemsOf(form);
  const errors = isAsked ? problems : {};

  const set = (change: Partial<EntryForm>): void => {
    unsaved.value = { ...unsaved.value, [key]: { form: { ...form, ...change }, shown } };
  };
  const forget = (): void => {
    unsaved.value = { ...unsaved.value, [key]: undefined };
    onClose();
  };
  const work = async (): Promise<void> => {
    setAsked(true);
    if (Object.keys(problems).length > 0) return;
    await open.workspace.saveEntry(shown, toEntry(form, shown));
    forget();
  };
  // There is always an empty row to type the next value in.
  const last = form.data.at(-1);
  const fields = last && last.name + last.value === '' ? form.data : [...form.data, EMPTY_FIELD];
  const setField = (index: number, change: Partial<DataField>): void =>
    set({ data: fields.with(index, { ...fields[index], ...change }) });
  const discard = unsaved.value[key] && (
    <button type="button" onClick={forget}>
      Discard what I typed
    </button>
  );
  return (
    <Dialog
      title={entry ? 'Edit a keyword' : 'Add a keyword'}
      submit={{ label: 'Save to draft', action, work }}
      buttons={discard}
      onClose={onClose}
    >
      <TextField
        label="Keyword"
        value={form.keyword}
        error={errors.keyword}
        onChange={(keyword) => set({ keyword })}
      />
      <Choice
        label="Where it is found"
        hint={form.wholeWord === null ? undefined : boundaryOf(form.wholeWord).example}
        choices={BOUNDARY_CHOICES}
        value={form.wholeWord}
        onChange={(wholeWord) => set({ wholeWord })}
      />
      {!open.overview.caseSensitive && (
        <Switch
          label="Capitals as written"
          hint="“US” is found, and “us” is not."
          value={form.caseSensitive}
          onChange={(caseSensitive) => set({ caseSensitive })}
        />
      )}
      <Switch
        label="No other spellings"
        hint="“god” is not found in “g0d” or “good”, even by a program that sees through disguises."
        value={form.isExact}
        onChange={(isExact) => set({ isExact })}
      />
      <TextArea
        label="Exceptions"
        hint="One phrase a line. With “casino royale” here, “casino” is not flagged inside it."
        rows={2}
        value={form.except}
        onChange={(except) => set({ except })}
      />
      <fieldset>
        <legend>Data</legend>
        <p class="hint">
          It comes with each match, such as a category or a severity. Empty a row to remove it.
        </p>
        {fields.map(({ name, value }, i) => (
          <div class="pair tight" key={i}>
            <TextField label={`Name ${i + 1}`} value={name} onChange={(name) => setField(i, { name })} />
            <TextField label={`Value ${i + 1}`} value={value} onChange={(value) => setField(i, { value })} />
          </div>
        ))}
        <Problem>{errors.data}</Problem>
      </fieldset>
    </Dialog>
  );
}
