import type { JSX } from 'preact';
import { type Entry, identityOf } from '../../../shared/entries.js';
import { linesOf } from '../../../shared/lines.js';
import type { EntryProblem, Segment } from '../../../shared/model.js';
import { BOUNDARIES, boundaryOf } from '../../../shared/words.js';
import { type EntryForm, type EntryProblems, problemsOf, toEntry, toForm } from '../../forms/entry-form.js';
import { type Editing, Editor, type Subject } from '../../parts/editor.js';
import { Entries } from '../../parts/entries.js';
import { Choice, Problem, Switch, TextArea, TextField } from '../../parts/fields.js';
import { Highlighted } from '../../parts/verdicts.js';
import { bound, kept } from '../../state/kept.js';
import { useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { ConditionFields, DataFields, PatternFields, PatternHelp } from './entry-fields.js';

interface Props {
  open: Open;
  entry?: Entry;
  /** For a new entry. */
  isPattern?: boolean;
  onOpen(entry: Entry | undefined): void;
  onClose(): void;
}

const MAX_EXAMPLES = 50;

export function EntryEditor({ open, entry, onOpen, onClose, ...props }: Props): JSX.Element {
  const { workspace, overview } = open;
  const isPattern = entry ? entry.pattern !== undefined : props.isPattern === true;
  const subject: Subject<Entry, EntryForm, EntryProblems> = {
    idOf: (stored) => (stored ? identityOf(stored) : isPattern ? 'new pattern' : 'new'),
    toForm: (stored) => ({ ...toForm(stored), isPattern }),
    problemsOf,
    currentOf: async (shown) => shown && workspace.currentEntry(shown),
    async save(shown, form) {
      const typed = toEntry(form, shown, overview.caseSensitive);
      if ((await workspace.examine(typed, [])).problem)
        throw new Error('Nothing was saved. See what is marked above.');
      return workspace.saveEntry(shown, typed);
    },
    show: (stored) => <Entries entries={[stored]} />,
  };
  const title = `${entry ? 'Edit' : 'Add'} a ${isPattern ? 'pattern' : 'keyword'}`;
  return (
    <Editor {...{ open, title, subject, onOpen, onClose }} opened={entry}>
      {(editing) => <Fields open={open} {...editing} />}
    </Editor>
  );
}

function Fields({
  open,
  form,
  shown,
  set,
  errors,
}: Editing<Entry, EntryForm, EntryProblems> & { open: Open }): JSX.Element {
  const { overview, workspace, place } = open;
  const { isPattern } = form;
  const examples = kept(`${place} examples`, '');
  const isComplete = !Object.values(problemsOf(form)).some(Boolean);
  const entry = isComplete ? toEntry(form, shown, overview.caseSensitive) : undefined;
  const examination = useAnswer(
    async () => entry && workspace.examine(entry, linesOf(examples.value).slice(0, MAX_EXAMPLES)),
    [overview, JSON.stringify(entry), examples.value],
  );
  const inherited = isPattern
    ? 'Wherever the pattern fits'
    : `As the policy says: ${boundaryOf(overview.policy?.wholeWord ?? false).label}`;
  return (
    <>
      <TextField
        label={isPattern ? 'Pattern' : 'Keyword'}
        isCode={isPattern}
        value={form.keyword}
        error={errors.keyword}
        onChange={(keyword) => set({ keyword })}
      />
      {examination.value?.problem && <Fault {...examination.value.problem} />}
      <Problem>{examination.error}</Problem>
      {isPattern && <PatternHelp />}
      <TextArea
        label="Examples"
        hint="One a line, to see what it finds as you type. They are not published."
        rows={2}
        {...bound(examples)}
      />
      <Examples examples={examination.value?.examples ?? []} isPending={examination.isPending} />
      <ConditionFields
        conditions={form.conditions}
        error={errors.conditions}
        onChange={(conditions) => set({ conditions })}
      />
      <DataFields open={open} fields={form.data} error={errors.data} onChange={(data) => set({ data })} />
      <Choice
        label="Where it is found"
        hint={form.wholeWord === null ? undefined : boundaryOf(form.wholeWord).example}
        choices={[{ value: null, label: inherited }, ...BOUNDARIES]}
        value={form.wholeWord}
        onChange={(wholeWord) => set({ wholeWord })}
      />
      {(isPattern || !overview.caseSensitive) && (
        <Switch
          label={overview.caseSensitive ? 'Any capitals' : 'Capitals as written'}
          hint={overview.caseSensitive ? 'Both “US” and “us” are found.' : '“US” is found, and “us” is not.'}
          value={form.caseSensitive}
          onChange={(caseSensitive) => set({ caseSensitive })}
        />
      )}
      <Switch
        label="No other spellings"
        hint="“god” is not found in “g0d” or “good”, even if the policy sees through disguises."
        value={form.isExact}
        onChange={(isExact) => set({ isExact })}
      />
      {isPattern && <PatternFields form={form} set={set} error={errors.minEntropy} />}
      <TextArea
        label="Exceptions"
        hint="One phrase a line. With “casino royale” here, “casino” is not flagged inside it."
        rows={2}
        value={form.except}
        onChange={(except) => set({ except })}
      />
    </>
  );
}

/** The pattern, with the character at fault marked. */
function Fault({ message, pattern = '', position }: EntryProblem): JSX.Element {
  const [marked = ' '] = pattern.slice(position);
  return (
    <Problem>
      {position !== undefined && (
        <code class="fault">
          {pattern.slice(0, position)}
          <mark class="block">{marked}</mark>
          {pattern.slice(position + marked.length)}
        </code>
      )}
      {message}
    </Problem>
  );
}

function Examples({ examples, isPending }: { examples: Segment[][]; isPending: boolean }): JSX.Element {
  return (
    <ul class="lines" aria-label="What it finds" aria-busy={isPending}>
      {examples.map((segments, i) => {
        const isFound = segments.some(({ action }) => action);
        return (
          <li key={i}>
            <span class={`chip ${isFound ? 'added' : ''}`}>{isFound ? 'Found' : 'Not found'}</span>{' '}
            <bdi>
              <Highlighted segments={segments} />
            </bdi>
          </li>
        );
      })}
    </ul>
  );
}
