import type { ReadListOptions } from 'acor-wasm/lists';
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { linesOf } from '../../../shared/lines.js';
import { totalOf } from '../../../shared/model.js';
import { FileDrop, TextArea } from '../../parts/fields.js';
import { bound, kept, keptFiles } from '../../state/kept.js';
import type { Open } from '../../state/session.js';
import { ImportCard } from './import-card.js';
import { FIRST_SETTINGS } from './reading-settings.js';

export function ImportScreen(open: Open): JSX.Element {
  const typed = kept(`${open.place} typed list`, '');
  const typedSettings = kept(`${open.place} typed settings`, FIRST_SETTINGS);
  const files = keptFiles<ReadListOptions>(`${open.place} lists`);
  const [outcome, setOutcome] = useState<string[]>([]);
  const outcomeElement = useRef<HTMLDivElement>(null);
  const text = typed.value;
  const typedContent = useMemo(() => new Blob([text]), [text]);

  // Settings describe one list. A text that starts with another line is another list.
  const type = (next: string): void => {
    if (linesOf(next)[0] !== linesOf(typed.value)[0]) typedSettings.value = FIRST_SETTINGS;
    typed.value = next;
    setOutcome([]);
  };
  const addFile = (file: File): Promise<void> => {
    setOutcome([]);
    return files.add(file, { ...FIRST_SETTINGS, name: file.name });
  };
  const show = (lines: string[]): void => {
    setOutcome(lines);
    outcomeElement.current?.focus();
  };
  const onTypedImported = (lines: string[]): void => {
    if (typed.value === text) type('');
    show(lines);
  };
  return (
    <>
      <section class="card">
        <FileDrop label="Choose a file" onFile={addFile}>
          <TextArea
            label="Type or paste a list"
            hint="One keyword a line, rows from a spreadsheet, or a file: Excel, CSV, JSON, YAML, hosts or Discord’s AutoMod rules. Nothing changes until you publish the draft."
            rows={6}
            value={text}
            onChange={type}
            onLargePaste={addFile}
          />
        </FileDrop>
      </section>
      <div ref={outcomeElement} class={outcome.length > 0 ? 'notice' : undefined} role="status" tabIndex={-1}>
        {outcome.map((line) => (
          <p key={line}>{line}</p>
        ))}
        {outcome.length > 0 && totalOf(open.overview.draft) > 0 && <a href="#draft">Review the draft</a>}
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
      {files.all.value.map(({ id, name, content, settings }) => (
        <ImportCard
          key={id}
          {...{ open, content, settings }}
          title={name}
          onSettings={(next) => files.set(id, next)}
          onDismiss={() => files.remove(id)}
          onImported={(lines) => {
            files.remove(id);
            show(lines);
          }}
        />
      ))}
    </>
  );
}
