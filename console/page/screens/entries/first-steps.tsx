import type { JSX } from 'preact';
import { bound, kept } from '../../state/kept.js';

export function FirstSteps({ isReadOnly }: { isReadOnly: boolean }): JSX.Element | null {
  const hasBegun = bound(kept('has begun', false));
  return hasBegun.value ? null : (
    <section class="card">
      <h2>Where to begin</h2>
      <ol class="steps">
        <li>
          <a href="#try">Try a message</a>, and see what would happen to it and why.
        </li>
        <li>
          The keywords and patterns below say what to look for. <a href="#policy">The policy</a> says what to
          do about it.
        </li>
        {!isReadOnly && (
          <li>
            Edit them, or <a href="#import">import a list</a>. Nothing is live until you publish{' '}
            <a href="#draft">your draft</a>, and any version can be undone.
          </li>
        )}
      </ol>
      <button type="button" class="link" onClick={() => hasBegun.onChange(true)}>
        Hide this
      </button>
    </section>
  );
}
