// node bench/detectors.js [caught] [alarms] [speed] [delay] [--corpora DIR]
// Without DIR the texts are generated, and `alarms` has only the decoys.
import { parseArgs } from 'node:util';
import { redactChatStream } from '../dist/redact.js';
import { isCaught, madeUp } from '../test/detectors/made-up.js';
import { CONTENDERS, detectors, redact } from './detectors/peers.js';
import { inTurns, meanMs, median } from './engine/measure.js';
import { figure, printHead, printRow, times } from './engine/report.js';
import { flatten, loadWorkload, readCorpus } from './engine/workloads.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpora: { type: 'string' } },
});
const NAMES = Object.keys(CONTENDERS);
/** Not the seed of the tests. */
const cases = madeUp(2027);
/** Of each text. The slowest contender reads about 100,000 units a second. */
const ALARM_UNITS = 200_000;
const SPEED_UNITS = 30_000;

const prose = loadWorkload('en-100', values.corpora).text;
const logs = loadWorkload('domains', values.corpora).text;
const linesOf = (text) => flatten(text.match(/.{1,300}/g));

async function caught() {
  const personal = cases.personal(40);
  const isNational = ({ type }) => type.includes('-');
  const groups = {
    ...Object.fromEntries(
      ['email', 'phone', 'card', 'iban', 'ip', 'mac'].map((type) => [
        type,
        personal.filter((each) => each.type === type),
      ]),
    ),
    'National numbers': personal.filter(isNational),
    "Services' keys": cases.keys(10),
    'Other secrets': cases.otherSecrets(40),
  };
  printHead('Made-up values of which nothing is left, under any type', ['Kind', 'Cases', ...NAMES]);
  for (const [kind, group] of Object.entries(groups)) {
    const shares = [];
    for (const find of Object.values(CONTENDERS)) {
      let count = 0;
      for (const each of group) count += isCaught(each, await find(each.text));
      shares.push(`${Math.floor((100 * count) / group.length)}%`);
    }
    printRow([kind, group.length, ...shares]);
  }
}

/** The peers' names for the kinds that we have too. Names, streets, dates and the like are left out. */
const SHARED_PERSONAL =
  /^(?:email|phone|card|credit_card|iban|ip$|ipv[46]|mac|ssn|national_insurance|nhs|[a-z]{2}-)|canadian_sin|aadhaar|cpf|curp|pesel|tax_file|my_number|rrn|south_africa_id/i;
const SECRET = /key|token|secret|password|jwt|bearer|connection/i;

/** The corpora hold real e-mail addresses, and each line of the log has its client's address after the time. */
function isReal(text, { start, end }) {
  return (
    /^[^\s@]+@[a-z][\w-]*(?:\.[\w-]+)+$/i.test(text.slice(start, end)) ||
    /\dZ $/.test(text.slice(start - 3, start))
  );
}

async function alarms() {
  const names = values.corpora ? ['en', 'zh', 'ru', 'ko', 'code', 'urls', 'agents'] : [];
  const texts = names.map((name) => [name, readCorpus(values.corpora, name).slice(0, ALARM_UNITS)]);
  const secretTypes = new Set([...cases.keys(1), ...cases.otherSecrets(1)].map(({ type }) => type));
  printHead('False alarms on the kinds that we share: personal data / secrets', ['Text', ...NAMES]);
  for (const [name, whole] of [...texts, ['Decoys', cases.decoys(20).join('\n')]]) {
    const cells = [];
    for (const [contender, find] of Object.entries(CONTENDERS)) {
      let [personal, secret] = [0, 0];
      for (const text of whole.match(/(?:.*\n?){1,100}/g)) {
        for (const { type } of (await find(text)).filter((span) => !isReal(text, span))) {
          if (contender === 'secretlint' || secretTypes.has(type) || SECRET.test(type)) secret++;
          else if (SHARED_PERSONAL.test(type)) personal++;
        }
      }
      cells.push(`${contender === 'secretlint' ? '' : `${personal} / `}${secret}`);
    }
    printRow([name, ...cells]);
  }
}

async function speed() {
  printHead('Both sets, in millions of UTF-16 units a second', [
    'Text',
    ...NAMES,
    'Ratio to the faster',
    'redactValue',
  ]);
  for (const [name, whole] of Object.entries({ Prose: prose, Logs: logs })) {
    const text = flatten(whole.slice(0, SPEED_UNITS));
    for (const [cut, texts] of [
      ['line by line', linesOf(text).slice(0, 150)],
      ['whole', [text]],
    ]) {
      const units = texts.join('').length;
      const jobs = [...Object.values(CONTENDERS), redact].map(
        (find) => () =>
          meanMs(async () => {
            for (const each of texts) await find(each);
          }, 60),
      );
      const [ours, first, second, redacted] = await inTurns(jobs, 5);
      const rate = ({ ms }) => figure(units / ms / 1000);
      printRow([
        `${name}, ${cut}`,
        ...[ours, first, second].map(rate),
        times(Math.min(first.ratio, second.ratio)),
        rate(redacted),
      ]);
    }
  }
}

/** After each piece, how much of the text that has come is not yet out. The text has no match, so lengths tell. */
async function delay() {
  const text = linesOf(prose.slice(0, 100_000))
    .filter((line) => redact(line) === line)
    .join(' ');
  const held = [];
  let given = 0;
  let received = 0;
  function* chunks() {
    for (const content of text.match(/.{1,4}/g)) {
      given += content.length;
      yield { choices: [{ delta: { content } }] };
    }
  }
  for await (const { choices } of redactChatStream(detectors, chunks())) {
    received += choices[0].delta.content.length;
    held.push(given - received);
  }
  held.sort((a, b) => a - b);
  printHead('Characters held back, on prose in pieces of four, with both sets', [
    'Median',
    '99th percentile',
    'Most',
  ]);
  printRow([median(held), held[Math.floor(held.length * 0.99)], held.at(-1)]);
}

const SUITES = { caught, alarms, speed, delay };
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) await SUITES[name]();
