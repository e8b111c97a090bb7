// The HTTP routes, on web standards only.
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { Endpoint } from './endpoint.js';
import { type HandlerOptions, requireOrigins } from './options.js';
import { HTTP_STATUS, RequestError } from './request-error.js';
import type { Operation, Reply } from './services/service.js';

const DEFAULT_MAX_BODY_BYTES = 1024 * 1024;

/**
 * Go ACOR's HTTP routes as a fetch handler: the V3 routes for a `dictionary` or a `matcher`, and
 * the V2 routes for a `collection`.
 *
 * @example export default { fetch: createHandler({ matcher }) };
 */
export function createHandler(options: HandlerOptions): (request: Request) => Promise<Response> {
  const endpoint = new Endpoint(options, DEFAULT_MAX_BODY_BYTES);
  const origins = requireOrigins(options.allowedOrigins ?? [], 'allowedOrigins');
  const limitBody = bodyLimit({
    maxSize: endpoint.maxBodyBytes,
    onError: () => {
      throw new RequestError('RESOURCE_EXHAUSTED', `the body is larger than ${endpoint.maxBodyBytes} bytes`);
    },
  });
  const app = new Hono().onError((error) => toErrorResponse(RequestError.from(error)));
  if (origins.length > 0) app.use(cors({ origin: origins, allowMethods: ['GET', 'POST'] }));

  const route = (method: string, path: string, ...steps: MiddlewareHandler[]) => {
    for (const step of steps) app.on(method, path, step);
    app.all(path, () => json({ error: `${path} takes ${method}` }, 405, { allow: method }));
  };
  route('GET', '/healthz', async () => {
    const health = endpoint.service.health();
    return json(health, health.status === 'ok' ? 200 : 503);
  });
  route('GET', '/readyz', async () =>
    (await endpoint.isReady()) ? json({ status: 'ok' }, 200) : json({ status: 'unavailable' }, 503),
  );
  for (const operation of endpoint.service.operations) {
    const guard: MiddlewareHandler = (context, next) => {
      endpoint.authorize(operation, context.req.header('authorization'));
      if (operation.access === 'write' && options.token === undefined) refuseWebPage(context, origins);
      // The limiter opens the body as a stream, which on Node costs more than the rest of the request.
      const needsLimit = readsBody(operation) && !(declaredLength(context) <= endpoint.maxBodyBytes);
      return needsLimit ? limitBody(context, next) : next();
    };
    route(operation.method ?? 'POST', operation.path, guard, async (context) => {
      const message = readsBody(operation) ? await readJson(context) : {};
      const reply = await endpoint.run(operation, message, () => context.req.raw.signal);
      return json(toWireReply(reply), reply.outcome === 'unknown' ? 202 : 200);
    });
  }
  return async (request) => app.fetch(request);
}

function readsBody({ method, ignoresBody }: Operation): boolean {
  return method !== 'GET' && !ignoresBody;
}

/** NaN unless the HTTP layer holds the body to a length. */
function declaredLength({ req }: Context): number {
  return req.header('transfer-encoding') === undefined
    ? Number(req.header('content-length') || undefined)
    : Number.NaN;
}

/**
 * A browser sends Origin with every POST, and other clients do not. The server's own origin gets
 * no pass: a page whose DNS name was pointed at this address would have it.
 */
function refuseWebPage(context: Context, allowed: string[]): void {
  const origin = context.req.header('origin');
  if (origin !== undefined && !allowed.includes(origin)) {
    throw new RequestError('PERMISSION_DENIED', 'a web page may write only from an allowed origin');
  }
}

async function readJson(context: Context): Promise<unknown> {
  try {
    return await context.req.json();
  } catch {
    throw new RequestError('INVALID_ARGUMENT', 'the body must be one JSON value');
  }
}

function toWireReply(reply: Reply): Reply {
  return reply.matches instanceof Map ? { matches: Object.fromEntries(reply.matches) } : reply;
}

function toErrorResponse({ failure, message }: RequestError): Response {
  const challenge = failure === 'UNAUTHENTICATED' ? { 'www-authenticate': 'Bearer' } : undefined;
  return json({ error: message }, HTTP_STATUS[failure], challenge);
}

function json(body: Reply, status: number, headers?: Record<string, string>): Response {
  return new Response(`${JSON.stringify(body)}\n`, {
    status,
    headers: { 'content-type': 'application/json', 'x-content-type-options': 'nosniff', ...headers },
  });
}
