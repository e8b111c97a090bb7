// Turns a dictionary's refreshes, writes and prunes into OpenTelemetry metrics and spans, through `onActivity`.
import { metrics, SpanStatusCode, trace } from '@opentelemetry/api';

/** Call it once your SDK is registered. Give the result to `openDictionary`, `edgeDictionary` or `dictionaryPool`. */
export function reportToOpenTelemetry() {
  const tracer = trace.getTracer('acor-wasm');
  const meter = metrics.getMeter('acor-wasm');
  const durations = meter.createHistogram('acor.operation.duration', {
    unit: 's',
    description: 'How long refreshes, writes and prunes take',
    advice: { explicitBucketBoundaries: [0.001, 0.01, 0.1, 1, 10, 60] },
  });
  const confirmed = meter.createGauge('acor.refresh.last_success', {
    unit: 's',
    description: 'When the store last confirmed the serving version. Alert when this grows old',
  });

  return ({ kind, name, startedAt, durationMs, changed, version, error }) => {
    // With a pool of many tenants, leave the name out of the metrics: each name is a series of its own.
    const dictionary = { 'acor.dictionary': name };
    const attributes = { ...dictionary, 'acor.operation': kind, 'acor.changed': changed };
    if (error) attributes['error.type'] = error.code ?? error.name;
    durations.record(durationMs / 1000, attributes);
    if (kind === 'refresh' && !error) confirmed.record(startedAt.getTime() / 1000, dictionary);

    // A poll that found nothing new is not worth a span.
    if (kind === 'refresh' && !changed && !error) return;
    const span = tracer.startSpan(`acor ${kind}`, { startTime: startedAt, attributes });
    if (error) span.setStatus({ code: SpanStatusCode.ERROR, message: error.message });
    else if (version) span.setAttribute('acor.version', version);
    span.end(new Date(startedAt.getTime() + durationMs));
  };
}
