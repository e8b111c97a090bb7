// The HTTP routes, on web standards only.
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { type Caller, type HeaderReader, requireUse } from './access/gate.js';
import { refuseForeignPage, requireOrigins } from './access/web-pages.js';
import { Endpoint } from './endpoint.js';
import { type HandlerOptions, MIB } from './options.js';
import { HTTP_STATUS, RequestError } from './request-error.js';
import type { Operation, Reply } from './services/service.js';
import { decodeName, NAME_HEADER } from './wire/names.js';
import type { Allowance } from './wire/value-budget.js';

const DEFAULT_MAX_BODY_BYTES = MIB;
/** Until a string is sent, Node holds it and a buffer of three times its length. Bytes are held once. */
const LONG_TEXT = 64 * 1024;
/** So that a client of Go ACOR reaches a named dictionary by its base URL alone. */
const NAMED_PREFIX = '/dictionaries/:dictionary';

/** A route notes what it found and did here, for its next step and for `onRequest`. */
type Env = { Bindings: { operation: string; dictionary?: string; caller?: Caller; reply?: Reply } };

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
      // They cover every dictionary, and name rules.
      requireUse(endpoint.gate.identify(headersOf(context)), undefined);
      return new Response(await metrics.metrics(), { headers: { 'content-type': metrics.contentType } });
    });
  }
  const needsName = options.pool !== undefined && options.dictionary === undefined;
  for (const operation of endpoint.operations) {
    const guard: MiddlewareHandler<Env> = (context, next) => {
      const { env } = context;
      const header = headersOf(context);
      env.dictionary = operation.isUnnamed ? undefined : nameOf(context);
      env.caller = endpoint.authorize(operation, header, env.dictionary);
      if (operation.access === 'write' || operation.access === 'list')
        refuseForeignPage(env.caller, header, origins);
      // A client resolves `/dictionaries/../v1/…` to `/v1/…` before it sends it, so no dictionary is assumed.
      if (needsName && !operation.isUnnamed && env.dictionary === undefined) {
        const advice = `Put /dictionaries/NAME before the route, or send the header ${NAME_HEADER}`;
        throw new RequestError('INVALID_ARGUMENT', `the request names no dictionary. ${advice}`);
      }
      // The limiter opens the body as a stream, which on Node costs more than the rest of the request.
      const needsLimit = readsBody(operation) && !(declaredLength(context) <= endpoint.maxBodyBytes);
      return needsLimit ? limitBody(context, next) : next();
    };
    const answer: MiddlewareHandler<Env> = async (context) => {
      const reply = await endpoint.run(operation, {
        caller: context.env.caller as Caller,
        name: context.env.dictionary,
        readMessage: (allowance) => (readsBody(operation) ? readJson(context, operation, allowance) : {}),
        onHangUp: (cancel) => whenAborted(context.req.raw.signal, cancel),
      });
      context.env.reply = reply;
      return toResponse(reply);
    };
    const prefixes = endpoint.service.hasPool && !operation.isUnnamed ? ['', NAMED_PREFIX] : [''];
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

function headersOf({ req }: Context): HeaderReader {
  return (name) => req.header(name);
}

function nameOf({ req }: Context): string | undefined {
  const inHeader = decodeName(req.header(NAME_HEADER));
  if (req.param('dictionary') === undefined) return inHeader;
  // Hono leaves a malformed escape as it is, which would name another dictionary.
  const inPath = decodeName(new URL(req.url).pathname.split('/')[2]);
  if ((inHeader ?? inPath) === inPath) return inPath;
  throw new RequestError('INVALID_ARGUMENT', `the path and ${NAME_HEADER} name different dictionaries`);
}

async function readJson({ req }: Context, { isStrict }: Operation, allowance: Allowance): Promise<unknown> {
  const text = await req.raw.text().catch(() => {
    throw new RequestError(req.raw.signal.aborted ? 'CANCELLED' : 'INVALID_ARGUMENT', 'the body broke off');
  });
  // Go refuses an empty body. The operations that it lacks take one as having no fields.
  return text === '' && isStrict ? {} : allowance.parseJson(text, 'the body');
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

export function toErrorResponse({ failure, message, details }: RequestError): Response {
  const challenge = failure === 'UNAUTHENTICATED' ? { 'www-authenticate': 'Bearer' } : undefined;
  return json({ error: message, ...details }, HTTP_STATUS[failure], challenge);
}

function json(body: Reply, status: number, headers?: Record<string, string>): Response {
  const text = `${JSON.stringify(body)}\n`;
  return new Response(text.length < LONG_TEXT ? text : new TextEncoder().encode(text), {
    status,
    headers: { 'content-type': 'application/json', 'x-content-type-options': 'nosniff', ...headers },
  });
}
