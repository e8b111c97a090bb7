// Entries, as they are shown everywhere.
import type { JSX } from 'preact';
import { type Entry, nameOf } from '../../shared/entries.js';
import type { State } from '../../shared/model.js';
import { dataOf, rulesOf } from '../../shared/words.js';

/** A longer label is folded, so that it cannot take a table over. */
const LONG_LABEL = 160;

export function Chip({ label, kind = '' }: { label: string; kind?: string }): JSX.Element {
  if (label.length <= LONG_LABEL)
    return (
      <>
        <bdi class={`chip ${kind}`}>{label}</bdi>{' '}
      </>
    );
  return (
    <details class={`chip long ${kind}`}>
      <summary>
        <bdi>{label.slice(0, LONG_LABEL / 2)}…</bdi>
      </summary>
      <bdi>{label}</bdi>
    </details>
  );
}

export function Name({ entry }: { entry: Entry }): JSX.Element {
  return entry.pattern === undefined ? (
    <bdi class="keyword">{nameOf(entry)}</bdi>
  ) : (
    <code class="keyword">{entry.pattern}</code>
  );
}

export function Details({ entry }: { entry: Entry }): JSX.Element {
  return (
    <>
      {rulesOf(entry).map((label) => (
        <Chip key={label} label={label} kind="rule" />
      ))}
      {dataOf(entry).map((label) => (
        <Chip key={label} label={label} />
      ))}
    </>
  );
}

export function Entries({ entries }: { entries: Entry[] }): JSX.Element {
  return (
    <>
      {entries.map((entry, i) => (
        <div key={i}>
          <Name entry={entry} /> <Details entry={entry} />
        </div>
      ))}
    </>
  );
}

export function StateChip({ state }: { state: State | 'conflict' | undefined }): JSX.Element | null {
  return state ? <span class={`chip ${state}`}>{state[0].toUpperCase() + state.slice(1)}</span> : null;
}
