// How a screen asks the worker for something.
import { useEffect, useRef, useState } from 'preact/hooks';

export interface Answer<Value> {
  /** The last good answer. */
  value: Value | undefined;
  error: string | undefined;
  isPending: boolean;
}

/** Asks again whenever an input changes. One question is under way at a time, so fast typing builds no backlog. */
export function useAnswer<Value>(ask: () => Promise<Value>, inputs: unknown[]): Answer<Value> {
  const [last, setLast] = useState<{ inputs: unknown[]; value?: Value; error?: string }>();
  const isAsking = useRef(false);
  const isPending = !last || inputs.some((input, i) => input !== last.inputs[i]);
  useEffect(() => {
    if (!isPending || isAsking.current) return;
    isAsking.current = true;
    ask()
      .then(
        (value) => ({ value }),
        (error: Error) => ({ value: last?.value, error: error.message }),
      )
      .then((outcome) => {
        isAsking.current = false;
        setLast({ inputs, ...outcome });
      });
  });
  return { value: last?.value, error: last?.error, isPending };
}

export interface Action {
  run(work: () => Promise<unknown>): void;
  error: string | undefined;
  isBusy: boolean;
}

/** A second press while it is busy does nothing. The button is not disabled, since it would lose the focus. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ error: undefined, isBusy: false });
  const isRunning = useRef(false);
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ error: undefined, isBusy: true });
    const error = await work().then(
      () => undefined,
      ({ message }: Error) => message,
    );
    isRunning.current = false;
    setState({ error, isBusy: false });
  };
  return { ...state, run };
}
