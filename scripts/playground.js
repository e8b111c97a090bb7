// npm run playground [-- --port N]: serves dist/console as any static host would.
import { parseArgs } from 'node:util';
import { serve } from '@hono/node-server';
import { consolePage } from '../dist/server/console-page.js';

function fail({ code, message }) {
  console.error(
    code === 'EADDRINUSE' ? 'That port is in use. Choose another: npm run playground -- --port N' : message,
  );
  process.exitCode = 1;
}

try {
  const { values } = parseArgs({ options: { port: { type: 'string', default: '8000' } } });
  serve({ fetch: consolePage().fetch, hostname: '127.0.0.1', port: Number(values.port) }, ({ port }) =>
    console.log(`The playground is at http://127.0.0.1:${port}/ (Ctrl-C stops it)`),
  ).on('error', fail);
} catch (error) {
  fail(error);
}
