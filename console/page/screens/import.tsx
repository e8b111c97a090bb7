import type { ReadListOptions } from 'acor-wasm/lists';
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { bound, type KeptFile, keepFile, kept, keptFiles } from '../kept.js';
import { FileDrop, TextArea } from '../parts/fields.js';
import type { Open } from '../session.js';
import { ImportCard } from './import-card.js';

const FIRST_SETTINGS: ReadListOptions = { entries: true };

export function ImportScreen(open: Open): JSX.Element {
  const typed = kept(`${open.place} typed list`, '');
  const typedSettings = kept(`${open.place} typed settings`, FIRST_SETTINGS);
  const files = keptFiles<ReadListOptions>(`${open.place} lists`);
  const [outcome, setOutcome] = useState<string[]>([]);
  const outcomeElement = useRef<HTMLDivElement>(null);
  const text = typed.value;
  const typedContent = useMemo(() => new Blob([text]), [text]);

  const addFile = (file: File): Promise<void> =>
    keepFile(files, file, { ...FIRST_SETTINGS, name: file.name });
  const change = (file: KeptFile<ReadListOptions>, settings?: ReadListOptions): void => {
    files.value = files.value.flatMap((one) =>
      one.id !== file.id ? one : settings ? { ...one, settings } : [],
    );
  };
  const show = (lines: string[]): void => {
    setOutcome(lines);
    outcomeElement.current?.focus();
  };
  const onTypedImported = (lines: string[]): void => {
    if (typed.value === text) [typed.value, typedSettings.value] = ['', FIRST_SETTINGS];
    show(lines);
  };
  return (
    <>
      <section class="card">
        <FileDrop label="Choose a file" onFile={addFile}>
          <TextArea
            label="Type or paste a list"
            hint="One keyword a line, rows from a spreadsheet, CSV, JSON or a hosts file. Nothing changes until you publish the draft."
            rows={6}
            {...bound(typed)}
            onLargePaste={addFile}
          />
        </FileDrop>
      </section>
      <div ref={outcomeElement} class={outcome.length > 0 ? 'notice' : undefined} role="status" tabIndex={-1}>
        {outcome.map((line) => (
          <p key={line}>{line}</p>
        ))}
        {outcome.length > 0 && <a href="#draft">Review the draft</a>}
      </div>
      {text.trim() !== '' && (
        <ImportCard
          open={open}
          title="Typed list"
          content={typedContent}
          settings={typedSettings.value}
          onSettings={bound(typedSettings).onChange}
          onImported={onTypedImported}
        />
      )}
      {files.value.map((file) => (
        <ImportCard
          key={file.id}
          open={open}
          title={file.name}
          content={file.content}
          settings={file.settings}
          onSettings={(settings) => change(file, settings)}
          onDismiss={() => change(file)}
          onImported={(lines) => {
            change(file);
            show(lines);
          }}
        />
      ))}
    </>
  );
}
