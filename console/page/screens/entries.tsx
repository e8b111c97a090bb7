import type { Entry } from 'acor-wasm';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Row } from '../../model.js';
import { useAction, useAnswer } from '../hooks.js';
import { bound, kept } from '../kept.js';
import { Details, State } from '../parts/entries.js';
import { Problem, TextField } from '../parts/fields.js';
import { Pager, Result } from '../parts/frames.js';
import type { Open } from '../session.js';
import { count } from '../words.js';
import { EntryEditor } from './entry-editor.js';

const MAX_SEARCH_LENGTH = 256;

export function EntriesScreen(open: Open): JSX.Element {
  const { overview, workspace, place, isReadOnly } = open;
  const search = kept(`${place} search`, '');
  const editing = kept<{ entry?: Entry } | false>(`${place} editing`, false);
  const [page, setPage] = useState(0);
  const wanted = search.value.trim();
  const rows = useAnswer(() => workspace.rows(wanted, page), [overview, wanted, page]);
  const onSearch = (text: string): void => {
    search.value = text;
    setPage(0);
  };
  const { onChange: edit } = bound(editing);
  return (
    <section class="card">
      <div class="toolbar">
        <TextField
          type="search"
          label="Search keywords, rules and data"
          maxLength={MAX_SEARCH_LENGTH}
          value={search.value}
          onChange={onSearch}
        />
        {!isReadOnly && (
          <button type="button" class="main" onClick={() => edit({})}>
            Add a keyword
          </button>
        )}
      </div>
      {!isReadOnly && Object.values(overview.draft).some(Boolean) && (
        <p class="hint">
          Marked rows are not live until you <a href="#draft">publish the draft</a>.
        </p>
      )}
      <Result answer={rows}>
        {({ items, total }) => (
          <>
            <p class="hint" role="status">
              {total === 0 && wanted === ''
                ? 'The list is empty, so nothing is flagged.'
                : count(total, 'keyword')}
            </p>
            {items.length > 0 && (
              <table>
                <thead>
                  <tr>
                    <th>Keyword</th>
                    <th>Rules and data</th>
                    {!isReadOnly && <th>Actions</th>}
                  </tr>
                </thead>
                <tbody>
                  {items.map((row) => (
                    <EntryRow
                      key={`${row.entry.caseSensitive} ${row.entry.keyword}`}
                      {...{ row, open }}
                      onEdit={() => edit({ entry: row.entry })}
                    />
                  ))}
                </tbody>
              </table>
            )}
            <Pager page={page} total={total} onPage={setPage} />
          </>
        )}
      </Result>
      {editing.value && !isReadOnly && (
        <EntryEditor open={open} entry={editing.value.entry} onClose={() => edit(false)} />
      )}
    </section>
  );
}

function EntryRow({ row, open, onEdit }: { row: Row; open: Open; onEdit(): void }): JSX.Element {
  const { entry, state, keyword } = row;
  const { workspace, isReadOnly } = open;
  const action = useAction();
  const isRemoved = state === 'removed';
  const toggle = () => (isRemoved ? workspace.withdraw(keyword) : workspace.saveEntry(entry, undefined));
  const verb = isRemoved ? 'Restore' : 'Remove';
  return (
    <tr class={isRemoved ? 'gone' : undefined}>
      <td>
        <bdi class="keyword">{entry.keyword}</bdi> {state && <State state={state} />}
      </td>
      <td>
        <Details entry={entry} />
      </td>
      {!isReadOnly && (
        <td class="buttons">
          {!isRemoved && (
            <button type="button" class="link" aria-label={`Edit ${entry.keyword}`} onClick={onEdit}>
              Edit
            </button>
          )}
          <button
            type="button"
            class="link"
            aria-label={`${verb} ${entry.keyword}`}
            onClick={() => action.run(toggle)}
          >
            {verb}
          </button>
          <Problem>{action.error}</Problem>
        </td>
      )}
    </tr>
  );
}
