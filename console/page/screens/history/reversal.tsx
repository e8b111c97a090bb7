// Undoing one version, or rolling back to one. Either is first shown as the store itself works it out.
import type { JSX } from 'preact';
import { type Commit, type Reversal, type ReversalPreview, totalOf } from '../../../shared/model.js';
import { count, sentence, summaryOf } from '../../../shared/words.js';
import { Changes, PagedChanges } from '../../parts/changes.js';
import { Dialog, Paged, Result } from '../../parts/frames.js';
import { useSigning } from '../../parts/signing.js';
import { useAction, useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { Byline, CommitTitle } from './commit.js';

const WORDS = {
  undo: {
    title: 'Undo version',
    button: 'Undo',
    doing: 'The undo',
    effect: 'What it changed is changed back, and later work stays.',
  },
  rollback: {
    title: 'Roll back to version',
    button: 'Roll back',
    doing: 'The rollback',
    effect: 'Its entries and its policy are published again.',
  },
};

export function ReversalDialog(props: {
  open: Open;
  reversal: Reversal;
  commit: Commit;
  onClose(): void;
}): JSX.Element {
  const { open, reversal, commit, onClose } = props;
  const { overview, workspace, place } = open;
  const { title, button, doing, effect } = WORDS[reversal];
  const answer = useAnswer(() => workspace.previewReversal(reversal, commit.version), [overview.version]);
  const preview = answer.value;
  const action = useAction(doing);
  const { fields, sign } = useSigning(`${place} rollback`, preview?.difference.removed ?? 0, overview.size);
  const work = async (): Promise<void> => {
    if (!preview || answer.isPending || answer.error) throw new Error('Wait until its changes are shown.');
    if (totalOf(preview.difference) === 0) throw new Error('It would change nothing.');
    await sign(async (signature) => {
      await workspace.reverse(reversal, preview.version, commit.version, signature);
      onClose();
    });
  };
  return (
    <Dialog title={`${title} ${commit.sequence}`} submit={{ label: button, action, work }} onClose={onClose}>
      <p>{effect} That makes a new version, and your draft stays as it is.</p>
      <Result answer={answer}>
        {({ commits }) => reversal === 'rollback' && <LaterWork commits={commits} />}
      </Result>
      {fields}
      {preview && <Effects {...preview} />}
    </Dialog>
  );
}

function LaterWork({ commits }: Pick<ReversalPreview, 'commits'>): JSX.Element {
  return (
    <section class="notice warning" aria-label="Later work">
      <p>
        <strong>This undoes {count(commits.total, 'later version')}.</strong>{' '}
        {commits.total > 1 && 'To take back one and keep the others, close this and choose “Undo only this”.'}
      </p>
      <Paged of="later versions" all={commits.items} total={commits.total}>
        {(some) => (
          <ul class="lines">
            {some.map((commit) => (
              <li key={commit.version}>
                <CommitTitle {...commit} /> (<Byline {...commit} />)
                {commit.difference && `. ${summaryOf(commit.difference)}`}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </section>
  );
}

function Effects({ difference, skipped, warnings }: ReversalPreview): JSX.Element {
  return (
    <>
      {warnings.map((warning) => (
        <p class="notice warning" key={warning}>
          {sentence(warning)}
        </p>
      ))}
      <h3>{summaryOf(difference)}</h3>
      <PagedChanges of="changes" difference={difference} headings={['Live', 'Afterwards']} />
      {skipped.length > 0 && (
        <section aria-label="Left as it is">
          <h3>Changed again since, and left as it is</h3>
          <Paged of="what is left" all={skipped}>
            {(changes) => <Changes changes={changes} headings={['In that version', 'Live']} />}
          </Paged>
        </section>
      )}
    </>
  );
}
