// Keeps other sites' pages from writing or listing through a visitor's browser. A page cannot send a token that it
// does not know, but it does reach a server on loopback, and the browser adds a proxy's cookie by itself.
import { RequestError } from '../request-error.js';
import type { Caller, HeaderReader } from './gate.js';

export function requireOrigins(origins: readonly string[], name: string): string[] {
  const isOrigin = (origin: string) => URL.canParse(origin) && new URL(origin).origin === origin;
  if (Array.isArray(origins) && origins.every(isOrigin)) return [...origins];
  throw new TypeError(`${name} takes origins such as https://app.example, with no path`);
}

/**
 * A browser sends Origin with every POST, and other clients do not. With no credentials the server's own origin is
 * refused too, because a hostile page can take it on by DNS rebinding.
 */
export function refuseForeignPage({ via }: Caller, header: HeaderReader, allowed: readonly string[]): void {
  const origin = header('origin');
  if (via === 'token' || origin === undefined || allowed.includes(origin)) return;
  if (via === 'proxy' && isOwnOrigin(origin, header)) return;
  throw new RequestError('PERMISSION_DENIED', 'a web page may write or list only from an allowed origin');
}

/** A proxy may rewrite Host, so Sec-Fetch-Site decides. Browsers leave that out over plain HTTP. */
function isOwnOrigin(origin: string, header: HeaderReader): boolean {
  const site = header('sec-fetch-site');
  if (site !== undefined) return site === 'same-origin';
  return URL.canParse(origin) && new URL(origin).host === header('host');
}
