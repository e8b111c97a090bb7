// The HTTP routes, on web standards only.
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { Endpoint } from './endpoint.js';
import { type HandlerOptions, MIB, requireOrigins } from './options.js';
import { HTTP_STATUS, RequestError } from './request-error.js';
import type { Operation, Reply } from './services/service.js';

const DEFAULT_MAX_BODY_BYTES = MIB;
/** Until a string is sent, Node holds it and a buffer of three times its length. Bytes are held once. */
const LONG_TEXT = 64 * 1024;

/** A route notes what it did here, for `onRequest`. */
type Env = { Bindings: { operation: string; dictionary?: string; reply?: Reply } };

/**
 * Go ACOR's HTTP routes as a fetch handler: the V3 routes for a `dictionary`, a `pool` or a `matcher`, and
 * the V2 routes for a `collection`.
 *
 * @example export default { fetch: createHandler({ matcher }) };
 */
export function createHandler(options: HandlerOptions): (request: Request) => Promise<Response> {
  const endpoint = new Endpoint(options, DEFAULT_MAX_BODY_BYTES);
  const origins = requireOrigins(options.allowedOrigins ?? [], 'allowedOrigins');
  const { metrics } = options;
  if (metrics !== undefined && typeof metrics?.metrics !== 'function') {
    throw new TypeError('metrics must be a Registry of prom-client');
  }
  const limitBody = bodyLimit({
    maxSize: endpoint.maxBodyBytes,
    onError: () => {
      throw new RequestError('RESOURCE_EXHAUSTED', `the body is larger than ${endpoint.maxBodyBytes} bytes`);
    },
  });
  const app = new Hono<Env>().onError((error) => toErrorResponse(RequestError.from(error)));
  if (origins.length > 0) app.use(cors({ origin: origins, allowMethods: ['GET', 'POST'] }));

  const route = (name: string, method: string, path: string, ...steps: MiddlewareHandler<Env>[]) => {
    app.use(path, (context, next) => {
      context.env.operation = name;
      context.env.dictionary = context.req.param('dictionary');
      return next();
    });
    for (const step of steps) app.on(method, path, step);
    app.all(path, () => json({ error: `${path} takes ${method}` }, 405, { allow: method }));
  };
  route('healthz', 'GET', '/healthz', async () => {
    const health = endpoint.service.health();
    return json(health, health.status === 'ok' ? 200 : 503);
  });
  route('readyz', 'GET', '/readyz', async () =>
    (await endpoint.isReady()) ? json({ status: 'ok' }, 200) : json({ status: 'unavailable' }, 503),
  );
  if (metrics) {
    route('metrics', 'GET', '/metrics', async (context) => {
      endpoint.authorize({ access: 'memory' }, context.req.header('authorization'));
      return new Response(await metrics.metrics(), { headers: { 'content-type': metrics.contentType } });
    });
  }
  for (const operation of endpoint.service.operations) {
    const guard: MiddlewareHandler = (context, next) => {
      endpoint.authorize(operation, context.req.header('authorization'));
      const isPrivileged = operation.access === 'write' || operation.access === 'list';
      if (isPrivileged && options.token === undefined) refuseWebPage(context, origins);
      // The limiter opens the body as a stream, which on Node costs more than the rest of the request.
      const needsLimit = readsBody(operation) && !(declaredLength(context) <= endpoint.maxBodyBytes);
      return needsLimit ? limitBody(context, next) : next();
    };
    const answer: MiddlewareHandler<Env> = async (context) => {
      const reply = await endpoint.run(operation, {
        message: readsBody(operation) ? await readJson(context, operation) : {},
        name: context.env.dictionary,
        onHangUp: (cancel) => whenAborted(context.req.raw.signal, cancel),
      });
      context.env.reply = reply;
      return toResponse(reply);
    };
    // A prefix, so that a client of Go ACOR reaches a named dictionary by its base URL alone.
    const prefixes =
      endpoint.service.hasPool && !operation.isUnnamed ? ['', '/dictionaries/:dictionary'] : [''];
    for (const prefix of prefixes) {
      route(operation.rpc, operation.method ?? 'POST', prefix + operation.path, guard, answer);
    }
  }
  return async (request) => {
    const end = endpoint.begin('http');
    const noted: Env['Bindings'] = { operation: 'unknown' };
    const response = await app.fetch(request, noted);
    end({ ...noted, status: response.status });
    // The host may keep the request's context for as long as a slow client reads.
    noted.reply = undefined;
    return response;
  };
}

function readsBody({ method, ignoresBody }: Operation): boolean {
  return method !== 'GET' && !ignoresBody;
}

/** The `Content-Length`, which the HTTP layer enforces. NaN for a chunked body, or one of unknown length. */
function declaredLength({ req }: Context): number {
  return req.header('transfer-encoding') === undefined
    ? Number(req.header('content-length') || undefined)
    : Number.NaN;
}

/**
 * A browser sends Origin with every POST, and other clients do not. The server's own origin is refused
 * too, because a hostile page can take it on by DNS rebinding.
 */
function refuseWebPage(context: Context, allowed: string[]): void {
  const origin = context.req.header('origin');
  if (origin !== undefined && !allowed.includes(origin)) {
    throw new RequestError('PERMISSION_DENIED', 'a web page may write or list only from an allowed origin');
  }
}

async function readJson(context: Context, { isStrict }: Operation): Promise<unknown> {
  try {
    const text = await context.req.text();
    // Go refuses an empty body. The operations that it lacks take one as having no fields.
    return text === '' && isStrict ? {} : JSON.parse(text);
  } catch {
    if (context.req.raw.signal.aborted) throw new RequestError('CANCELLED', 'the body broke off');
    throw new RequestError('INVALID_ARGUMENT', 'the body must be one JSON value');
  }
}

function whenAborted(signal: AbortSignal, callback: () => void): void {
  if (signal.aborted) callback();
  else signal.addEventListener('abort', callback);
}

function toResponse(reply: Reply): Response {
  if (reply.matches instanceof Map) return json({ matches: Object.fromEntries(reply.matches) }, 200);
  if (!(reply.file instanceof Uint8Array)) return json(reply, reply.outcome === 'unknown' ? 202 : 200);
  return new Response(reply.file as Uint8Array<ArrayBuffer>, {
    headers: { 'content-type': 'application/octet-stream', 'x-content-type-options': 'nosniff' },
  });
}

function toErrorResponse({ failure, message }: RequestError): Response {
  const challenge = failure === 'UNAUTHENTICATED' ? { 'www-authenticate': 'Bearer' } : undefined;
  return json({ error: message }, HTTP_STATUS[failure], challenge);
}

function json(body: Reply, status: number, headers?: Record<string, string>): Response {
  const text = `${JSON.stringify(body)}\n`;
  return new Response(text.length < LONG_TEXT ? text : new TextEncoder().encode(text), {
    status,
    headers: { 'content-type': 'application/json', 'x-content-type-options': 'nosniff', ...headers },
  });
}
