import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Dropped,
  type Finding,
  type Found,
  MAX_TRIAL_LENGTH,
  type Page,
  totalOf,
} from '../../shared/model.js';
import { ACTION_WORDS, boundaryOf, count, foldLabel, quoted, sentence } from '../../shared/words.js';
import { Entries } from '../parts/entries.js';
import { Switch, TextArea } from '../parts/fields.js';
import { Pager, Result, Table } from '../parts/frames.js';
import { ActionChip } from '../parts/policy.js';
import { byRules, contextOf, Grounds, Highlighted } from '../parts/verdicts.js';
import { bound, kept } from '../state/kept.js';
import { useAnswer } from '../state/requests.js';
import { home, type Open } from '../state/session.js';

const SAMPLE_TEXT =
  'Damn, FR33 M0NEY and free  robux at promo.evil.example!\nMy friend Isis found Casino Royale in her spam folder.';

const IDLE_RULES = {
  disabled: 'is switched off',
  ended: 'has ended',
  context: 'does not apply where the message was sent',
  allowed: 'allows a phrase around it',
};

export function TryScreen(open: Open): JSX.Element {
  const { overview, workspace, place } = open;
  const text = kept(`${place} text`, home.value?.kind === 'store' ? '' : SAMPLE_TEXT);
  const withDraft = kept(`${place} with draft`, true);
  const { context, fields } = contextOf(open);
  const [foundPage, setFoundPage] = useState(0);
  const [droppedPage, setDroppedPage] = useState(0);
  const request = { text: text.value, context, foundPage, droppedPage };
  const tooLong =
    text.value.length > MAX_TRIAL_LENGTH
      ? `The text may have ${count(MAX_TRIAL_LENGTH, 'character')} at most.`
      : undefined;
  const trial = useAnswer(
    () => (tooLong ? Promise.reject(new Error(tooLong)) : workspace.tryText(request, withDraft.value)),
    [overview, JSON.stringify(request), withDraft.value],
  );
  const policy = withDraft.value ? overview.policy : overview.livePolicy;
  return (
    <section class="card">
      <div class="beside">
        <TextArea label="Text to try" rows={3} {...bound(text)} />
        <div>
          {fields}
          {totalOf(overview.draft) > 0 && <Switch label="Include the draft" {...bound(withDraft)} />}
          {!policy && (
            <p class="hint">
              This list has no <a href="#policy">policy</a>, so a keyword is found anywhere, even inside a
              longer word, and any match blocks.
            </p>
          )}
        </div>
      </div>
      <Result answer={trial}>
        {({ outcome, segments, truncated, found, dropped }) => (
          <>
            <div class={`verdict ${outcome.action}`} id="verdict" role="status">
              <strong>{ACTION_WORDS[outcome.action].label}.</strong> {ACTION_WORDS[outcome.action].example}{' '}
              <Grounds outcome={outcome} />
            </div>
            <div class="pair">
              <div>
                <h2>What matched</h2>
                <Text id="highlighted">
                  <Highlighted segments={segments} />
                </Text>
              </div>
              <div>
                <h2>The text that programs get back</h2>
                <Text id="masked">{outcome.text}</Text>
              </div>
            </div>
            {truncated && (
              <p class="notice">
                Only the first matches are listed and highlighted. The verdict and its text count them all.
              </p>
            )}
            <Findings
              title={count(found.total, 'match', 'matches')}
              findings={found}
              page={foundPage}
              onPage={setFoundPage}
              reasonOf={whyFound}
            />
            {dropped.total > 0 && (
              <Findings
                title={`${dropped.total.toLocaleString('en')} in the text, but not flagged`}
                findings={dropped}
                page={droppedPage}
                onPage={setDroppedPage}
                reasonOf={(one) =>
                  whyDropped(one, boundaryOf(one.entry.wholeWord ?? policy?.wholeWord ?? false).label)
                }
              />
            )}
          </>
        )}
      </Result>
    </section>
  );
}

/** A long text scrolls, and takes the focus so that a keyboard can scroll it. */
function Text({ id, children }: { id: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <p class="text" id={id} dir="auto" tabIndex={0}>
      {children}
    </p>
  );
}

interface FindingsProps<One> {
  title: string;
  findings: Page<One>;
  page: number;
  onPage(page: number): void;
  reasonOf(one: One): ComponentChildren;
}

function Findings<One extends Finding>({
  title,
  findings,
  page,
  onPage,
  reasonOf,
}: FindingsProps<One>): JSX.Element {
  return (
    <section aria-label={title}>
      <h2>{title}</h2>
      {findings.total > 0 && (
        <Table class="findings" headings={['In the text', 'Entry', 'Why']}>
          {findings.items.map((one, i) => (
            <tr key={i}>
              <td>
                <bdi>{one.text}</bdi>
              </td>
              <td>
                <Entries entries={[one.entry]} />
              </td>
              <td>{reasonOf(one)}</td>
            </tr>
          ))}
        </Table>
      )}
      <Pager of={title} page={page} total={findings.total} onPage={onPage} />
    </section>
  );
}

function whyFound({ action, rules, weaker, folds }: Found): JSX.Element {
  return (
    <>
      <ActionChip action={action} /> {sentence(byRules(rules))}
      {weaker.length > 0 && ` Also ${byRules(weaker)}.`}
      {folds.length > 0 && ` Seen through: ${folds.map(foldLabel).join('; ')}.`}
    </>
  );
}

function whyDropped({ cause, entry }: Dropped, boundary: string): string {
  switch (cause.kind) {
    case 'case':
      return 'It matches only if capitals are ignored, and the entry wants them as written.';
    case 'spelling':
      return 'It is spelled differently, and the entry allows no other spellings.';
    case 'boundary':
      return `It is part of something longer, and the ${entry.wholeWord === undefined ? 'policy' : 'entry'} says “${boundary}”.`;
    case 'checksum':
      return 'Its check digits are wrong.';
    case 'entropy':
      return 'It is not random enough.';
    case 'exception':
      return `It is inside the exception “${cause.phrase}”.`;
    case 'allowed':
      return `It is inside the allowed phrase “${cause.phrase}”.`;
    case 'near':
      return `It is not within ${count(cause.within, 'character')} of ${quoted(cause.phrases, ' or ')}.`;
    case 'unless':
      return `It is within ${count(cause.within, 'character')} of ${quoted(cause.phrases)}.`;
    case 'rules':
      return cause.rules.map(({ name, idle }) => `Rule “${name}” ${IDLE_RULES[idle]}.`).join(' ');
    case 'combination':
      return 'No single rule of the entry or the policy explains it.';
  }
}
