// One list that waits to be imported: its first rows as they are understood, and the settings that change that.
import type { ListProblem, ReadListOptions } from 'acor-wasm/lists';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FilePreview } from '../../../shared/model.js';
import { count, sentence } from '../../../shared/words.js';
import { Entries } from '../../parts/entries.js';
import { Problem } from '../../parts/fields.js';
import { Result } from '../../parts/frames.js';
import { PolicyParts } from '../../parts/policy.js';
import { useAction, useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { ReadingSettings } from './reading-settings.js';

interface Props {
  open: Open;
  title: string;
  content: Blob;
  settings: ReadListOptions;
  onSettings(settings: ReadListOptions): void;
  onImported(outcome: string[]): void;
  onDismiss?(): void;
}

function sentenceOf({ line, reason }: ListProblem): string {
  return line ? `Line ${line}: ${reason}.` : sentence(reason);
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
  const preview = useAnswer(
    () => open.workspace.preview(content, settings),
    [open.overview, content, settings],
  );
  const action = useAction('The import', [content, settings]);
  // A preview reads the first rows only, so the import may find a problem that it did not.
  const [late, setLate] = useState<{ problem: ListProblem; after: FilePreview | undefined }>();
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
        {({ entries, policy, warnings, truncated }) => (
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
                  {truncated
                    ? 'Its first rows, as the list would have them'
                    : 'Its rows, as the list would have them'}
                </h3>
                <Entries entries={entries} />
              </div>
            )}
            {policy && (
              <section aria-label="Its policy">
                <h3>Its policy</h3>
                <PolicyParts policy={policy} />
              </section>
            )}
          </>
        )}
      </Result>
      <ReadingSettings
        preview={preview.value}
        settings={settings}
        onSettings={onSettings}
        needed={problem?.option}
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
