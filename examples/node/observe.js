// Prints the OpenTelemetry metrics of a dictionary's writes and refreshes. It needs no server and no collector.
import { metrics } from '@opentelemetry/api';
import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from '@opentelemetry/sdk-metrics';
import { openDictionary } from 'acor-wasm';
import { reportToOpenTelemetry } from './telemetry.js';

// A service would use an OTLP or Prometheus exporter here, and register a tracer provider to get the spans too.
const exporter = new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE);
const provider = new MeterProvider({ readers: [new PeriodicExportingMetricReader({ exporter })] });
metrics.setGlobalMeterProvider(provider);

const dictionary = await openDictionary({
  name: 'blocked',
  accept: ({ size, previousSize }) => size >= previousSize / 2,
  onActivity: reportToOpenTelemetry(),
});
await dictionary.update({ add: ['spam', 'scam', 'free money'] });
await dictionary.update({ remove: ['spam', 'scam'] }); // committed, but this reader refuses to serve it
await dictionary.close();

await provider.forceFlush();
for (const { descriptor, dataPoints } of exporter.getMetrics()[0].scopeMetrics[0].metrics) {
  for (const { attributes, value } of dataPoints) {
    console.log(descriptor.name, JSON.stringify(attributes), value.count ?? value);
  }
}
await provider.shutdown();
