// The inner loop of every automaton: steps over ASCII that are known already and have nothing to do.
import { Automaton, State } from './automaton';
import { PLAIN } from './transitions';
import { windowEnd } from './window';
import { text } from './workspace';

const ROW: usize = offsetof<State>() - PLAIN;
const THREAD_COUNT: usize = offsetof<State>('threadCount') - PLAIN;

/** Where `skim` stopped, and that state's entry for the next unit, or 0. */
export let skimmedState: State = changetype<State>(0);
export let skimmedEntry: u32 = 0;

/** Goes on until a step needs more, the window ends, or it is past `lastStart` with no thread. Returns the position. */
export function skim(state: State, from: i32, lastStart: i32): i32 {
  const units = text;
  const end = units + (windowEnd << 1);
  const lastStartAt = units + (lastStart << 1);
  const columns = changetype<usize>(state.automaton) + offsetof<Automaton>();
  // The state is kept as its entry, so that one step waits only for one load.
  let current = changetype<u32>(state) + PLAIN;
  let entry: u32 = 0;
  let at = units + (from << 1);
  while (at < end) {
    const unit = u32(load<u16>(at));
    entry = unit < 128 ? load<u32>(current + (u32(load<u8>(columns + unit)) << 2), ROW) : 0;
    if ((entry & PLAIN) === 0) break;
    if (load<u32>(current, THREAD_COUNT) === 0 && at > lastStartAt) break;
    at += 2;
    if (entry === current && load<u32>(current, THREAD_COUNT) !== 0) {
      // In a state that leads to itself, no step has to wait for the one before.
      while (at < end) {
        const next = u32(load<u16>(at));
        if (next >= 128 || load<u32>(current + (u32(load<u8>(columns + next)) << 2), ROW) !== current) break;
        at += 2;
      }
    }
    current = entry;
  }
  skimmedState = changetype<State>(current - PLAIN);
  skimmedEntry = entry;
  return i32(at - units) >> 1;
}
