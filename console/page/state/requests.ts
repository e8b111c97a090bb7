// How a screen asks the worker for something. An error belongs to the state in which it arose, and goes with it.
import { signal } from '@preact/signals';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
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

interface Failure {
  what: string;
  error: Error;
  /** The state in which it arose. */
  overview: Overview | undefined;
  recovery: number;
}

/** An outage is named for as long as it lasts. That the work is not done stays true until the dictionary changes. */
function messageOf({ what, error, overview, recovery }: Failure, needsName: boolean): string | undefined {
  if (overview !== open.value?.overview) return undefined;
  const isOutage = error.name === OUTAGE;
  const cause =
    isOutage && recovery < recoveries.value ? 'The connection is back, so try again.' : error.message;
  return isOutage || needsName ? `${what} did not finish. ${cause}` : cause;
}

/** Of an action whose screen was left before it ended. The page's frame shows it. */
const stray = signal<Failure | undefined>(undefined);

export function strayFailure(): string | undefined {
  return stray.value && messageOf(stray.value, true);
}

export function dismissStrayFailure(): void {
  stray.value = undefined;
}

/**
 * `what` names it in a message, as in "Publishing". Its error stays until one of `inputs` or the dictionary changes.
 * A second press while it is busy does nothing. The button is not disabled, since it would lose the focus.
 */
export function useAction(what: string, inputs: unknown[] = []): Action {
  const [failure, setFailure] = useState<Failure & { inputs: unknown[] }>();
  const [isBusy, setBusy] = useState(false);
  const own = useRef({ isRunning: false, isShown: true, inputs }).current;
  own.inputs = inputs;
  useLayoutEffect(
    () => () => {
      own.isShown = false;
    },
    [],
  );
  const fail = (error: Error): void => {
    noteFailure(error);
    const failed = { what, error, overview: open.value?.overview, recovery: recoveries.value };
    if (own.isShown) setFailure({ ...failed, inputs: own.inputs });
    else stray.value = failed;
  };
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (own.isRunning) return;
    own.isRunning = true;
    dismissStrayFailure();
    setFailure(undefined);
    setBusy(true);
    await work().catch(fail);
    own.isRunning = false;
    setBusy(false);
  };
  return {
    run,
    isBusy,
    error: failure && areSame(failure.inputs, inputs) ? messageOf(failure, false) : undefined,
  };
}
