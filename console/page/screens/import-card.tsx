// One list that waits to be imported: its first rows as they are understood, and the settings that change that.
import type { ListProblem, ReadListOptions } from 'acor-wasm/lists';
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Preview } from '../../model.js';
import { useAction, useAnswer } from '../hooks.js';
import { Entries } from '../parts/entries.js';
import { Choice, Problem, Switch } from '../parts/fields.js';
import { Result } from '../parts/frames.js';
import type { Open } from '../session.js';
import { count } from '../words.js';

interface Props {
  open: Open;
  title: string;
  content: Blob;
  settings: ReadListOptions;
  onSettings(settings: ReadListOptions): void;
  onImported(outcome: string[]): void;
  onDismiss?(): void;
}

const choices = <Value extends string>(unset: string, labels: Record<Value, string>) => [
  { value: undefined, label: unset },
  ...Object.entries<string>(labels).map(([value, label]) => ({ value: value as Value, label })),
];

const FORMATS = choices('Recognise it', {
  lines: 'One keyword a line',
  csv: 'A table (CSV)',
  tsv: 'A table with tabs',
  json: 'JSON',
  separated: 'Keywords between commas or the like',
  hosts: 'A hosts file',
  mapping: 'Pairs, as in a => b',
});
const DELIMITERS = choices<string>('Recognise it', {
  ',': 'Comma',
  ';': 'Semicolon',
  '\t': 'Tab',
  '|': 'Bar',
  ' ': 'Space',
});
const ENCODINGS = choices<string>('Unicode (UTF-8)', {
  'utf-16le': 'Unicode (UTF-16)',
  'windows-1252': 'Western European',
  'windows-1250': 'Central European',
  'windows-1251': 'Cyrillic',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-874': 'Thai',
  'euc-kr': 'Korean',
  shift_jis: 'Japanese',
  gb18030: 'Simplified Chinese',
  big5: 'Traditional Chinese',
});
const ROLES = choices<string>('As its heading says', {
  whole_word: 'Whole words: yes or no',
  case_sensitive: 'Capitals as written: yes or no',
  folds: 'Other spellings: yes or no',
  except: 'Exceptions',
  '': 'Leave it out',
});
const MAX_COLUMNS = 50;

function sentenceOf({ line, reason }: ListProblem): string {
  return line ? `Line ${line}: ${reason}.` : `${reason[0].toUpperCase()}${reason.slice(1)}.`;
}

export function ImportCard({
  open,
  title,
  content,
  settings,
  onSettings,
  onImported,
  onDismiss,
}: Props): JSX.Element {
  const preview = useAnswer(() => open.workspace.preview(content, settings), [content, settings]);
  const action = useAction();
  // A preview reads the first rows only, so the import may find a problem that it did not.
  const [late, setLate] = useState<{ problem: ListProblem; after: Preview | undefined }>();
  const problem = preview.value?.problem ?? (late?.after === preview.value ? late?.problem : undefined);
  const set = (change: ReadListOptions): void => onSettings({ ...settings, ...change });
  const remedied = (one: ListProblem): JSX.Element => (
    <>
      {sentenceOf(one)} {one.option && 'Choose under “How to read it”. '}
      {one.fixes.map(({ action, options }) => (
        <button type="button" key={action} onClick={() => set(options)}>
          {action[0].toUpperCase() + action.slice(1)}
        </button>
      ))}
    </>
  );
  const run = (isReplacement: boolean): void =>
    action.run(async () => {
      const {
        problem,
        rows = 0,
        edits = 0,
        warnings = [],
      } = await open.workspace.importFile(content, settings, isReplacement);
      if (problem) return setLate({ problem, after: preview.value });
      onImported([
        `Read ${count(rows, 'row')} of “${title}”, and put ${count(edits, 'change')} in the draft.`,
        ...warnings.map(sentenceOf),
      ]);
    });
  return (
    <section class="card" aria-label={title}>
      <h2>
        <bdi>{title}</bdi>
      </h2>
      <Result answer={preview}>
        {({ entries, warnings, truncated }) => (
          <>
            <Problem>{problem && remedied(problem)}</Problem>
            {warnings.map((warning) => (
              <p class="notice warning" key={warning.message}>
                {remedied(warning)}
              </p>
            ))}
            {entries.length > 0 && (
              <div class="preview">
                <h3>
                  {truncated ? 'Its first rows, as they are understood' : 'Its rows, as they are understood'}
                </h3>
                <Entries entries={entries} />
              </div>
            )}
          </>
        )}
      </Result>
      <ReadingSettings
        preview={preview.value}
        settings={settings}
        set={set}
        isOpen={problem?.option !== undefined}
      />
      <Problem>{action.error}</Problem>
      <p class="row">
        <button type="button" class="main" onClick={() => run(false)}>
          Add to the draft
        </button>
        <button type="button" onClick={() => run(true)}>
          Replace the whole list in the draft
        </button>
        {onDismiss && (
          <button type="button" onClick={onDismiss}>
            Put away
          </button>
        )}
      </p>
    </section>
  );
}

interface SettingsProps {
  preview: Preview | undefined;
  settings: ReadListOptions;
  set(change: ReadListOptions): void;
  isOpen: boolean;
}

function ReadingSettings({ preview, settings, set, isOpen }: SettingsProps): JSX.Element {
  const { columns: all = [], column, format = settings.format } = preview ?? {};
  const columns = all.slice(0, MAX_COLUMNS);
  const details = useRef<HTMLDetailsElement>(null);
  // It opens when a setting is needed, and only the person closes it.
  useEffect(() => {
    if (isOpen) details.current?.setAttribute('open', '');
  }, [isOpen]);
  // JSON names a field and a table numbers a column, but a problem may leave open which of the two this is.
  const byName = format === 'json' || (format === undefined && settings.header !== false);
  const columnChoices = columns.map((name, i) => ({
    value: byName ? name : i + 1,
    label: name || `Column ${i + 1}`,
  }));
  const chosen = typeof settings.column === 'string' && !byName ? column : settings.column;
  const others = columns.filter(
    (name, i) => name !== '' && column !== undefined && column !== name && column !== i + 1,
  );
  const rename = (name: string, to: string | undefined): void => {
    const { [name]: _, ...rest } = settings.rename ?? {};
    set({ rename: to === undefined ? rest : { ...rest, [name]: to } });
  };
  return (
    <details ref={details}>
      <summary>How to read it</summary>
      <div class="grid">
        <Choice
          label="Format"
          choices={FORMATS}
          value={settings.format}
          onChange={(format) => set({ format, column: undefined, header: undefined, rename: undefined })}
        />
        <Choice
          label="Encoding"
          choices={ENCODINGS}
          value={settings.encoding}
          onChange={(encoding) => set({ encoding })}
        />
        <Choice
          label="Separator"
          choices={DELIMITERS}
          value={settings.delimiter}
          onChange={(delimiter) => set({ delimiter })}
        />
        {(columns.length > 0 || settings.column !== undefined) && (
          <Choice<string | number | undefined>
            label="Column of keywords"
            choices={[{ value: undefined, label: 'Recognise it' }, ...columnChoices]}
            value={chosen}
            onChange={(column) =>
              set({
                column,
                rename: undefined,
                header: typeof column === 'number' ? (settings.header ?? true) : undefined,
              })
            }
          />
        )}
        {settings.entries &&
          settings.header !== false &&
          others.map((name) => (
            <Choice
              key={name}
              label={`Column “${name}”`}
              choices={ROLES}
              value={Object.hasOwn(settings.rename ?? {}, name) ? settings.rename?.[name] : undefined}
              onChange={(to) => rename(name, to)}
            />
          ))}
      </div>
      {columns.length > 0 && format !== 'json' && (
        <Switch
          label="The first row holds headings"
          value={settings.header !== false}
          onChange={(header) => set({ header, column: column ?? 1, rename: undefined, entries: header })}
        />
      )}
      <Switch
        label="Take rules and data from the other columns"
        hint="Without this, a keyword that is in the list keeps its own."
        value={settings.entries === true}
        onChange={(entries) => set({ entries, rename: undefined })}
      />
      <Switch
        label="Skip comments"
        hint="Lines that start with # or //."
        value={settings.comments === true}
        onChange={(comments) => set({ comments })}
      />
      <Switch
        label="Stars are wildcards"
        hint="As in Discord’s AutoMod, scam* also finds “scammer”."
        value={settings.wildcards === true}
        onChange={(wildcards) => set({ wildcards })}
      />
    </details>
  );
}
