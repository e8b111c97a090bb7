// Timers that the dictionaries of one store share. What is due at about one time runs in one tick, so that the store
// can send the reads together.
import { backgroundTimer } from '../../support/abort.js';

/** More callbacks in one tick would hold up the event loop, and make one request too large. */
const MAX_CALLBACKS = 256;

interface SharedTimer {
  readonly dueAt: number;
  readonly callbacks: Set<() => void>;
  readonly handle: ReturnType<typeof setTimeout>;
}

const timersByStore = new WeakMap<object, SharedTimers>();

export function timersOf(store: object): SharedTimers {
  const timers = timersByStore.get(store) ?? new SharedTimers();
  timersByStore.set(store, timers);
  return timers;
}

export class SharedTimers {
  readonly #pending = new Set<SharedTimer>();

  /** Calls back after `delayMs`, or up to half of it sooner if a timer is due then. Gives the function that cancels. */
  schedule(delayMs: number, callback: () => void): () => void {
    const timer = this.#find(delayMs) ?? this.#start(delayMs);
    timer.callbacks.add(callback);
    return () => {
      timer.callbacks.delete(callback);
      if (timer.callbacks.size > 0) return;
      clearTimeout(timer.handle);
      this.#pending.delete(timer);
    };
  }

  #find(delayMs: number): SharedTimer | undefined {
    const latest = performance.now() + delayMs;
    for (const timer of this.#pending) {
      const isNear = timer.dueAt <= latest && timer.dueAt >= latest - delayMs / 2;
      if (isNear && timer.callbacks.size < MAX_CALLBACKS) return timer;
    }
    return undefined;
  }

  #start(delayMs: number): SharedTimer {
    const fire = (): void => {
      this.#pending.delete(timer);
      for (const callback of timer.callbacks) callback();
    };
    const timer: SharedTimer = {
      dueAt: performance.now() + delayMs,
      callbacks: new Set(),
      handle: backgroundTimer(fire, delayMs),
    };
    this.#pending.add(timer);
    return timer;
  }
}
