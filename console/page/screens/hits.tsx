// How often programs have found each entry and applied each rule.
import type { PolicyRule } from 'acor-wasm';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { identityOf } from '../../shared/entries.js';
import type { Hits } from '../../shared/model.js';
import { count, countEntries } from '../../shared/words.js';
import { Entries } from '../parts/entries.js';
import { Choice, RowButton } from '../parts/fields.js';
import { Paged, Result, Stepper, Table } from '../parts/frames.js';
import { RuleTerms } from '../parts/policy.js';
import { kept } from '../state/kept.js';
import { useAnswer } from '../state/requests.js';
import { home, type Open } from '../state/session.js';

const PERIODS = [
  { value: 1, label: 'Today' },
  { value: 7, label: 'The last 7 days' },
  { value: 30, label: 'The last 30 days' },
];

export function HitsScreen({ overview, workspace, place }: Open): JSX.Element {
  const days = kept(`${place} days`, 7);
  const [rule, setRule] = useState<string>();
  const [starts, setStarts] = useState(['']);
  const query = { days: days.value, rule, cursor: starts[0] || undefined };
  const answer = useAnswer(
    async () => ({ hits: await workspace.hits(query), rule }),
    [overview.version, days.value, rule, starts],
  );
  const rules = overview.livePolicy?.rules ?? [];
  const ruleNames = new Set([...rules, ...(answer.value?.hits.rules ?? [])].map(({ name }) => name));
  const ask = (period: number, name: string | undefined): void => {
    days.value = period;
    setRule(name);
    setStarts(['']);
  };
  return (
    <>
      <div class="card toolbar">
        <Choice
          label="Period"
          choices={PERIODS}
          value={days.value}
          onChange={(period) => ask(period, rule)}
        />
        <Choice
          label="Rule"
          choices={[
            { value: undefined, label: 'All matches' },
            ...[...ruleNames].map((value) => ({ value, label: value })),
          ]}
          value={rule}
          onChange={(name) => ask(days.value, name)}
        />
        <button type="button" onClick={() => setStarts([...starts])}>
          Refresh
        </button>
      </div>
      <Result answer={answer}>
        {({ hits, rule }) =>
          hits.count === 0 && rule === undefined ? (
            <NoHits />
          ) : (
            <>
              <section class="card">
                <Total hits={hits} name={rule} rule={rules.find(({ name }) => name === rule)} />
                <Chart days={hits.days} />
                {rule === undefined && (
                  <Rules hits={hits} rules={rules} onChoose={(name) => ask(days.value, name)} />
                )}
              </section>
              <div class="pair">
                <Commonest {...hits} />
                <section class="card" aria-label="Never matched">
                  <h2>
                    {countEntries(hits.unmatchedCount)} never matched
                    {rule !== undefined && ' under this rule'}
                  </h2>
                  {!hits.isComplete && (
                    <p class="notice warning">
                      So many different entries matched that not each was counted. Some of these may have
                      matched.
                    </p>
                  )}
                  <ul class="lines">
                    {hits.unmatched.map((entry) => (
                      <li key={identityOf(entry)}>
                        <Entries entries={[entry]} />
                      </li>
                    ))}
                  </ul>
                  <Stepper
                    of="entries that never matched"
                    labels={['Previous', 'Next']}
                    starts={starts}
                    next={hits.nextCursor}
                    onStarts={setStarts}
                  />
                </section>
              </div>
            </>
          )
        }
      </Result>
    </>
  );
}

/** With no report at all, a list of the entries that never matched would mislead. */
function NoHits(): JSX.Element {
  return (
    <section class="card">
      <h2>No hits were reported in this period</h2>
      <p>
        {home.value?.kind === 'store' ? (
          <>
            Either nothing matched, or no program reports its matches. The code under{' '}
            <a href="#take-away">Take it away</a> does, with <code>reportHits: true</code>.
          </>
        ) : (
          'Hits are counted by programs that follow a list in Redis, and no program can follow this one.'
        )}{' '}
        What you try here is not counted.
      </p>
    </section>
  );
}

function Total({
  hits,
  name,
  rule,
}: {
  hits: Hits;
  name: string | undefined;
  rule: PolicyRule | undefined;
}): JSX.Element {
  const matches = count(hits.count, 'match', 'matches');
  return (
    <>
      <h2>{name === undefined ? matches : `Rule “${name}” applied to ${matches}`}</h2>
      {rule && (
        <p>
          <RuleTerms rule={rule} />
        </p>
      )}
      {rule?.action === 'log' && (
        <p class="notice">
          This rule is on trial. With another action, it would have masked, held or blocked the messages with
          these {matches}.
        </p>
      )}
    </>
  );
}

function Chart({ days }: Pick<Hits, 'days'>): JSX.Element {
  const most = Math.max(1, ...days.map((day) => day.count));
  const dayOf = (day: string): string =>
    new Date(day).toLocaleDateString(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
  const compact = new Intl.NumberFormat('en', { notation: 'compact' });
  return (
    <>
      <ol class={days.length > 7 ? 'chart dense' : 'chart'} aria-label="Matches each day">
        {days.map(({ day, count: matches }) => (
          <li key={day} title={`${dayOf(day)}: ${count(matches, 'match', 'matches')}`}>
            <span class="figure">{compact.format(matches)}</span>
            <span class="bar" style={{ '--share': matches / most }} />
            <span class="day">{dayOf(day)}</span>
          </li>
        ))}
      </ol>
      <p class="hint">
        The busiest day had {count(Math.max(...days.map((day) => day.count)), 'match', 'matches')}. Days are
        in UTC.
      </p>
    </>
  );
}

function Rules({
  hits,
  rules,
  onChoose,
}: {
  hits: Hits;
  rules: readonly PolicyRule[];
  onChoose(name: string): void;
}): JSX.Element | null {
  return hits.rules.length === 0 ? null : (
    <Paged of="rules" all={hits.rules}>
      {(some) => (
        <Table class="entries" headings={['Rule', 'What it does', 'Matches']}>
          {some.map(({ name, count: matches }) => {
            const rule = rules.find((one) => one.name === name);
            return (
              <tr key={name}>
                <td>
                  <bdi class="keyword">{name}</bdi>
                </td>
                <td>
                  {rule ? <RuleTerms rule={rule} /> : <span class="hint">No longer in the policy</span>}
                </td>
                <td class="buttons">
                  <RowButton
                    label={count(matches, 'match', 'matches')}
                    subject={`of rule ${name}`}
                    onClick={() => onChoose(name)}
                  />
                </td>
              </tr>
            );
          })}
        </Table>
      )}
    </Paged>
  );
}

function Commonest({ entries, matchedCount }: Hits): JSX.Element {
  return (
    <section class="card" aria-label="Commonest">
      <h2>
        {matchedCount > entries.length
          ? `The commonest of ${countEntries(matchedCount)} that matched`
          : `${countEntries(matchedCount)} matched`}
      </h2>
      <ol class="lines">
        {entries.map(({ entry, count: matches }) => (
          <li class="counted" key={identityOf(entry)}>
            <Entries entries={[entry]} />
            <span>{matches.toLocaleString('en')}</span>
          </li>
        ))}
      </ol>
    </section>
  );
}
