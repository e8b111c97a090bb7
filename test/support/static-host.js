// A plain static host on loopback. Its validators are nginx's: a file's size, and its time in whole seconds.
import { once } from 'node:events';
import { open } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';

const CONTENT_TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
};

/**
 * Serves `folder`, with `headers` on every answer. On the result: `url` (it ends in a slash), `stop()`,
 * `requests` (a `{ method, path, status }` each), and `intercept = async (request, response) => handled`.
 */
export async function startStaticHost(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, host.url).pathname;
    const entry = { method: request.method, path, status: undefined };
    host.requests.push(entry);
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (!(await host.intercept?.(request, response))) {
      await serveFile(
        join(folder, path.endsWith('/') ? `${path}index.html` : path),
        request,
        response,
        entry,
      );
    }
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = {
    url: `http://127.0.0.1:${server.address().port}/`,
    requests: [],
    intercept: undefined,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return host;
}

async function serveFile(path, request, response, entry) {
  const file = await open(path).catch(() => undefined);
  try {
    const stats = await file?.stat();
    const etag = stats?.isFile() && `"${Math.floor(stats.mtimeMs / 1000)}-${stats.size}"`;
    entry.status = !etag ? 404 : request.headers['if-none-match'] === etag ? 304 : 200;
    if (entry.status !== 200) return void response.writeHead(entry.status, etag ? { etag } : {}).end();
    const type = CONTENT_TYPES[extname(path)] ?? 'application/octet-stream';
    response.writeHead(200, { etag, 'content-type': type, 'content-length': stats.size });
    // A client may hang up in mid-download.
    await pipeline(file.createReadStream({ autoClose: false }), response).catch(() => {});
  } finally {
    await file?.close();
  }
}
