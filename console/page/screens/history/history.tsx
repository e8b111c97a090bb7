import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Commit, Reversal } from '../../../shared/model.js';
import { summaryOf } from '../../../shared/words.js';
import { PagedChanges } from '../../parts/changes.js';
import { RowButton } from '../../parts/fields.js';
import { Dialog, Result, Stepper } from '../../parts/frames.js';
import { useAnswer } from '../../state/requests.js';
import type { Open } from '../../state/session.js';
import { Byline, CommitTitle } from './commit.js';
import { ReversalDialog } from './reversal.js';

export function HistoryScreen(open: Open): JSX.Element {
  const { overview, workspace, isReadOnly } = open;
  const [starts, setStarts] = useState([0]);
  const [marked, mark] = useState<Commit>();
  const [compared, compare] = useState<Commit[]>();
  const [reversed, reverse] = useState<{ reversal: Reversal; commit: Commit }>();
  const history = useAnswer(() => workspace.history(starts[0]), [overview.version, starts]);
  const pick = (commit: Commit): void => {
    if (marked && marked.version !== commit.version)
      compare([marked, commit].sort((a, b) => a.sequence - b.sequence));
    mark(marked ? undefined : commit);
  };
  const buttonsOf = (commit: Commit): JSX.Element => {
    const { version, sequence, isRestorable, isUndoable } = commit;
    const subject = `version ${sequence}`;
    return (
      <p class="row">
        {isRestorable && (
          <RowButton
            label="Compare"
            subject={subject}
            isPressed={marked?.version === version}
            onClick={() => pick(commit)}
          />
        )}
        {!isReadOnly && isUndoable && (
          <RowButton
            label="Undo only this"
            subject={subject}
            onClick={() => reverse({ reversal: 'undo', commit })}
          />
        )}
        {!isReadOnly && isRestorable && version !== overview.version && (
          <RowButton
            label="Roll back to this"
            subject={subject}
            onClick={() => reverse({ reversal: 'rollback', commit })}
          />
        )}
        {!isRestorable && (
          <span class="hint">It is no longer stored, so it cannot be compared or restored.</span>
        )}
      </p>
    );
  };
  return (
    <section class="card">
      <p class="hint" role="status">
        {marked
          ? `Now choose the version to compare with version ${marked.sequence}.`
          : 'Every published change, newest first.'}
      </p>
      <Result answer={history}>
        {({ commits, nextBefore }) => (
          <>
            <ol class="lines commits">
              {commits.map((commit) => (
                <li key={commit.version}>
                  <CommitSummary commit={commit} isLive={commit.version === overview.version} />
                  {buttonsOf(commit)}
                </li>
              ))}
            </ol>
            <Stepper
              of="versions"
              labels={['Newer', 'Older']}
              starts={starts}
              next={nextBefore}
              onStarts={setStarts}
            />
          </>
        )}
      </Result>
      {compared && (
        <Compare open={open} from={compared[0]} to={compared[1]} onClose={() => compare(undefined)} />
      )}
      {reversed && <ReversalDialog open={open} {...reversed} onClose={() => reverse(undefined)} />}
    </section>
  );
}

function CommitSummary({ commit, isLive }: { commit: Commit; isLive: boolean }): JSX.Element {
  const { sequence, difference, restoredVersion, undoneVersion } = commit;
  const summary =
    sequence === 1
      ? 'The dictionary was created'
      : difference
        ? summaryOf(difference)
        : 'Its changes are no longer known';
  return (
    <>
      <h2>
        <CommitTitle {...commit} /> {isLive && <span class="chip added">Live</span>}{' '}
        {restoredVersion && <span class="chip">Rollback</span>}
        {undoneVersion && <span class="chip">Undo</span>}
      </h2>
      <p class="hint">
        <Byline {...commit} />
      </p>
      {difference?.changes.length ? (
        <details>
          <summary>{summaryOf(difference)}</summary>
          <PagedChanges of={`version ${sequence}`} difference={difference} headings={['Before', 'After']} />
        </details>
      ) : (
        <p>{summary}</p>
      )}
    </>
  );
}

function Compare({
  open,
  from,
  to,
  onClose,
}: {
  open: Open;
  from: Commit;
  to: Commit;
  onClose(): void;
}): JSX.Element {
  const answer = useAnswer(() => open.workspace.compare(from.version, to.version), [from, to]);
  return (
    <Dialog title={`From version ${from.sequence} to version ${to.sequence}`} onClose={onClose}>
      <Result answer={answer}>
        {(difference) => (
          <>
            <h3>{summaryOf(difference)}</h3>
            <PagedChanges
              of="changes"
              difference={difference}
              headings={[`Version ${from.sequence}`, `Version ${to.sequence}`]}
            />
          </>
        )}
      </Result>
    </Dialog>
  );
}
