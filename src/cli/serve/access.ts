// Turns the flags that control access into a server's options, before a dictionary is loaded or a port is bound.
import { Gate } from '../../server/access/gate.js';
import type { Person } from '../../server/access/people.js';
import { requireOrigins } from '../../server/access/web-pages.js';
import type { AccessSettings } from '../../server/options.js';
import { formatAddress } from '../connection/target.js';
import { UsageError } from '../failures.js';
import { labelOf, readWhole } from '../input.js';
import type { ListenAddress } from './listen.js';
import { hostNameOf, isLoopback } from './request-target.js';

export interface AccessFlags {
  token?: string;
  people?: string;
  userHeader?: string;
  signOutUrl?: string;
  readOnly?: boolean;
  exposeEntries?: boolean;
  allowOrigin?: string[];
  allowHost?: string[];
}

const FLAG_OF_OPTION: Record<string, string> = {
  userHeader: '--user-header',
  signOutUrl: '--sign-out-url',
  token: '--token (or ACOR_SERVER_TOKEN)',
};

/** `makeToken` is for a server that must have credentials, and is called if the flags give none. */
export async function accessOf(flags: AccessFlags, addresses: ListenAddress[], makeToken?: () => string) {
  const { userHeader, signOutUrl, readOnly, exposeEntries, allowOrigin: allowedOrigins = [] } = flags;
  // A token is a secret, and so are people's. A proxy's header is not: whoever reaches the port can send it.
  const hasSecret = flags.token !== undefined || (flags.people !== undefined && userHeader === undefined);
  const madeToken = hasSecret || userHeader !== undefined ? undefined : makeToken?.();
  const guards: AccessSettings = {
    token: flags.token ?? madeToken ?? false,
    signOutUrl,
    readOnly,
    exposeEntries,
  };
  if (userHeader !== undefined) guards.userHeader = userHeader;
  if (flags.people !== undefined) guards.people = await readPeople(flags.people);
  try {
    new Gate(guards, true);
    requireOrigins(allowedOrigins, '--allow-origin');
  } catch (error) {
    throw new UsageError(inTermsOfFlags((error as Error).message, flags));
  }

  const exposed = addresses.find(({ host }) => !isLoopback(host));
  if (exposed && !hasSecret && madeToken === undefined) requireHarmless(flags, formatAddress(exposed));
  const checksHost = flags.allowHost !== undefined || (!hasSecret && isLoopback(addresses[0].host));
  const hosts = checksHost
    ? [addresses[0].name.toLowerCase(), ...(flags.allowHost ?? []).map(toHost)]
    : undefined;
  return { guards: { ...guards, allowedOrigins }, hosts, madeToken };
}

function requireHarmless({ userHeader, readOnly }: AccessFlags, address: string): void {
  if (userHeader !== undefined) {
    throw new UsageError(
      `anyone who can reach ${address} could send ${userHeader}. ` +
        'Listen on loopback, or set --token and have the proxy send it',
    );
  }
  if (readOnly) return;
  throw new UsageError(
    `anyone who can reach ${address} could change the keywords. ` +
      'Set ACOR_SERVER_TOKEN, --token or --people, or pass --read-only',
  );
}

function toHost(text: string): string {
  const name = hostNameOf(text);
  if (name === undefined) throw new UsageError('--allow-host takes a host name, such as acor.internal');
  return name;
}

function inTermsOfFlags(message: string, { people }: AccessFlags): string {
  if (message.startsWith('people')) return `${labelOf(people as string)}: ${message}`;
  return message.replace(/^token|userHeader|signOutUrl/g, (option) => FLAG_OF_OPTION[option]);
}

/** JSON is YAML too. Every value is read as a string, so a token or a name of digits stays as it was typed. */
async function readPeople(path: string): Promise<Person[]> {
  const { LineCounter, parseDocument } = await import('yaml');
  const lineCounter = new LineCounter();
  const text = new TextDecoder().decode(await readWhole(path));
  const document = parseDocument(text, { schema: 'failsafe', lineCounter });
  const [error] = document.errors;
  if (!error) return document.toJS();
  // The parser's own message quotes the line, which may hold a token.
  const { line } = lineCounter.linePos(error.pos[0]);
  throw new UsageError(`${labelOf(path)}: line ${line} is not valid YAML or JSON in UTF-8`);
}
