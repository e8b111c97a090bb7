// The settings that change how one list is read.
import type { ReadListOptions } from 'acor-wasm/lists';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { FilePreview } from '../../../shared/model.js';
import { Choice, Switch } from '../../parts/fields.js';

export const FIRST_SETTINGS: ReadListOptions = { entries: true };

const choices = <Value extends string>(unset: string, labels: Record<Value, string>) => [
  { value: undefined, label: unset },
  ...Object.entries<string>(labels).map(([value, label]) => ({ value: value as Value, label })),
];

const FORMATS = choices('Recognise it', {
  lines: 'One keyword a line',
  csv: 'A table (CSV)',
  tsv: 'A table with tabs',
  xlsx: 'An Excel workbook',
  json: 'JSON',
  yaml: 'YAML',
  patterns: 'One pattern a line',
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
const ENCODINGS = choices<string>('Unicode', {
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

interface SettingsProps {
  preview: FilePreview | undefined;
  settings: ReadListOptions;
  onSettings(settings: ReadListOptions): void;
  /** The setting without which the list cannot be read. */
  needed: keyof ReadListOptions | undefined;
}

export function ReadingSettings({ preview, settings, onSettings, needed }: SettingsProps): JSX.Element {
  const { columns: all = [], column, format = settings.format } = preview ?? {};
  // A problem about the sheet names the sheets where others name the columns.
  const [sheets, columns] = needed === 'sheet' ? [all, []] : [[], all.slice(0, MAX_COLUMNS)];
  const set = (change: ReadListOptions): void => onSettings({ ...settings, ...change });
  const first = { ...FIRST_SETTINGS, name: settings.name };
  const isOpen = needed !== undefined;
  const details = useRef<HTMLDetailsElement>(null);
  // It opens when a setting is needed, and only the person closes it.
  useEffect(() => {
    if (isOpen) details.current?.setAttribute('open', '');
  }, [isOpen]);
  // JSON names a field and a table numbers a column, but a problem may leave open which of the two this is.
  const hasFields = format === 'json' || format === 'yaml';
  const byName = hasFields || (format === undefined && settings.header !== false);
  const columnChoices = columns.map((name, i) => ({
    value: byName ? name : i + 1,
    label: name || `Column ${i + 1}`,
  }));
  const chosen = typeof settings.column === 'string' && !byName ? column : settings.column;
  const isListed = chosen === undefined || columnChoices.some(({ value }) => value === chosen);
  const unlisted = isListed ? [] : [{ value: chosen, label: `Column ${chosen}` }];
  const others = columns.filter(
    (name, i) => name !== '' && column !== undefined && column !== name && column !== i + 1,
  );
  const rename = (name: string, to: string | undefined): void => {
    const { [name]: _, ...rest } = settings.rename ?? {};
    set({ rename: to === undefined ? rest : { ...rest, [name]: to } });
  };
  const sheetNames = new Set([...sheets, ...(settings.sheet === undefined ? [] : [settings.sheet])]);
  // Every setting that has a value keeps its control, even if that value makes the list unreadable.
  const renamed = new Set([
    ...(settings.entries && settings.header !== false ? others : []),
    ...Object.keys(settings.rename ?? {}),
  ]);
  return (
    <>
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
          {sheetNames.size > 0 && (
            <Choice<string | undefined>
              label="Sheet"
              choices={[
                { value: undefined, label: 'Choose one' },
                ...[...sheetNames].map((value) => ({ value, label: value })),
              ]}
              value={settings.sheet}
              onChange={(sheet) => onSettings({ ...first, sheet })}
            />
          )}
          {(columns.length > 0 || settings.column !== undefined) && (
            <Choice<ReadListOptions['column']>
              label="Column of keywords"
              choices={[{ value: undefined, label: 'Recognise it' }, ...columnChoices, ...unlisted]}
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
          {[...renamed].map((name) => (
            <Choice
              key={name}
              label={`Column “${name}”`}
              choices={ROLES}
              value={Object.hasOwn(settings.rename ?? {}, name) ? settings.rename?.[name] : undefined}
              onChange={(to) => rename(name, to)}
            />
          ))}
        </div>
        {((columns.length > 0 && !hasFields) || settings.header !== undefined) && (
          <Switch
            label="The first row holds headings"
            value={settings.header !== false}
            onChange={(header) =>
              set({ header, column: columns.length > 1 ? (column ?? 1) : settings.column, rename: undefined })
            }
          />
        )}
        <Switch
          label="Take rules and data from the other columns"
          hint="Whatever the file has no column for stays as it is."
          value={settings.entries === true}
          onChange={(entries) => set({ entries, rename: undefined })}
        />
        <Switch
          label="Gather the rows of one keyword"
          hint="A keyword that stands in two rows gets the data of both. Without this, its last row counts."
          value={settings.gather === true}
          onChange={(gather) => set({ gather })}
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
      {JSON.stringify(settings) !== JSON.stringify(first) && (
        <p class="hint">
          It is read with settings that you chose.{' '}
          <button type="button" class="link" onClick={() => onSettings(first)}>
            Reset the settings
          </button>
        </p>
      )}
    </>
  );
}
