// How a screen asks the worker for something. An error belongs to the state in which it arose, and goes with it.
import { signal } from '@preact/signals';
import { useEffect, useRef, useState } from 'preact/hooks';
import { OUTAGE, type Overview } from '../../shared/model.js';
import { noteFailure, open, recoveries } from './session.js';

export interface Answer<Value> {
  /** The last good answer. */
  value: Value | undefined;
  error: string | undefined;
  isPending: boolean;
}

const areSame = (a: unknown[], b: unknown[]): boolean => a.every((input, i) => input === b[i]);

/**
 * Asks again whenever an input changes, and after a failure when the connection is back. One question is under way at
 * a time, so fast typing builds no backlog.
 */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [last, setLast] = useState<{ inputs: unknown[]; recovery: number; value?: Value; error?: string }>();
  const isAsking = useRef(false);
  const recovery = recoveries.value;
  const isPending =
    !last || !areSame(inputs, last.inputs) || (last.error !== undefined && last.recovery < recovery);
  useEffect(() => {
    if (!isPending || isAsking.current) return;
    isAsking.current = true;
    ask()
      .then(
        (value) => ({ value }),
        (error: Error) => {
          noteFailure(error);
          return { value: last?.value, error: error.message };
        },
      )
      .then((outcome) => {
        isAsking.current = false;
        setLast({ inputs, recovery, ...outcome });
      });
  });
  return { value: last?.value, error: last?.error, isPending };
}

export interface Action {
  run(work: () => Promise<unknown>): void;
  error: string | undefined;
  isBusy: boolean;
}

/** The failure of an action whose screen was left before it ended. The page's frame shows it. */
export const strayFailure = signal<{ message: string; overview: Overview | undefined } | undefined>(
  undefined,
);

/**
 * `what` names it in a message, as in "Publishing". Its error stays until one of `inputs`, the dictionary or the
 * connection changes. A second press while it is busy does nothing. The button is not disabled, since it would lose
 * the focus.
 */
export function useAction(what: string, inputs: unknown[] = []): Action {
  const [failure, setFailure] = useState<{ message: string; state: unknown[] }>();
  const [isBusy, setBusy] = useState(false);
  const own = useRef({ isRunning: false, isShown: true, inputs }).current;
  own.inputs = inputs;
  useEffect(
    () => () => {
      own.isShown = false;
    },
    [],
  );
  const state = (): unknown[] => [open.value?.overview, recoveries.value, ...own.inputs];
  const fail = (error: Error): void => {
    noteFailure(error);
    const unfinished = `${what} did not finish.`;
    const message = error.name === OUTAGE ? `${unfinished} ${error.message}` : error.message;
    if (own.isShown) setFailure({ message, state: state() });
    // The frame tells of an outage for as long as it lasts.
    else
      strayFailure.value = {
        message: error.name === OUTAGE ? unfinished : `${unfinished} ${message}`,
        overview: open.value?.overview,
      };
  };
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (own.isRunning) return;
    own.isRunning = true;
    strayFailure.value = undefined;
    setFailure(undefined);
    setBusy(true);
    await work().catch(fail);
    own.isRunning = false;
    setBusy(false);
  };
  return { run, isBusy, error: failure && areSame(failure.state, state()) ? failure.message : undefined };
}
