import type { JSX } from 'preact';
import {
  type Dropped,
  type Finding,
  type Found,
  MAX_TRIAL_LENGTH,
  type Page,
  type SearchOptions,
} from '../../model.js';
import { useAnswer } from '../hooks.js';
import { bound, kept } from '../kept.js';
import { Entries } from '../parts/entries.js';
import { Switch, TextArea } from '../parts/fields.js';
import { Rest, Result } from '../parts/frames.js';
import { keptOptions, OptionsPanel, staleBecause } from '../parts/search-options.js';
import { home, type Open } from '../session.js';
import { boundaryOf, count, foldLabel } from '../words.js';

const SAMPLE_TEXT =
  'Send me a Gift Card and get FR33 M0NEY at promo.evil.example!\nMy friend Isis found Casino Royale in her spam folder. 사기를 조심하세요.';

export function TryScreen({ overview, workspace, place }: Open): JSX.Element {
  const text = kept(`${place} text`, home.value?.kind === 'store' ? '' : SAMPLE_TEXT);
  const withDraft = kept(`${place} with draft`, true);
  const options = keptOptions(place).value;
  const hasDraft = Object.values(overview.draft).some(Boolean);
  const tooLong =
    text.value.length > MAX_TRIAL_LENGTH
      ? `The text may have ${count(MAX_TRIAL_LENGTH, 'character')} at most.`
      : undefined;
  const invalid = tooLong ?? staleBecause(options);
  const trial = useAnswer(
    () =>
      invalid ? Promise.reject(new Error(invalid)) : workspace.tryText(text.value, options, withDraft.value),
    [overview, text.value, options, withDraft.value],
  );
  return (
    <div class="beside">
      <section class="card">
        <TextArea label="Text to try" rows={4} {...bound(text)} error={tooLong} />
        {hasDraft && <Switch label="Include the draft" {...bound(withDraft)} />}
        <Result answer={trial}>
          {({ segments, masked, found, dropped }) => (
            <>
              <h2>Highlighted</h2>
              <p class="text" id="highlighted" dir="auto">
                {segments.map(({ text, keyword }, i) =>
                  keyword === undefined ? text : <mark key={i}>{text}</mark>,
                )}
              </p>
              <h2>Masked</h2>
              <p class="text" id="masked" dir="auto">
                {masked}
              </p>
              <Findings title={count(found.total, 'match', 'matches')} findings={found} reasonOf={whyFound} />
              {dropped.total > 0 && (
                <Findings
                  title={`${dropped.total.toLocaleString('en')} in the text, but not flagged`}
                  findings={dropped}
                  reasonOf={(one) => whyDropped(one, options)}
                />
              )}
            </>
          )}
        </Result>
      </section>
      <OptionsPanel place={place} />
    </div>
  );
}

function Findings<One extends Finding>(props: {
  title: string;
  findings: Page<One>;
  reasonOf(one: One): string;
}) {
  const { items, total } = props.findings;
  return (
    <section aria-label={props.title}>
      <h2 aria-live="polite">{props.title}</h2>
      {total > 0 && (
        <table>
          <thead>
            <tr>
              <th>In the text</th>
              <th>Entry</th>
              <th>Why</th>
            </tr>
          </thead>
          <tbody>
            {items.map((one, i) => (
              <tr key={i}>
                <td>
                  <bdi>{one.text}</bdi>
                </td>
                <td>
                  <Entries entries={[one.entry]} />
                </td>
                <td>{props.reasonOf(one)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <Rest shown={items.length} total={total} />
    </section>
  );
}

function whyFound({ folds, isOverlapped }: Found): string {
  const how = folds.length === 0 ? 'As written.' : `Seen through: ${folds.map(foldLabel).join('; ')}.`;
  return isOverlapped ? `${how} An overlapping match is masked instead.` : how;
}

function whyDropped({ cause, phrase, entry }: Dropped, options: SearchOptions): string {
  const owner = entry.wholeWord === undefined ? 'the option' : 'the entry’s rule';
  return {
    case: 'Its capitals differ from the entry’s.',
    spelling: 'It is spelled differently, and the entry allows no other spellings.',
    boundary: `It is part of something longer, and ${owner} is “${boundaryOf(entry.wholeWord ?? options.wholeWord).label}”.`,
    exception: `It is inside the exception “${phrase}”.`,
    allowed: `It is inside the allowed phrase “${phrase}”.`,
  }[cause];
}
