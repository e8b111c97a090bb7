// The sets and texts that are measured, and the loop that a program would run without this library.
import { existsSync, readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { createMatcher } from '../../dist/index.js';
import { flatten, readCorpus } from '../engine/workloads.js';

export const ROWS = [
  'secrets/code',
  'secrets/urls',
  'spam/en',
  'crawlers/agents',
  'identifiers/urls',
  'identifiers/en',
];
const UAP_CORE = '/usr/share/uap-core/regexes.yaml';

const lines = (text) => text.split('\n').filter(Boolean);

/** Model-written sets, whose literals are on most lines of their text. */
const COMMON_SETS = {
  browsers: lines(String.raw`
Mozilla/\d\.\d
Chrome/\d+(?:\.\d+){1,3}
Firefox/\d+\.\d+
Version/\d+(?:\.\d+)*.{0,40}Safari
Mobile Safari/[\d.]+
Edge?/\d+
MSIE \d+\.\d+
Trident/7.*rv:11
Opera[ /]\d+\.\d+
AppleWebKit/\d+
Android[ /-]\d+(?:\.\d+)*
iPhone OS \d+_\d+
Windows NT \d+\.\d
Mac OS X \d+[_.]\d+
; *[^;/]{1,60} Build[/ ]
Linux.{0,80}(?:SM|GT)-[A-Z]\d+
Mozilla.{1,200}Mobile.{1,100}(?:Instagram|FBAV)
\(KHTML, like Gecko\)`),
  mail: lines(String.raw`
(?i)\byou(?:'ve| have) (?:won|been (?:selected|chosen))\b
(?i)\bthis is not (?:a )?(?:spam|scam|joke)\b
(?i)\bif you (?:do not|don't) (?:want|wish) to\b
(?i)\bthe (?:best|lowest) (?:price|rate)s?\b
(?i)\bwhat (?:are )?you(?:'re)? waiting for\b
(?i)\b(?:call|order|act) (?:me |us )?(?:now|today)\b
(?i)\bdear (?:friend|sir|madam)\b
(?i)\byour (?:\w+ ){0,2}(?:account|money|bank)\b
(?i)\bmake .{0,20}money\b
(?i)\bno (?:\w+ )?(?:cost|risk|catch|fees?)\b
(?i)\bonly .{0,10}\$\d+
(?i)\bI (?:am|was) (?:a|the) \w+ of\b
(?i)\bthat .{0,30} you\b
(?i)\b(?:one|two|\d+) (?:hundred|thousand|million) dollars\b
(?i)\bto be (?:removed|taken off)\b
(?i)\bwe (?:can|will) \w+ you\b
(?i)\bfor (?:you|free)\b
(?i)\bhere .{0,40}(?:and|or) \w+ing\b
\b[A-Z]{4,}(?: [A-Z]{2,}){2,}
[!?]{3,}`),
};

/** With Debian's uap-core installed, its rules are measured too. */
export const COMMON_ROWS = [
  'browsers/agents',
  'mail/en',
  ...(existsSync(UAP_CORE) ? ['uap-core/agents'] : []),
];

export function readSet(name, corpora) {
  if (name !== 'uap-core') return COMMON_SETS[name] ?? lines(readCorpus(corpora, `patterns-${name}`));
  const rules = Object.values(parse(readFileSync(UAP_CORE, 'utf8'))).flat();
  return [...new Set(rules.map(({ regex, regex_flag }) => (regex_flag ? `(?i)${regex}` : regex)))];
}

export function loadRow(row, corpora) {
  const [set, text] = row.split('/');
  return { sources: readSet(set, corpora), text: flatten(readCorpus(corpora, text)) };
}

export const matcherOf = (sources) =>
  createMatcher(
    sources.map((pattern) => ({ pattern })),
    { caseSensitive: true },
  );

/** As near as V8 comes: inline flags apply to the whole pattern, and RE2's spellings are rewritten. */
export function toRegExp(source) {
  const rewritten = source
    .replaceAll('(?s:.)', '[^]')
    .replace(/\(\?[is]\)/g, '')
    .replace(/\(\?-?i:/g, '(?:')
    .replaceAll('(?P<', '(?<')
    .replaceAll('[:alnum:]', 'A-Za-z0-9')
    .replaceAll('\\z', '$');
  return new RegExp(
    rewritten,
    `g${/\(\?i[:)]/.test(source) ? 'i' : ''}${source.includes('(?s)') ? 's' : ''}`,
  );
}

export function loopOver(sources) {
  const expressions = sources.map(toRegExp);
  return (text) => {
    const matches = [];
    for (const expression of expressions) {
      for (let match = expression.exec(text); match !== null; match = expression.exec(text)) {
        matches.push({ keyword: expression.source, start: match.index, end: expression.lastIndex });
      }
    }
    return matches;
  };
}
