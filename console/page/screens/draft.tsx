import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Change } from '../../model.js';
import { useAction, useAnswer } from '../hooks.js';
import { Changes } from '../parts/entries.js';
import { Problem } from '../parts/fields.js';
import { Dialog, Pager, Result } from '../parts/frames.js';
import { useSigning } from '../parts/signing.js';
import type { Open } from '../session.js';
import { count, summaryOf } from '../words.js';
import { Samples } from './samples.js';

export function DraftScreen(open: Open): JSX.Element {
  const { overview, workspace, place } = open;
  const { draft, size } = overview;
  const [isDiscarding, setDiscarding] = useState(false);
  const [isPublished, setPublished] = useState(false);
  const heading = useRef<HTMLHeadingElement>(null);
  const [publishing, discarding] = [useAction(), useAction()];
  const { fields, sign } = useSigning(place, draft.removed, size);
  const isEmpty = !Object.values(draft).some(Boolean);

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
        {isEmpty ? (
          <p>
            The live list has {count(size, 'keyword')}. Your next <a href="#entries">edits</a> and{' '}
            <a href="#import">imports</a> gather here until you publish them.
          </p>
        ) : (
          <DraftChanges {...open} />
        )}
        {isEmpty && <Problem>{publishing.error}</Problem>}
      </section>
      {!isEmpty && <Samples {...open} />}
      {!isEmpty && (
        <form class="card" onSubmit={publish}>
          <h2>Publish</h2>
          <p>
            The list goes from {size.toLocaleString('en')} to{' '}
            {count(size + draft.added - draft.removed, 'keyword')}. Every program that follows it has the
            change within moments.
          </p>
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

function DraftChanges({ overview, workspace }: Open): JSX.Element {
  const [page, setPage] = useState(0);
  const changes = useAnswer(() => workspace.changes(page), [overview, page]);
  const action = useAction();
  const button = (label: string, subject: string, work: () => Promise<void>): JSX.Element => (
    <button type="button" class="link" aria-label={`${label}: ${subject}`} onClick={() => action.run(work)}>
      {label}
    </button>
  );
  const decisions = (keyword?: string): JSX.Element[] =>
    (['mine', 'theirs'] as const).map((side) =>
      button(`Keep ${side}`, keyword ?? 'all', () => workspace.decide(side, keyword)),
    );
  const buttonsOf = ({ keyword, isConflict }: Change) =>
    isConflict ? decisions(keyword) : button('Undo', keyword, () => workspace.withdraw(keyword));
  return (
    <>
      {overview.conflicts > 0 && (
        <p class="notice warning" role="alert">
          Someone else has published another change to {count(overview.conflicts, 'keyword')} of your draft.
          Theirs is under “Live”. Choose for each below, or for all: {decisions()}
        </p>
      )}
      <Problem>{action.error}</Problem>
      <Result answer={changes}>
        {({ items, total }) => (
          <>
            <Changes changes={items} headings={['Live', 'Draft']} buttonsOf={buttonsOf} />
            <Pager page={page} total={total} onPage={setPage} />
          </>
        )}
      </Result>
    </>
  );
}
