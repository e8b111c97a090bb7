// A DNS blocklist: the hosts that it blocks, less those that it excepts.
import { Collector, type Reading } from '../entries/collector.js';
import type { Field } from '../entries/columns.js';
import { reportOtherRules } from '../entries/doubts.js';
import { firstOf, KEEP_LINES, type Line, type ListFile } from '../list-file.js';
import { quote } from '../problems.js';
import { areHostNames, type HostRule, HostRules, hostOf, isBlocklistComment } from './host-rules.js';

/** The strongest rule for a host, and the host as it is first written. */
interface Listed {
  host: string;
  line: number;
  strength: HostRule['strength'];
}

/** What every hosts file says of its own machine. */
const OWN_NAME =
  /^(?:localhost[46]?(?:\.localdomain[46]?)?|local|broadcasthost|ip6-[a-z]+|0\.0\.0\.0|127\.0\.0\.1|::1?)$/i;
const HEADING = /^(?:domain|host)(?:[ _]?name)?s?$/i;
const SAMPLE_LINES = 1000;
/** A feed may have a stray line. A file with more than this share of them is something else. */
const STRAY_SHARE = 0.1;

export function isBlocklist(file: ListFile): boolean {
  if (/^\s*\[Adblock/i.test(file.text)) return true;
  const sample = firstOf(ruleLines(file), SAMPLE_LINES);
  const rules = new HostRules();
  const kinds = sample.map(({ text }) => rules.read(text)?.kind).filter((kind) => kind !== undefined);
  if (kinds.includes('block') && kinds.length * 2 >= sample.length) return true;
  const names = sample.map(({ text, line }) => ({ text: withoutComment(text), line }));
  // One name may as well be a keyword, and gets a warning.
  return names.length > 1 && areHostNames(names, 0.99);
}

export async function readHosts(file: ListFile): Promise<Reading> {
  const listed = {
    block: new Map<string, Listed>(),
    allow: new Map<string, Listed>(),
    cancel: new Map<string, Listed>(),
  };
  const skipped: Line[] = [];
  const strays: Line[] = [];
  const rules = new HostRules();
  // One word may be a top-level domain, but a file with no dot at all is more likely a server's `Forbidden`.
  const mayHaveBareHosts = /\.\S|::/.test(file.text);
  // An ad blocker's rule may be any piece of a URL, such as `-banner.gif`, so in its lists no line is a stray.
  const isAdblock = /^(?:\[Adblock|(?:@@)?\|\|)/im.test(file.text);
  const mayBeHost = (text: string) => mayHaveBareHosts && !(isAdblock && /^[-_.]|[-_.]$/.test(text));
  let total = 0;
  for (const at of ruleLines(file)) {
    total++;
    const {
      kind,
      hosts = [],
      strength,
    } = rules.read(at.text) ?? (mayBeHost(at.text) ? readBareHost(at.text) : undefined) ?? {};
    if (kind === undefined) strays.push(at);
    if (kind === undefined || kind === 'other') skipped.push(at);
    else if (kind !== 'setting') {
      for (const host of hosts) {
        const key = host.toLowerCase();
        if (!OWN_NAME.test(host) && (strength === 'important' || !listed[kind].has(key)))
          listed[kind].set(key, { host, line: at.line, strength });
      }
    }
  }
  if (!isAdblock && strays.length > Math.max(total * STRAY_SHARE, Number(total > 4))) {
    const [{ text, line }] = strays;
    throw file.error(line, `${quote(text)} is neither a host name nor a rule of a blocklist`, {
      fixes: [KEEP_LINES],
    });
  }
  reportOtherRules(file, skipped, listed.block.size > 0);

  for (const key of listed.cancel.keys()) listed.block.delete(key);
  const exceptions = applyExceptions(listed.block, listed.allow);
  if (listed.allow.size > 0 && listed.block.size === 0)
    file.warn(undefined, 'the list blocks no host: its rules are exceptions, or are undone by them');
  const hasRules = file.options.entries !== false;
  const collector = new Collector(file);
  for (const [key, { host, line }] of listed.block) {
    const value = hasRules && exceptions.get(key);
    collector.add(
      host,
      line,
      value ? [{ name: 'except', role: 'except', value } satisfies Field] : undefined,
    );
  }
  return collector.finish(hasRules && listed.allow.size > 0 ? ['except'] : []);
}

function* ruleLines(file: ListFile): Generator<Line> {
  let isFirst = true;
  for (const at of file.lines()) {
    if (isBlocklistComment(at.text)) continue;
    if (!isFirst || !HEADING.test(at.text)) yield at;
    isFirst = false;
  }
}

function withoutComment(text: string): string {
  return text.split(/\s#/, 1)[0].trim();
}

/** A host alone, or a link. A link to one page says nothing of the rest of its host, which others may share. */
function readBareHost(text: string): HostRule | undefined {
  const written = withoutComment(text);
  const [link, linked] = /^https?:\/\/(?:([^/]+)\/?$)?/i.exec(written) ?? [];
  const host = hostOf(linked ?? written);
  if (host !== undefined) return { kind: 'block', hosts: [host] };
  return link || /^[\d.:a-f]+\/\d+$/i.test(written) ? { kind: 'other', hosts: [] } : undefined;
}

/** Removes the blocks that exceptions undo, and gives each remaining host the excepted hosts below it. */
function applyExceptions(blocks: Map<string, Listed>, allows: Map<string, Listed>): Map<string, string[]> {
  const exceptions = new Map<string, string[]>();
  if (allows.size === 0) return exceptions;
  const beats = (allow: Listed, block: Listed) =>
    block.strength !== 'important' || allow.strength === 'important';
  for (const [key, block] of blocks) {
    // A DNS server follows the most specific rule, where an ad blocker follows the exception.
    const isUndone = withParents(key).some((name) => {
      const allow = allows.get(name);
      return allow && (name === key || allow.strength !== undefined) && beats(allow, block);
    });
    if (isUndone) blocks.delete(key);
  }
  for (const [key, allow] of allows) {
    for (const parent of withParents(key).slice(1)) {
      const block = blocks.get(parent);
      if (block && beats(allow, block) && !exceptions.get(parent)?.push(allow.host))
        exceptions.set(parent, [allow.host]);
    }
  }
  return exceptions;
}

/** `a.b.example`, `b.example`, `example` */
function withParents(host: string): string[] {
  return host.split('.').map((_, i, labels) => labels.slice(i).join('.'));
}
