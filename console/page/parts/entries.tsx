// Entries and changes, as they are shown everywhere.
import type { Entry } from 'acor-wasm';
import type { ComponentChildren, JSX } from 'preact';
import type { Change, Counts } from '../../model.js';
import { fieldsOf } from '../entry-form.js';
import { rulesOf } from '../words.js';

export function Details({ entry }: { entry: Entry }): JSX.Element {
  return (
    <span class="details">
      {rulesOf(entry).map((rule) => (
        <bdi class="chip rule" key={rule}>
          {rule}
        </bdi>
      ))}
      {fieldsOf(entry.data).map(({ name, value }) => (
        <bdi class="chip" key={name}>
          {name === '' ? value : `${name}: ${value}`}
        </bdi>
      ))}
    </span>
  );
}

export function Entries({ entries }: { entries: Entry[] }): JSX.Element {
  return (
    <>
      {entries.length === 0 && <span class="hint">Not in the list</span>}
      {entries.map((entry, i) => (
        <div key={i}>
          <bdi class="keyword">{entry.keyword}</bdi> <Details entry={entry} />
        </div>
      ))}
    </>
  );
}

export function State({ state }: { state: keyof Counts | 'conflict' }): JSX.Element {
  return <span class={`chip ${state}`}>{state[0].toUpperCase() + state.slice(1)}</span>;
}

interface ChangesProps {
  changes: Change[];
  headings: [before: string, after: string];
  buttonsOf?(change: Change): ComponentChildren;
}

export function Changes({ changes, headings, buttonsOf }: ChangesProps): JSX.Element | null {
  return changes.length === 0 ? null : (
    <table>
      <thead>
        <tr>
          {['Change', ...headings, ...(buttonsOf ? ['Actions'] : [])].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {changes.map((change) => {
          const { keyword, before, after, isConflict, isAbridged } = change;
          const state = before.length === 0 ? 'added' : after.length === 0 ? 'removed' : 'changed';
          return (
            <tr key={keyword}>
              <td>
                <State state={isConflict ? 'conflict' : state} />
                {isAbridged && <span class="hint"> Too long to keep whole</span>}
              </td>
              {[before, after].map((entries, i) => (
                <td key={i} data-heading={headings[i]}>
                  <Entries entries={entries} />
                </td>
              ))}
              {buttonsOf && <td class="buttons">{buttonsOf(change)}</td>}
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
