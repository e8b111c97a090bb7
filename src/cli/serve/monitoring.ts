// What `acor serve` tells its operator: Prometheus metrics, and a line for each request.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Dictionary } from '../../api/dictionary.js';
import type { DictionaryPool } from '../../api/pool/dictionary-pool.js';
import type { Activity } from '../../api/types.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { RequestRecord } from '../../server.js';
import { toJson } from '../output.js';

/** A search takes microseconds, and a large write a minute. */
const SECONDS = [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];
/** Editors name the rules, and each name is a few series for as long as the process lives. */
const MAX_RULE_LABELS = 500;

/** No label names a dictionary, since a pool of thousands would then give thousands of series. */
export class Monitor {
  readonly registry = new Registry();
  readonly #logsRequests: boolean;
  readonly #ruleLabels = new Set<string>();
  #changedAt = Date.now();

  readonly #requests = new Counter({
    ...this.#metric('acor_requests_total', 'Requests answered.'),
    labelNames: ['protocol', 'operation', 'status'],
  });
  readonly #latency = new Histogram({
    ...this.#metric('acor_request_duration_seconds', 'Time from a request to its reply.'),
    labelNames: ['protocol', 'operation'],
    buckets: SECONDS,
  });
  readonly #matches = new Counter({
    ...this.#metric('acor_matches_total', 'Matches in replies.'),
    labelNames: ['operation'],
  });
  readonly #verdicts = new Counter({
    ...this.#metric('acor_verdicts_total', 'Texts checked, by the action of their verdict.'),
    labelNames: ['action'],
  });
  readonly #ruleVerdicts = new Counter({
    ...this.#metric('acor_rule_verdicts_total', "Verdicts in which a rule applied, by the verdict's action."),
    labelNames: ['rule', 'action'],
  });
  readonly #activities = new Histogram({
    ...this.#metric('acor_activity_duration_seconds', 'Time taken by refreshes and writes.'),
    labelNames: ['kind', 'outcome'],
    buckets: SECONDS,
  });
  readonly #refreshFailures = new Counter(
    this.#metric('acor_refresh_failures_total', 'Refreshes that failed.'),
  );

  constructor(logsRequests: boolean) {
    this.#logsRequests = logsRequests;
    collectDefaultMetrics({ register: this.registry });
  }

  readonly onRequest = (request: RequestRecord): void => {
    const { protocol, operation, status, durationMs, matches, verdicts } = request;
    this.#requests.inc({ protocol, operation, status });
    this.#latency.observe({ protocol, operation }, durationMs / 1000);
    if (matches !== undefined) this.#matches.inc({ operation }, matches);
    const byAction: Record<string, number> = {};
    for (const { action, rules } of verdicts ?? []) {
      byAction[action] = (byAction[action] ?? 0) + 1;
      this.#verdicts.inc({ action });
      for (const rule of rules) this.#ruleVerdicts.inc({ rule: this.#labelOf(rule), action });
    }
    if (!this.#logsRequests) return;
    const line = {
      time: new Date(),
      ...request,
      durationMs: Number(durationMs.toFixed(3)),
      verdicts: verdicts && byAction,
    };
    process.stdout.write(`${toJson(line)}\n`);
  };

  readonly onActivity = ({ kind, changed, error, durationMs }: Activity): void => {
    const outcome = error ? 'failed' : changed ? 'changed' : 'unchanged';
    this.#activities.observe({ kind, outcome }, durationMs / 1000);
    if (kind === 'refresh' && changed) this.#changedAt = Date.now();
  };

  readonly onRefreshError = (): void => this.#refreshFailures.inc();

  /** Adds gauges over the keywords that are held at each scrape. */
  watchMatchers(matchers: () => Matcher[]): void {
    const sum = (of: (matcher: Matcher) => number) => matchers().reduce((total, one) => total + of(one), 0);
    this.#gauge('acor_keywords', 'Keywords being served.', () => sum(({ size }) => size));
    this.#gauge('acor_matcher_memory_bytes', 'Memory of their matchers, without folds.', () =>
      sum(({ memoryBytes }) => memoryBytes),
    );
    this.#gauge('acor_version_age_seconds', 'Time since a new version began to serve.', () =>
      secondsSince(this.#changedAt),
    );
  }

  /** Adds gauges over the dictionaries that are followed at each scrape. */
  watchDictionaries(dictionaries: () => Dictionary[], isDegraded: (dictionary: Dictionary) => boolean): void {
    this.#gauge('acor_dictionaries', 'Dictionaries being followed.', () => dictionaries().length);
    this.#gauge(
      'acor_degraded_dictionaries',
      'Dictionaries whose status is degraded.',
      () => dictionaries().filter(isDegraded).length,
    );
    this.#gauge(
      'acor_refresh_age_seconds',
      'Time since the stalest dictionary was last confirmed current.',
      () =>
        dictionaries().reduce(
          (oldest, dictionary) =>
            Math.max(oldest, secondsSince(Number(dictionary.status().lastRefreshSuccess ?? 0))),
          0,
        ),
    );
  }

  watchPool(pool: DictionaryPool): void {
    this.#gauge(
      'acor_pool_memory_bytes',
      'Memory that counts against --pool-bytes.',
      () => pool.status().memoryBytes,
    );
    for (const [event, help] of [
      ['hits', 'Requests for a dictionary that was open.'],
      ['misses', 'Requests that had to open their dictionary.'],
      ['evictions', 'Dictionaries dropped to stay within --pool-bytes.'],
    ] as const) {
      const counter: Counter = new Counter({
        ...this.#metric(`acor_pool_${event}_total`, help),
        collect: () => {
          counter.reset();
          counter.inc(pool.status()[event]);
        },
      });
    }
  }

  /** No rule's name is empty, so that label is free for all those past the limit. */
  #labelOf(rule: string): string {
    if (this.#ruleLabels.size < MAX_RULE_LABELS) this.#ruleLabels.add(rule);
    return this.#ruleLabels.has(rule) ? rule : '';
  }

  #metric(name: string, help: string) {
    return { name, help, registers: [this.registry] };
  }

  #gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.#metric(name, help), collect: () => gauge.set(read()) });
  }
}

function secondsSince(time: number): number {
  return Math.max(0, Date.now() - time) / 1000;
}
