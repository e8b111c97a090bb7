// The sample messages on which the live list and the draft disagree.
import type { Context, Impact, Outcome, Shift } from '../../shared/model.js';
import { ACTIONS } from '../../shared/policy.js';
import type { Proposal } from '../list/proposal.js';
import { VerdictReader } from './outcome.js';

/** Of each kind of shift. All are counted. */
const MAX_LISTED = 5000;

function shiftOf(before: Outcome, after: Outcome): Shift | undefined {
  const strength = ({ action }: Outcome): number => (ACTIONS as string[]).indexOf(action);
  if (before.action !== after.action) return strength(after) > strength(before) ? 'stricter' : 'milder';
  if (before.text !== after.text) return 'text';
  return before.logged.join('\n') === after.logged.join('\n') ? undefined : 'logged';
}

export async function impactOf(proposal: Proposal, messages: string[], context: Context): Promise<Impact> {
  const none = () => ({ items: [], total: 0 });
  const shifts: Impact['shifts'] = { stricter: none(), milder: none(), text: none(), logged: none() };
  if (messages.length === 0) return { messages: 0, shifts };
  const matchers = [await proposal.live.matcher(), await proposal.contents.matcher()];
  const readers = matchers.map(({ policy }) => new VerdictReader(policy));
  for (const message of messages) {
    const [before, after] = matchers.map((matcher, i) =>
      readers[i].outcomeOf(matcher.check(message, { context })),
    );
    const shift = shiftOf(before, after);
    if (shift && ++shifts[shift].total <= MAX_LISTED) shifts[shift].items.push({ message, before, after });
  }
  return { messages: messages.length, shifts };
}
