// The sample messages on which the live list and the draft disagree.
import type { Context, ContextVariant, Impact, Outcome, Shift } from '../../shared/model.js';
import { ACTIONS } from '../../shared/policy.js';
import type { Proposal } from '../list/proposal.js';
import { VerdictReader } from './outcome.js';

/** Of each kind of shift. All are counted. */
const MAX_LISTED = 5000;
const UNNAMED_VALUE = '\0';

function shiftOf(before: Outcome, after: Outcome): Shift | undefined {
  const strength = ({ action }: Outcome): number => (ACTIONS as string[]).indexOf(action);
  if (before.action !== after.action) return strength(after) > strength(before) ? 'stricter' : 'milder';
  if (before.text !== after.text) return 'text';
  return before.logged.join('\n') === after.logged.join('\n') ? undefined : 'logged';
}

export async function impactOf(
  proposal: Proposal,
  messages: string[],
  context: Context,
  variants: ContextVariant[],
): Promise<Impact> {
  const none = () => ({ items: [], total: 0 });
  const shifts: Impact['shifts'] = { stricter: none(), milder: none(), text: none(), logged: none() };
  if (messages.length === 0) return { messages: 0, shifts, elsewhere: [] };
  const matchers = [await proposal.live.matcher(), await proposal.contents.matcher()];
  const readers = matchers.map(({ policy }) => new VerdictReader(policy));
  const compare = (message: string, context: Context) => {
    const [before, after] = matchers.map((matcher, i) =>
      readers[i].outcomeOf(matcher.check(message, { context })),
    );
    return { shift: shiftOf(before, after), row: { message, before, after } };
  };
  const tallies = variants.map((variant) => ({ ...variant, changed: 0, differs: false }));
  for (const message of messages) {
    // No context can matter to a message in which neither list finds anything.
    if (!matchers.some((matcher) => matcher.contains(message))) continue;
    const { shift, row } = compare(message, context);
    if (shift && ++shifts[shift].total <= MAX_LISTED) shifts[shift].items.push(row);
    for (const tally of tallies) {
      const there = compare(message, { ...context, [tally.field]: tally.value ?? UNNAMED_VALUE }).shift;
      if (there) tally.changed++;
      tally.differs ||= there !== undefined && there !== shift;
    }
  }
  return { messages: messages.length, shifts, elsewhere: tallies.filter(({ differs }) => differs) };
}
