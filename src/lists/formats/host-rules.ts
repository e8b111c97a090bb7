// What one line of a DNS blocklist says, in each syntax that such lists are published in.
import { firstOf, type Line } from '../list-file.js';

export interface HostRule {
  /** `other` is a valid rule that is not about a whole host. `setting` says nothing of any host. */
  kind: 'block' | 'allow' | 'cancel' | 'other' | 'setting';
  hosts: string[];
  /** An ad blocker's exception beats every block below it, except one that is marked `important`. */
  strength?: 'ordinary' | 'important';
}

const IPV4 = /^\d{1,3}(?:\.\d{1,3}){3}$/;
const IPV6 = /^(?=.*::|(?:.*:){7})[\da-f:.]{2,45}(?:%\w+)?$/i;
const HOST_NAME = /^[\p{L}\p{N}\p{M}_-]+(?:\.[\p{L}\p{N}\p{M}_-]+)*$/u;
const MAX_HOST_UNITS = 253;
/** Endings that a list of file names, such as `index.php` and `node.js`, does not have. */
const COMMON_ENDING =
  /\.(?:com|net|org|info|biz|xyz|top|site|online|shop|club|live|link|click|icu|gift|io|co|me|cc|gg|tk|ml|ru|cn|de|uk|fr|nl|it|es|br|jp|kr|in|us|eu|example|test)\.?$/i;
const COMMENT = /^(?:#|\/\/|!|;|\[Adblock.*\]$)/i;
const SAMPLE_LINES = 1000;

const OTHER: HostRule = { kind: 'other', hosts: [] };
const SETTING: HostRule = { kind: 'setting', hosts: [] };
/** The options that leave an ad blocker's rule about all of its host. */
const WHOLE_HOST_OPTIONS = ['important', 'all', 'document', 'doc', 'badfilter'];
/** The types of Unbound's `local-zone` under which names still resolve. */
const RESOLVING_ZONE = /^(?:(?:type|always_)?transparent|inform|nodefault|noview|block_a)$/;
/** A record of a zone file: a name unless it is the last one's, a time and a class, the type, and the data. */
const ZONE_RECORD = /^(?:(\S+)\s+)??(?:(?:\d+[smhdw]?|IN)\s+){0,2}(SOA|NS|CNAME|AAAA|A|TXT)\s+(\S+)/;

export function isAddress(text: string): boolean {
  return IPV4.test(text) || (text.length < 64 && text.includes(':') && IPV6.test(text));
}

export function isBlocklistComment(text: string): boolean {
  return COMMENT.test(text);
}

/** Whether at least `share` of the first lines are bare host names or addresses, and not by chance. */
export function areHostNames(lines: Iterable<Line>, share: number): boolean {
  const sample = firstOf(lines, SAMPLE_LINES);
  const hosts = sample.filter(({ text }) => text.includes('.') && hostOf(text) !== undefined);
  const sure = hosts.filter(({ text }) => COMMON_ENDING.test(text) || IPV4.test(text));
  if (hosts.length <= 2) return sure.length > 0 && sure.length === sample.length;
  return hosts.length >= sample.length * share && sure.length * 3 >= hosts.length;
}

/** The host, without a final dot or a mark that stands for its subdomains. */
export function hostOf(written: string): string | undefined {
  if (isAddress(written)) return written;
  const host = written.replace(/^\*?\.|\.$/g, '');
  return host.length <= MAX_HOST_UNITS && HOST_NAME.test(host) ? host : undefined;
}

function ruleFor(kind: HostRule['kind'], names: string[], strength?: HostRule['strength']): HostRule {
  const hosts = names.map(hostOf).filter((host) => host !== undefined);
  return hosts.length === names.length ? { kind, hosts, strength } : OTHER;
}

/** Reads the lines of one file in order, since a zone file's lines depend on those above them. */
export class HostRules {
  #origin = '';
  #isInParentheses = false;

  /** Undefined for a line in none of the syntaxes, which a bare host name is too. */
  read(text: string): HostRule | undefined {
    return (
      readHostsLine(text) ??
      readAdblock(text) ??
      readDnsmasq(text) ??
      readUnbound(text) ??
      readStarred(text) ??
      this.#readZone(text.split(';', 1)[0])
    );
  }

  #readZone(text: string): HostRule | undefined {
    if (this.#isInParentheses) {
      this.#isInParentheses = !text.includes(')');
      return SETTING;
    }
    const [, directive, value] = /^\$(TTL|ORIGIN)\s+(\S+)/.exec(text) ?? [];
    if (directive === 'ORIGIN') this.#origin = value;
    if (directive) return SETTING;
    const [record, owner, type, target] = ZONE_RECORD.exec(text) ?? [];
    // `Plan A failed` and `vitamin A 5000` are phrases.
    if (!record || (type.startsWith('A') && !isAddress(target))) return undefined;
    this.#isInParentheses = type === 'SOA' && text.includes('(') && !text.includes(')');
    if (type === 'SOA' && owner?.endsWith('.')) this.#origin ||= owner;
    if (owner === undefined || owner === '@' || ['SOA', 'NS', 'TXT'].includes(type)) return SETTING;
    const isInOrigin = this.#origin.length > 1 && owner.endsWith(`.${this.#origin}`);
    const name = isInOrigin ? owner.slice(0, -this.#origin.length - 1) : owner;
    const kind = /^rpz-(?:passthru|tcp-only)\.$/i.test(target) || target === `${name}.` ? 'allow' : 'block';
    // An address is written backwards, after the length of its prefix.
    const address = /^32\.((?:\d+\.){4})rpz-ip\.?$/.exec(name)?.[1].split('.', 4).reverse().join('.');
    if (address) return ruleFor(kind, [address]);
    return /\.rpz-(?:ip|client-ip|nsip|nsdname)\.?$/.test(name) ? OTHER : ruleFor(kind, [name]);
  }
}

/** `0.0.0.0 ads.example` */
function readHostsLine(text: string): HostRule | undefined {
  const [first, ...names] = text.split('#', 1)[0].trim().split(/\s+/);
  return names.length > 0 && isAddress(first) ? ruleFor('block', names) : undefined;
}

/** `||ads.example^$important`, and `@@` before an exception. */
function readAdblock(text: string): HostRule | undefined {
  const [rule, exception, host, list] = /^(@@)?\|\|([^^/$|]+)\^\|?(?:\$(.*))?$/.exec(text) ?? [];
  if (!rule) return /^(?:@@|\|[|h]|\/.+\/(?:\$|$))|\S#[@?$%]?#\S|\^\$/.test(text) ? OTHER : undefined;
  const options = list?.split(',') ?? [];
  if (!options.every((option) => WHOLE_HOST_OPTIONS.includes(option))) return OTHER;
  if (options.includes('badfilter')) return exception ? OTHER : ruleFor('cancel', [host]);
  return ruleFor(
    exception ? 'allow' : 'block',
    [host],
    options.includes('important') ? 'important' : 'ordinary',
  );
}

/** `address=/ads.example/0.0.0.0`. A `server` that names where to ask lets its hosts resolve. */
function readDnsmasq(text: string): HostRule | undefined {
  const [rule, option, hosts, target] =
    /^(address|local|server)="?\/(\S+)\/([^\s"]*)"?(?:\s+#.*)?$/.exec(text) ?? [];
  if (!rule) return /^(?:address|local|server|bogus-nxdomain|ipset|nftset)=/.test(text) ? OTHER : undefined;
  return ruleFor(option === 'address' || target === '' ? 'block' : 'allow', hosts.split('/'));
}

/** `local-zone: "ads.example." always_nxdomain` and `local-data: "ads.example A 0.0.0.0"` */
function readUnbound(text: string): HostRule | undefined {
  if (text === 'server:') return SETTING;
  const [rule, option, host, type] = /^local-(zone|data):\s*["']?([^\s"']+)["']?\s+(\w+)/.exec(text) ?? [];
  return rule
    ? ruleFor(option === 'zone' && RESOLVING_ZONE.test(type) ? 'allow' : 'block', [host])
    : undefined;
}

/** `*.ads.example`, but not `*.exe`. */
function readStarred(text: string): HostRule | undefined {
  const host = /^\*\.([^\s.]+\.\S+)(?:\s+#.*)?$/.exec(text)?.[1];
  return host ? ruleFor('block', [host]) : undefined;
}
