// Checks of a request's host and path as they were sent. A fetch handler sees them only after a URL has resolved them.
import type { IncomingMessage } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { toErrorResponse } from '../../server/http.js';
import { RequestError } from '../../server/request-error.js';
import { isDotSegment } from '../../server/wire/names.js';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');
/** What nearly every client sends, and needs no parsing. */
const USUAL_HOST = /^(localhost|127\.0\.0\.1)(:\d+)?$/;

export function isLoopback(address: string): boolean {
  const family = isIP(address);
  return family !== 0 && LOOPBACK.check(address, family === 6 ? 'ipv6' : 'ipv4');
}

/** The name in `host[:port]`, in lower case and punycode. Undefined if the text is anything else. */
export function hostNameOf(host: string): string | undefined {
  if (/[/\\@?#*]/.test(host) || !URL.canParse(`http://${host}`)) return undefined;
  return new URL(`http://${host}`).hostname.replace(/^\[|\]$/g, '');
}

export function refusalOf({ headers, url = '' }: IncomingMessage, hosts: readonly string[] | undefined) {
  // A page whose own name has been pointed at loopback is of the server's origin, but still sends that name.
  if (hosts && headers.host !== undefined && !isOwnHost(headers.host, hosts)) {
    const message = 'this server does not answer to that host name. To add one, pass --allow-host';
    return toErrorResponse(new RequestError('PERMISSION_DENIED', message));
  }
  // Resolved, `/dictionaries/../v1/…` would be a request to another dictionary.
  if (url.split('?', 1)[0].split(/[/\\]/).some(isDotSegment)) {
    const message = 'a path may not hold . or .. To name such a dictionary, send the header acor-dictionary';
    return toErrorResponse(new RequestError('INVALID_ARGUMENT', message));
  }
  return undefined;
}

/** Any port will do, since a tunnel changes it. */
function isOwnHost(host: string, hosts: readonly string[]): boolean {
  if (USUAL_HOST.test(host)) return true;
  const name = hostNameOf(host);
  return name !== undefined && (name === 'localhost' || isLoopback(name) || hosts.includes(name));
}
