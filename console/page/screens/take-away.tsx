import type { JSX } from 'preact';
import { type CodeSource, codeFor, fileNameOf } from '../code.js';
import { useAction } from '../hooks.js';
import { bound, kept } from '../kept.js';
import { Choice, Problem } from '../parts/fields.js';
import { keptOptions, staleBecause } from '../parts/search-options.js';
import { home, type Open } from '../session.js';

const FILES = [
  ['csv', 'Spreadsheet (CSV)'],
  ['json', 'JSON'],
  ['acor', 'Snapshot file'],
] as const;
const SOURCES: { value: CodeSource; label: string }[] = [
  { value: 'redis', label: 'Redis, following each change' },
  { value: 'file', label: 'The snapshot file' },
];
/** Long enough for a browser to have read the file. */
const KEEP_URL_MS = 60_000;

export function TakeAwayScreen({ overview, workspace, place }: Open): JSX.Element {
  const action = useAction();
  const options = keptOptions(place).value;
  const source = kept<CodeSource>(`${place} source`, home.value?.kind === 'store' ? 'redis' : 'file');
  const invalid = staleBecause(options);
  const download = (format: (typeof FILES)[number][0]): void =>
    action.run(async () => {
      const href = URL.createObjectURL(await workspace.download(format));
      Object.assign(document.createElement('a'), { href, download: fileNameOf(overview, format) }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
    });
  return (
    <>
      <section class="card">
        <h2>Download the live list</h2>
        <p>
          Each file holds every rule and all data, and can be imported again. A program opens the snapshot
          file with no Redis. Whoever has a file can read all of it.
        </p>
        {Object.values(overview.draft).some(Boolean) && (
          <p class="notice warning">Your draft is not in these files until you publish it.</p>
        )}
        <p class="row">
          {FILES.map(([format, label]) => (
            <button type="button" key={format} onClick={() => download(format)}>
              {label}
            </button>
          ))}
        </p>
        <Problem>{action.error}</Problem>
      </section>
      <section class="card">
        <h2>Code for the options of the Try screen</h2>
        <Choice label="Read the list from" choices={SOURCES} {...bound(source)} />
        <Problem>{invalid}</Problem>
        {!invalid && <pre>{codeFor(overview, options, source.value)}</pre>}
      </section>
    </>
  );
}
