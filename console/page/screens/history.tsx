import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Commit, Comparison, Counts } from '../../model.js';
import { useAction, useAnswer } from '../hooks.js';
import { Changes } from '../parts/entries.js';
import { Dialog, Rest, Result } from '../parts/frames.js';
import { useSigning } from '../parts/signing.js';
import type { Open } from '../session.js';
import { summaryOf } from '../words.js';

const totalOf = ({ added = 0, removed = 0, changed = 0 }: Partial<Counts>): number =>
  added + removed + changed;

export function HistoryScreen(open: Open): JSX.Element {
  const { overview, workspace, isReadOnly } = open;
  /** Where each page that was turned to starts. */
  const [starts, setStarts] = useState([0]);
  const [marked, mark] = useState<Commit>();
  const [compared, compare] = useState<Commit[]>();
  const [restored, restore] = useState<Commit>();
  const history = useAnswer(() => workspace.history(starts[0]), [overview.version, starts]);
  const pick = (commit: Commit): void => {
    if (marked && marked.version !== commit.version)
      compare([marked, commit].sort((a, b) => a.sequence - b.sequence));
    mark(marked ? undefined : commit);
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
            <ol class="commits">
              {commits.map((commit) => (
                <li key={commit.version}>
                  <CommitSummary commit={commit} isLive={commit.version === overview.version} />
                  {commit.isRestorable ? (
                    <p class="row">
                      <button
                        type="button"
                        class="link"
                        aria-label={`Compare version ${commit.sequence}`}
                        aria-pressed={marked?.version === commit.version}
                        onClick={() => pick(commit)}
                      >
                        Compare
                      </button>
                      {!isReadOnly && commit.version !== overview.version && (
                        <button
                          type="button"
                          class="link"
                          aria-label={`Roll back to version ${commit.sequence}`}
                          onClick={() => restore(commit)}
                        >
                          Roll back to this
                        </button>
                      )}
                    </p>
                  ) : (
                    <p class="hint">It is no longer stored, so it cannot be compared or restored.</p>
                  )}
                </li>
              ))}
            </ol>
            {(starts.length > 1 || nextBefore > 0) && (
              <nav class="row" aria-label="Pages">
                <button
                  type="button"
                  aria-disabled={starts.length === 1}
                  onClick={() => starts.length > 1 && setStarts(starts.slice(1))}
                >
                  Newer
                </button>
                <button
                  type="button"
                  aria-disabled={nextBefore === 0}
                  onClick={() => nextBefore > 0 && !history.isPending && setStarts([nextBefore, ...starts])}
                >
                  Older
                </button>
              </nav>
            )}
          </>
        )}
      </Result>
      {compared && (
        <Compare open={open} from={compared[0]} to={compared[1]} onClose={() => compare(undefined)} />
      )}
      {restored && <Rollback open={open} commit={restored} onClose={() => restore(undefined)} />}
    </section>
  );
}

function CommitSummary({ commit, isLive }: { commit: Commit; isLive: boolean }): JSX.Element {
  const { sequence, author, message, time, changes, restoredVersion } = commit;
  return (
    <>
      <h2>
        Version {sequence}
        {message && ': '}
        <bdi>{message}</bdi> {isLive && <span class="chip added">Live</span>}{' '}
        {restoredVersion && <span class="chip">Rollback</span>}
      </h2>
      <p class="hint">
        <bdi>{author ?? 'No name given'}</bdi>
        {time && (
          <time dateTime={time}>
            , {new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
          </time>
        )}
      </p>
      {changes.length === 0 ? (
        <p>{sequence === 1 ? 'The dictionary was created' : summaryOf(commit)}</p>
      ) : (
        <details>
          <summary>{summaryOf(commit)}</summary>
          <Changes changes={changes} headings={['Before', 'After']} />
          <Rest shown={changes.length} total={totalOf(commit)} />
        </details>
      )}
    </>
  );
}

function Differences({
  comparison,
  headings,
}: {
  comparison: Comparison;
  headings: [string, string];
}): JSX.Element {
  return (
    <>
      <h3>{summaryOf(comparison)}</h3>
      <Changes changes={comparison.changes} headings={headings} />
      <Rest shown={comparison.changes.length} total={totalOf(comparison)} />
    </>
  );
}

function Compare({ open, from, to, onClose }: { open: Open; from: Commit; to: Commit; onClose(): void }) {
  const answer = useAnswer(() => open.workspace.compare(from.version, to.version), [from, to]);
  return (
    <Dialog title={`From version ${from.sequence} to version ${to.sequence}`} onClose={onClose}>
      <Result answer={answer}>
        {(comparison) => (
          <Differences
            comparison={comparison}
            headings={[`Version ${from.sequence}`, `Version ${to.sequence}`]}
          />
        )}
      </Result>
    </Dialog>
  );
}

function Rollback({ open, commit, onClose }: { open: Open; commit: Commit; onClose(): void }): JSX.Element {
  const { overview, workspace, place } = open;
  const answer = useAnswer(() => workspace.compare(overview.version, commit.version), [overview.version]);
  const action = useAction();
  const { fields, sign } = useSigning(`${place} rollback`, answer.value?.removed ?? 0, overview.size);
  const work = () =>
    sign(async (signature) => {
      if (answer.isPending || answer.error) throw new Error('Wait until its changes are shown.');
      await workspace.rollback(overview.version, commit.version, signature);
      onClose();
    });
  return (
    <Dialog
      title={`Roll back to version ${commit.sequence}`}
      submit={{ label: 'Roll back', action, work }}
      onClose={onClose}
    >
      <p>Its entries are published again as a new version. Your draft stays as it is.</p>
      {fields}
      <Result answer={answer}>
        {(comparison) => <Differences comparison={comparison} headings={['Live', 'After the rollback']} />}
      </Result>
    </Dialog>
  );
}
