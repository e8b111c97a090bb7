// A verdict, as the page shows it.
import type { Action, Verdict } from 'acor-wasm';
import type { Outcome, Segment } from '../../shared/model.js';
import { ACTIONS } from '../../shared/policy.js';

export function outcomeOf({ action, text, matches }: Verdict): Outcome {
  const deciding = matches.filter((match) => match.action === action);
  const reasons = new Map(
    deciding.map(({ keyword, rules }) => [keyword, { name: keyword, rules: [...rules] }]),
  );
  const logged = matches.filter((match) => match.action === 'log');
  const loggers = logged.flatMap(({ keyword, rules }) => (rules.length > 0 ? rules : keyword));
  return { action, text, reasons: [...reasons.values()], logged: [...new Set(loggers)].sort() };
}

/** The text in runs, each with the strongest action of the matches that cover it. */
export function segmentsOf(
  text: string,
  matches: readonly { start: number; end: number; action: Action }[],
): Segment[] {
  const strengths = new Int8Array(text.length).fill(-1);
  for (const [strength, action] of ACTIONS.entries()) {
    for (const match of matches)
      if (match.action === action) strengths.fill(strength, match.start, match.end);
  }
  const segments: Segment[] = [];
  for (let start = 0, end = 1; start < text.length; end++) {
    if (strengths[end] === strengths[start]) continue;
    segments.push({ text: text.slice(start, end), action: ACTIONS[strengths[start]] });
    start = end;
  }
  return segments;
}
