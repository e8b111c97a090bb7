// What stands around a screen's content: dialogs, pages, and results that may be out of date.
import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { PAGE_ROWS, pageOf } from '../../shared/model.js';
import type { Action, Answer } from '../state/requests.js';
import { progress } from '../state/session.js';
import { Problem } from './fields.js';

interface DialogProps {
  title: string;
  /** The main button, with what it does. A dialog that only shows something has none. */
  submit?: { label: string; action: Action; work(): Promise<unknown> };
  buttons?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, submit, buttons, onClose, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to the button that opened it.
    return () => element?.close();
  }, []);
  const error = submit?.action.error;
  // The field at fault may be far from the button.
  useLayoutEffect(() => {
    if (error) dialog.current?.querySelector('[role="alert"]')?.scrollIntoView({ block: 'nearest' });
  }, [error]);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    submit?.action.run(submit.work);
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onCancel={onClose}>
      <form onSubmit={onSubmit}>
        <h2 id={id}>{title}</h2>
        {children}
        <div class="foot">
          <Problem>{error}</Problem>
          {submit?.action.isBusy && <Working />}
          <p class="row">
            {submit && (
              <button type="submit" class="main">
                {submit.label}
              </button>
            )}
            {buttons}
            <button type="button" onClick={onClose}>
              Close
            </button>
          </p>
        </div>
      </form>
    </dialog>
  );
}

/** It fades in, so that quick work shows nothing. */
export function Working(): JSX.Element {
  const { label = 'Working', share } = progress.value ?? {};
  return (
    <p class="working" role="status">
      <progress aria-label={label} {...(share !== undefined && { value: share })} key={share === undefined} />{' '}
      {label}…
    </p>
  );
}

interface ResultProps<Value> {
  answer: Answer<Value>;
  children(value: Value): ComponentChildren;
}

export function Result<Value>({ answer, children }: ResultProps<Value>): JSX.Element {
  const { value, error, isPending } = answer;
  return (
    <div class="result" aria-busy={isPending}>
      {isPending && <Working />}
      <Problem>
        {error && (value === undefined ? error : `${error} What is shown below is out of date.`)}
      </Problem>
      {value !== undefined && <div class={error ? 'stale' : undefined}>{children(value)}</div>}
    </div>
  );
}

interface PagerProps {
  /** What is paged, to tell this pager from others on the screen. */
  of: string;
  page: number;
  total: number;
  onPage(page: number): void;
}

export function Pager({ of, page, total, onPage }: PagerProps): JSX.Element | null {
  const last = Math.max(Math.ceil(total / PAGE_ROWS) - 1, 0);
  const go = (to: number): void => onPage(Math.min(Math.max(Math.trunc(to) || 0, 0), last));
  useLayoutEffect(() => {
    if (page > last) go(last);
  });
  return last === 0 ? null : (
    <nav class="row" aria-label={`Pages of ${of}`}>
      <button type="button" aria-disabled={page === 0} onClick={() => go(page - 1)}>
        Previous
      </button>
      <label>
        Page{' '}
        <input
          type="number"
          min={1}
          max={last + 1}
          key={last}
          value={page + 1}
          onInput={({ currentTarget: { valueAsNumber } }) => valueAsNumber >= 1 && go(valueAsNumber - 1)}
        />{' '}
        of {(last + 1).toLocaleString('en')}
      </label>
      <button type="button" aria-disabled={page === last} onClick={() => go(page + 1)}>
        Next
      </button>
    </nav>
  );
}

interface PagedProps<One> {
  of: string;
  all: readonly One[];
  /** With those that are only counted. */
  total?: number;
  children(items: One[]): ComponentChildren;
}

/** Pages of a list that the page holds whole. */
export function Paged<One>({ of, all, total = all.length, children }: PagedProps<One>): JSX.Element {
  const [page, setPage] = useState(0);
  return (
    <>
      {children(pageOf(all, page).items)}
      <Pager of={of} page={page} total={all.length} onPage={setPage} />
      {total > all.length && (
        <p class="hint">{(total - all.length).toLocaleString('en')} more are not listed.</p>
      )}
    </>
  );
}

interface StepperProps<Cursor> {
  of: string;
  labels: [back: string, on: string];
  /** Where each page that was turned to starts, the present one first. */
  starts: Cursor[];
  /** Where the next page starts, if there is one. */
  next: Cursor | undefined;
  onStarts(starts: Cursor[]): void;
}

/** Pages of a list that the server gives a piece at a time. */
export function Stepper<Cursor>({
  of,
  labels,
  starts,
  next,
  onStarts,
}: StepperProps<Cursor>): JSX.Element | null {
  const isFirst = starts.length === 1;
  return isFirst && !next ? null : (
    <nav class="row" aria-label={`Pages of ${of}`}>
      <button type="button" aria-disabled={isFirst} onClick={() => isFirst || onStarts(starts.slice(1))}>
        {labels[0]}
      </button>
      <button
        type="button"
        aria-disabled={!next}
        onClick={() => next && next !== starts[0] && onStarts([next, ...starts])}
      >
        {labels[1]}
      </button>
    </nav>
  );
}

export function Table(props: {
  headings: string[];
  class?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <table class={props.class}>
      <thead>
        <tr>
          {props.headings.map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>{props.children}</tbody>
    </table>
  );
}
