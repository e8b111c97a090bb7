import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Entry, identityOf, nameOf } from '../../../shared/entries.js';
import { type EntryRow, totalOf } from '../../../shared/model.js';
import { countEntries } from '../../../shared/words.js';
import { Details, Name, StateChip } from '../../parts/entries.js';
import { Problem, RowButton, TextField } from '../../parts/fields.js';
import { Pager, Result, Table } from '../../parts/frames.js';
import { bound, kept } from '../../state/kept.js';
import { useAction, useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { EntryEditor } from './entry-editor.js';
import { FirstSteps } from './first-steps.js';

export function EntriesScreen(open: Open): JSX.Element {
  const { overview, workspace, place, isReadOnly } = open;
  const search = kept(`${place} search`, '');
  const editing = kept<{ entry?: Entry; isPattern?: boolean } | false>(`${place} editing`, false);
  const [page, setPage] = useState(0);
  const wanted = search.value.trim();
  const rows = useAnswer(() => workspace.rows(wanted, page), [overview, wanted, page]);
  const onSearch = (text: string): void => {
    search.value = text;
    setPage(0);
  };
  const { onChange: edit } = bound(editing);
  return (
    <>
      <FirstSteps isReadOnly={isReadOnly} />
      <section class="card">
        <div class="toolbar">
          <TextField
            type="search"
            label="Search entries, rules and data"
            value={search.value}
            onChange={onSearch}
          />
          {!isReadOnly && (
            <>
              <button type="button" class="main" onClick={() => edit({})}>
                Add a keyword
              </button>
              <button type="button" onClick={() => edit({ isPattern: true })}>
                Add a pattern
              </button>
            </>
          )}
        </div>
        {totalOf(overview.draft) > 0 && (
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
                  : countEntries(total)}
              </p>
              {items.length > 0 && (
                <Table
                  class="entries"
                  headings={['Keyword or pattern', 'Rules and data', ...(isReadOnly ? [] : ['Actions'])]}
                >
                  {items.map((row) => (
                    <Row
                      key={identityOf(row.entry)}
                      {...{ row, open }}
                      onEdit={() => edit({ entry: row.entry })}
                    />
                  ))}
                </Table>
              )}
              <Pager of="entries" page={page} total={total} onPage={setPage} />
            </>
          )}
        </Result>
        {editing.value && !isReadOnly && (
          <EntryEditor
            open={open}
            {...editing.value}
            onOpen={(entry) => edit({ entry })}
            onClose={() => edit(false)}
          />
        )}
      </section>
    </>
  );
}

function Row({ row, open, onEdit }: { row: EntryRow; open: Open; onEdit(): void }): JSX.Element {
  const { key, entry, state } = row;
  const { workspace, isReadOnly } = open;
  const action = useAction('The edit');
  const isRemoved = state === 'removed';
  const toggle = () => (isRemoved ? workspace.restore(key) : workspace.saveEntry(entry, undefined));
  return (
    <tr class={isRemoved ? 'gone' : undefined}>
      <td>
        <Name entry={entry} /> <StateChip state={state} />
      </td>
      <td>
        <Details entry={entry} />
        <Problem>{action.error}</Problem>
      </td>
      {!isReadOnly && (
        <td class="buttons">
          {!isRemoved && <RowButton label="Edit" subject={nameOf(entry)} onClick={onEdit} />}
          <RowButton
            label={isRemoved ? 'Restore' : 'Remove'}
            subject={nameOf(entry)}
            onClick={() => action.run(toggle)}
          />
        </td>
      )}
    </tr>
  );
}
