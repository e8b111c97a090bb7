// What the draft would do to real messages.
import type { JSX } from 'preact';
import type { Impact, Shift } from '../../../shared/model.js';
import { count } from '../../../shared/words.js';
import { FileDrop, RowButton, TextArea } from '../../parts/fields.js';
import { Paged, Result, Table } from '../../parts/frames.js';
import { contextOf, OutcomeLine } from '../../parts/verdicts.js';
import { bound, kept, keptFiles } from '../../state/kept.js';
import { useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';

const SHIFT_TITLES: Record<Shift, string> = {
  stricter: 'Treated more strictly',
  milder: 'Treated more mildly',
  text: 'Masked differently',
  logged: 'Only logged differently',
};

export function Samples(open: Open): JSX.Element {
  const { overview, workspace, place } = open;
  const typed = kept(`${place} samples`, '');
  const files = keptFiles<undefined>(`${place} samples`);
  const { context, variants, fields } = contextOf(open);
  const sources = [{ name: 'The typed messages', content: new Blob([typed.value]) }, ...files.all.value];
  const impact = useAnswer(
    () => workspace.impact(sources, context, variants),
    [overview, typed.value, files.all.value, JSON.stringify(context)],
  );
  const addFile = (file: File): Promise<void> => files.add(file, undefined);
  return (
    <section class="card">
      <h2>What it does to your messages</h2>
      <div class="beside">
        <FileDrop label="Choose a file of messages" onFile={addFile}>
          <TextArea
            label="Sample messages"
            hint="One a line. They stay in this browser, and are checked as programs check them."
            {...bound(typed)}
            onLargePaste={addFile}
          />
        </FileDrop>
        {fields}
      </div>
      {files.all.value.map(({ id, name }) => (
        <p class="row" key={id}>
          <bdi>{name}</bdi>
          <RowButton label="Put away" subject={name} onClick={() => files.remove(id)} />
        </p>
      ))}
      <Result answer={impact}>{(value) => value.messages > 0 && <Shifts {...value} />}</Result>
    </section>
  );
}

function Shifts({ messages, shifts, elsewhere }: Impact): JSX.Element {
  const changed = Object.values(shifts).reduce((sum, { total }) => sum + total, 0);
  return (
    <>
      <p class="keyword" role="status">
        It changes {changed.toLocaleString('en')} of {count(messages, 'message')}.
      </p>
      {elsewhere.map(({ field, value, changed }) => (
        <p class="notice warning" key={`${field} ${value}`}>
          Where <bdi>{field}</bdi> is {value === undefined ? 'one that no rule names' : `“${value}”`}, it
          changes {count(changed, 'message')}. Fill that in above to see how.
        </p>
      ))}
      {Object.entries(SHIFT_TITLES).map(([shift, title]) => {
        const { items, total } = shifts[shift as Shift];
        return total === 0 ? null : (
          <section key={shift} aria-label={title}>
            <h3>
              {title}: {total.toLocaleString('en')}
            </h3>
            <Paged of={title} all={items} total={total}>
              {(rows) => (
                <Table headings={['Message', 'Live', 'Draft']}>
                  {rows.map(({ message, before, after }, i) => (
                    <tr key={i}>
                      <td>
                        <bdi>{message}</bdi>
                      </td>
                      {Object.entries({ Live: before, Draft: after }).map(([heading, outcome]) => (
                        <td key={heading} data-heading={heading}>
                          <OutcomeLine
                            outcome={outcome}
                            showsText={shift === 'text' || outcome.action === 'mask'}
                          />
                        </td>
                      ))}
                    </tr>
                  ))}
                </Table>
              )}
            </Paged>
          </section>
        );
      })}
    </>
  );
}
