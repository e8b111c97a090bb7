import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { totalOf } from '../../shared/model.js';
import { type CodeSource, codeFor, fileNameOf } from '../code.js';
import { Choice, Problem } from '../parts/fields.js';
import { contextOf } from '../parts/verdicts.js';
import { bound, kept } from '../state/kept.js';
import { useAction } from '../state/requests.js';
import { home, type Open } from '../state/session.js';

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

export function TakeAwayScreen(open: Open): JSX.Element {
  const { overview, workspace } = open;
  const action = useAction('The download');
  const download = (format: (typeof FILES)[number][0]): void =>
    action.run(async () => {
      const href = URL.createObjectURL(await workspace.download(format));
      Object.assign(document.createElement('a'), { href, download: fileNameOf(overview, format) }).click();
      setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
    });
  return (
    <>
      {totalOf(overview.draft) > 0 && (
        <p class="notice warning">Neither the files nor the code have your draft until you publish it.</p>
      )}
      <section class="card">
        <h2>Download the live list</h2>
        <p>
          Each file holds every entry and the policy, and can be imported again. A program opens the snapshot
          file with no Redis. Whoever has a file can read all of it.
        </p>
        <p class="row">
          {FILES.map(([format, label]) => (
            <button type="button" key={format} onClick={() => download(format)}>
              {label}
            </button>
          ))}
        </p>
        <Problem>{action.error}</Problem>
      </section>
      <Program {...open} />
    </>
  );
}

function Program(open: Open): JSX.Element {
  const { overview, place } = open;
  const isInRedis = home.value?.kind === 'store';
  const chosen = kept<CodeSource>(`${place} source`, 'redis');
  const source = isInRedis ? chosen.value : 'file';
  const code = codeFor(overview, contextOf(open).context, source);
  return (
    <section class="card">
      <h2>Check messages in a program</h2>
      <p>It gives the verdict that the Try screen shows for the live list.</p>
      {isInRedis && <Choice label="Read the list from" choices={SOURCES} {...bound(chosen)} />}
      <ol class="steps">
        <li>
          With Node 20 or later, run <code>npm install acor-wasm{source === 'redis' && ' ioredis'}</code> in a
          new folder.
        </li>
        <li>
          Save the code below there as <code>check.mjs</code>.{' '}
          {source === 'redis' ? (
            <>
              Set <code>ACOR_URL</code> to the address of your Redis, such as{' '}
              <code>redis://localhost:6379</code>.
            </>
          ) : (
            'Download the snapshot file to the same folder.'
          )}
        </li>
        <li>
          Run <code>node check.mjs "a message"</code>.
        </li>
      </ol>
      <Copyable key={code} code={code} />
    </section>
  );
}

function Copyable({ code }: { code: string }): JSX.Element {
  const block = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState('');
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(code);
      setOutcome('Copied.');
    } catch {
      // Browsers give the clipboard only to pages on HTTPS or loopback.
      getSelection()?.selectAllChildren(block.current as HTMLElement);
      setOutcome('The code is selected. Press Ctrl+C or ⌘C to copy it.');
    }
  };
  return (
    <>
      <p class="row">
        <button type="button" class="main" onClick={copy}>
          Copy the code
        </button>
        <span role="status">{outcome}</span>
      </p>
      <pre ref={block}>{code}</pre>
    </>
  );
}
