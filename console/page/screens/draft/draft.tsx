import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { type Change, totalOf } from '../../../shared/model.js';
import { count, countEntries, quoted, summaryOf } from '../../../shared/words.js';
import { Changes, subjectOf } from '../../parts/changes.js';
import { Problem, RowButton } from '../../parts/fields.js';
import { Dialog, Pager, Result } from '../../parts/frames.js';
import { useSigning } from '../../parts/signing.js';
import { useAction, useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { Samples } from './samples.js';

export function DraftScreen(open: Open): JSX.Element {
  const { overview, workspace, place } = open;
  const { draft, size } = overview;
  const [isDiscarding, setDiscarding] = useState(false);
  const [isPublished, setPublished] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  const [publishing, discarding] = [useAction('Publishing'), useAction('Discarding')];
  const { fields, sign } = useSigning(place, draft.removed, size);
  const isEmpty = totalOf(draft) === 0;

  const publish = (event: Event): void => {
    event.preventDefault();
    publishing.run(() =>
      sign(async (signature) => {
        await workspace.publish(signature);
        setPublished(true);
        heading.current?.focus();
      }),
    );
  };
  const discard = async (): Promise<void> => {
    await workspace.discard();
    setDiscarding(false);
    setPublished(false);
    heading.current?.focus();
  };
  return (
    <>
      <section class="card">
        <h2 ref={heading} tabIndex={-1}>
          {isEmpty ? (isPublished ? 'Published' : 'The draft is empty') : summaryOf(draft)}
        </h2>
        {isEmpty && (
          <p>
            The live list has {countEntries(size)}. Your next changes to <a href="#entries">the entries</a>{' '}
            and <a href="#policy">the policy</a> gather here until you publish them.
          </p>
        )}
        <DraftChanges {...open} />
        {isEmpty && <Problem>{publishing.error}</Problem>}
      </section>
      {!isEmpty && <Samples {...open} />}
      {!isEmpty && (
        <form class="card" onSubmit={publish}>
          <h2>Publish</h2>
          <p>
            {draft.added !== draft.removed &&
              `The list goes from ${size.toLocaleString('en')} to ${countEntries(size + draft.added - draft.removed)}. `}
            Every program that follows the list has the change within moments.
          </p>
          <Cautions {...open} />
          {fields}
          <Problem>{publishing.error}</Problem>
          <p class="row">
            <button type="submit" class="main">
              Publish
            </button>
            <button type="button" onClick={() => setDiscarding(true)}>
              Discard the draft
            </button>
          </p>
        </form>
      )}
      {isDiscarding && (
        <Dialog
          title="Discard the draft?"
          submit={{ label: 'Discard', action: discarding, work: discard }}
          onClose={() => setDiscarding(false)}
        >
          <p>{summaryOf(draft)}. This cannot be undone.</p>
        </Dialog>
      )}
    </>
  );
}

function Cautions({ overview, workspace }: Open): JSX.Element {
  const unused = useAnswer(() => workspace.unusedRules(), [overview]).value ?? [];
  const rules = unused.length === 1 ? 'rule' : 'rules';
  return (
    <>
      {unused.length > 0 && (
        <p class="notice warning">
          No entry fits the {rules} {quoted(unused)}.
        </p>
      )}
      {overview.policy && !overview.livePolicy && (
        <p class="notice warning">
          This gives the list its first policy. A program that still runs acor-wasm 0.1.0 cannot read that,
          and gets no change until it is upgraded.
        </p>
      )}
    </>
  );
}

function DraftChanges({ overview, workspace }: Open): JSX.Element {
  const [page, setPage] = useState(0);
  const changes = useAnswer(() => workspace.changes(page), [overview, page]);
  const action = useAction('The edit');
  const decisions = (subject: string, key?: string): JSX.Element[] =>
    (['mine', 'theirs'] as const).map((side) => (
      <RowButton
        key={side}
        label={`Keep ${side}`}
        subject={`for ${subject}`}
        onClick={() => action.run(() => workspace.decide(side, key))}
      />
    ));
  const buttonsOf = (change: Change) =>
    change.isConflict ? (
      decisions(subjectOf(change), change.key)
    ) : (
      <RowButton
        label="Undo"
        subject={subjectOf(change)}
        onClick={() => action.run(() => workspace.withdraw(change.key))}
      />
    );
  return (
    <>
      {overview.conflicts > 0 && (
        <p class="notice warning" role="alert">
          {count(overview.conflicts, 'of your edits is', 'of your edits are')} of something that someone else
          has changed meanwhile. Theirs is under “Live”. Choose for each below, or for all: {decisions('all')}
        </p>
      )}
      {overview.dormant > 0 && (
        <p class="notice">
          {count(overview.dormant, 'of your edits is', 'of your edits are')} live already, since someone else
          published the same. If that is taken back, yours will be here again.{' '}
          <button type="button" class="link" onClick={() => action.run(() => workspace.forgetDormant())}>
            Forget mine
          </button>
        </p>
      )}
      <Problem>{action.error}</Problem>
      <Result answer={changes}>
        {({ items, total }) => (
          <>
            <Changes changes={items} headings={['Live', 'Draft']} buttonsOf={buttonsOf} />
            <Pager of="changes" page={page} total={total} onPage={setPage} />
          </>
        )}
      </Result>
    </>
  );
}
