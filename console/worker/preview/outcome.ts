// A verdict, as the page shows it.
import type { Action, Policy, Verdict, VerdictMatch } from 'acor-wasm';
import type { Outcome, Segment } from '../../shared/model.js';
import { ACTIONS } from '../../shared/policy.js';

/** Reads verdicts under the policy that gave them. */
export class VerdictReader {
  readonly #actions: Map<string, Action>;

  constructor(policy: Policy | undefined) {
    this.#actions = new Map(policy?.rules?.map(({ name, action }) => [name, action]));
  }

  /** A match names every rule that applies to it. These gave its action, and with none `otherwise` did. */
  decidingRules({ action, rules }: VerdictMatch): string[] {
    return rules.filter((name) => this.#actions.get(name) === action);
  }

  outcomeOf({ action, text, matches }: Verdict): Outcome {
    const reasons = new Map<string, string[]>();
    const logged = new Set<string>();
    for (const match of matches) {
      const deciding = this.decidingRules(match);
      if (match.action === action) reasons.set(match.keyword, deciding);
      if (match.action === 'log' && deciding.length === 0) logged.add(match.keyword);
      for (const name of match.rules) if (this.#actions.get(name) === 'log') logged.add(name);
    }
    return {
      action,
      text,
      reasons: [...reasons].map(([name, rules]) => ({ name, rules })),
      logged: [...logged].sort(),
    };
  }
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
