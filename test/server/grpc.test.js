// What only gRPC has: its wire format and its health service.
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { loadSync } from '@grpc/proto-loader';
import { expect, it } from 'vitest';
import { createMatcher, openDictionary } from '../../dist/index.js';
import { serveGrpc } from './clients.js';

/** Go ACOR's fields, numbered from 1. A field with no type is a string. */
const GO_MESSAGES = {
  EmptyRequest: '',
  KeywordRequest: 'keyword',
  InputRequest: 'input',
  VersionedInputRequest: 'input',
  CountResponse: 'count:int64',
  MatchesResponse: 'matches[]',
  Positions: 'positions:int64[]',
  InfoResponse: 'keywords:int64 nodes:int64',
  StatusResponse: 'status',
  VersionedStatusResponse:
    'status active_version serving_version building:bool last_refresh_success last_refresh_failure refresh_failures:uint64 active_leases:int64',
  VersionedScanRequest:
    'input max_input_bytes:int64 max_matches:int64 max_candidates:int64 kind:int32 whole_word:bool',
  VersionedRewriteRequest:
    'input replacement mask max_input_bytes:int64 max_matches:int64 max_candidates:int64 max_output_bytes:int64 whole_word:bool',
  SourceMatch: 'keyword text start:int64 end:int64 byte_start:int64 byte_end:int64',
  VersionedScanResponse: 'matches:message[] truncated:bool',
  VersionedRewriteResponse: 'text matches:message[]',
  VersionedWriteRequest: 'expected_version keyword keywords[]',
  VersionedWriteResponse: 'previous_version version operation_id added:int64 removed:int64 outcome',
  VersionedWaitRequest: 'version',
  ResolveOperationRequest: 'operation_id',
};

it("ships a .proto with Go's field numbers and types", () => {
  const proto = loadSync(fileURLToPath(new URL('../../proto/acor.proto', import.meta.url)), {
    keepCase: true,
  });
  const spell = ({ name, type, label }) =>
    name +
    type.replace('TYPE_', ':').toLowerCase().replace(':string', '') +
    (label === 'LABEL_REPEATED' ? '[]' : '');
  for (const [message, expected] of Object.entries(GO_MESSAGES)) {
    const { field } = proto[`acor.server.v1.${message}`].type;
    expect(field.map(spell).join(' ')).toBe(expected);
    expect(field.map(({ number }) => number)).toEqual(field.map((_, index) => index + 1));
  }
});

it('answers health checks with no token', async () => {
  const { call } = await serveGrpc({ matcher: await createMatcher(['he']), token: 'secret' });
  for (const service of ['', 'acor.server.v1.Acor']) {
    expect(await call('Check', { service })).toEqual({ status: 'OK', body: { status: 'SERVING' } });
  }
  expect((await call('Check', { service: 'other' })).status).toBe('NOT_FOUND');
});

it('tells a watcher of each change, and lets go of it to drain', async () => {
  const dictionary = await openDictionary({});
  const { health, listener } = await serveGrpc({ dictionary });
  const [watch, unknown] = ['', 'other'].map((service) => health.Watch({ service }));
  const firsts = await Promise.all([watch, unknown].map((stream) => once(stream, 'data')));
  expect(firsts.flat()).toEqual([{ status: 'SERVING' }, { status: 'SERVICE_UNKNOWN' }]);
  const changed = once(watch, 'data');
  await dictionary.close();
  expect(await changed).toEqual([{ status: 'NOT_SERVING' }]);
  await Promise.all([once(watch, 'end'), once(unknown, 'end'), listener.drain()]);
});
