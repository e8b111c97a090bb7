// A release is a promise. Lines may be added to public-routes.txt (`npx vitest run public-routes -u`); none may go.
import { fileURLToPath } from 'node:url';
import { loadSync } from '@grpc/proto-loader';
import { expect, test } from 'vitest';
import { Endpoint } from '../../dist/server/endpoint.js';
import { createHandler } from '../../dist/server.js';

const UNGUARDED_PATHS = ['/healthz', '/readyz'];

/** No source is touched: a route tells its method to a request with the wrong one. */
async function routesOf(options) {
  const handle = createHandler(options);
  const methodOf = async (path) =>
    (await handle(new Request(`http://acor.test${path}`, { method: 'PUT' }))).headers.get('allow');
  const { operations } = new Endpoint(options, 1);
  const routes = [...UNGUARDED_PATHS.map((path) => ({ path })), ...operations];
  return Promise.all(
    routes.map(async ({ path, rpc }) => `${await methodOf(path)} ${path}${rpc ? ` = ${rpc}` : ''}`),
  );
}

function definitionsOf(file) {
  const proto = loadSync(fileURLToPath(new URL(`../../proto/${file}`, import.meta.url)), { keepCase: true });
  return Object.entries(proto).flatMap(([name, definition]) => {
    if (!definition.format) {
      return Object.values(definition).map(
        ({ path, requestType, responseType, responseStream }) =>
          `rpc ${path}(${requestType.type.name}) ${responseStream ? 'stream ' : ''}${responseType.type.name}`,
      );
    }
    return (definition.type.field ?? []).map(({ number, name: field, label, type, typeName }) => {
      const kind = typeName || type.replace('TYPE_', '').toLowerCase();
      return `${name}.${field} = ${number} ${label === 'LABEL_REPEATED' ? 'repeated ' : ''}${kind}`;
    });
  });
}

test('the routes and gRPC methods are the recorded ones', async () => {
  const sections = [];
  for (const source of ['dictionary', 'matcher', 'collection', 'pool'])
    sections.push([`With a ${source}`, await routesOf({ [source]: {} })]);
  for (const file of ['acor.proto', 'health.proto']) sections.push([file, definitionsOf(file)]);
  const record = sections.map(([title, lines]) => `# ${title}\n${lines.sort().join('\n')}\n`);
  await expect(record.join('\n')).toMatchFileSnapshot('public-routes.txt');
});
