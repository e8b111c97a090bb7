import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { personalData, secrets } from '../../dist/detectors.js';
import { createMatcher, loadMatcher, memoryStore, openDictionary } from '../../dist/index.js';
import { createPseudonyms, redactChatStream, redactJson, redactValue } from '../../dist/redact.js';
import { collect } from '../redact/cases.js';
import { isCaught, madeUp } from './made-up.js';

const all = [...personalData, ...secrets];
const detectors = await createMatcher(all);
const made = madeUp(1);
const cases = [...made.personal(12), ...made.keys(4), ...made.otherSecrets(20)];
const typesOf = (items) => new Set(items.map((item) => item.type ?? item.data.type));
const typesIn = (text) => [...typesOf(detectors.findMatches(text))];

it('catches the whole of each made-up value, under its own type', () => {
  const isMissed = (each) =>
    !isCaught(
      each,
      detectors.findMatches(each.text).filter(({ data }) => data.type === each.type),
    );
  expect(cases.filter(isMissed)).toEqual([]);
  expect(typesOf(cases)).toEqual(typesOf(all));
});

it('raises no alarm on what only looks like one', () => {
  expect(made.decoys(20).filter((text) => detectors.contains(text))).toEqual([]);
});

it('has no two entries with one pattern, of which a list would keep only the last', () => {
  expect(detectors.size).toBe(all.length);
});

// The samples that their issuers and standards publish, which belong to nobody.
it.each([
  ['card', '4111 1111 1111 1111'],
  ['iban', 'GB82 WEST 1234 5698 7654 32'],
  ['br-cpf', '111.444.777-35'],
  ['ca-sin', 'SIN 130 692 544'],
  ['uk-nhs', 'NHS 943 476 5919'],
  ['de-tax-id', 'IdNr 86095742719'],
  ['fr-nir', '2 69 05 49 588 157 80'],
  ['es-dni', '12345678Z'],
  ['es-dni', 'X1234567L'],
  ['it-fiscal-code', 'RSSMRA85T10A562S'],
  ['pl-pesel', 'PESEL 44051401359'],
  ['ru-snils', '112-233-445 95'],
  ['tr-kimlik', 'TCKN 10000000146'],
  ['za-id', 'ID number 8001015009087'],
  ['in-aadhaar', '9999 4105 7058'],
  ['cn-resident-id', '11010519491231002X'],
  ['jp-my-number', '個人番号 123456789018'],
  ['mx-curp', 'HEGG560427MVZRRL04'],
  ['au-tfn', 'TFN 123 456 782'],
])('checks the check digit of %s', (type, text) => {
  expect(typesIn(text)).toContain(type);
  const altered = text.replace(/\d(?=\D*$)/, (digit) => (Number(digit) + 1) % 10);
  expect(typesIn(altered)).not.toContain(type);
});

it.each([
  ['4111 1111 1111 1111 12/29', '# 12/29'],
  ['order 1234 4111 1111 1111 1111', 'order 1234 #'],
  ["mail 'dana@example.com'.", "mail '#'."],
  ['/?to=dana%40example.com', '/?to=#'],
  ['4111\u00a01111\u00a01111\u00a01111', '#'],
  ['http://192.0.2.1:80/hosts/192.0.2.2', 'http://#:80/hosts/#'],
  ['redis://:s3cr@t@cache:6379', 'redis://:#@cache:6379'],
  ['4111.1111.1111.1111', '#'],
  ['3782.822463.10005', '#'],
  ['4111.111111111111', '4111.111111111111'],
  ['Server=x;Uid=sa;Pwd=Hunter2xyz;', 'Server=x;Uid=sa;Pwd=#;'],
  ['Password=Hunter2xyz;Initial Catalog=x', 'Password=#;Initial Catalog=x'],
  ['DB_PASSWORD=ab&cdEF12xyz', 'DB_PASSWORD=#'],
  ['A=1\nDB_PASSWORD=ab(c;d=EF12\nB=2', 'A=1\nDB_PASSWORD=#\nB=2'],
  ['with password=ab,cdEF12xyz, then', 'with password=#, then'],
  ['?pass=abcd12&efg&user=x&password2=abcd12', '?pass=#&user=x&password2=#'],
  ['PWD=/home/user1 pass=12 fail=0', 'PWD=/home/user1 pass=12 fail=0'],
  ['password: hunter2\nhost: db', 'password: #\nhost: db'],
  ['Enter your password: then press OK', 'Enter your password: then press OK'],
])('redacts just the value in %j', (text, expected) => {
  expect(redactValue(detectors, text, '#')).toBe(expected);
});

it('takes a private key that was cut short as far as it goes', () => {
  const { text } = cases.find(({ type }) => type === 'private-key');
  expect(redactValue(detectors, `key: ${text.slice(0, 125)}... (cut)`, '#')).toBe('key: #... (cut)');
});

describe('in JSON', () => {
  it.each([
    [
      { password: 'correct horse "battery"', passwordHint: 'horse' },
      { password: '#', passwordHint: 'horse' },
    ],
    [
      { dbPassword: 'letmein', ssn: 123456789, id: 123456789 },
      { dbPassword: '#', ssn: '#', id: 123456789 },
    ],
    [
      { phone: '4155550123', time: 1767225600000 },
      { phone: '#', time: 1767225600000 },
    ],
    [
      { password: '$e1', 'x-api-key': 'abc', token: 'the' },
      { password: '#', 'x-api-key': '#', token: 'the' },
    ],
    ...'password_confirmation passwordConfirm password2 pwd pass dbPass userPwd client_secret'
      .split(' ')
      .map((key) => [{ [key]: 'Tr0ub4dor&3x y' }, { [key]: '#' }]),
    [{ password: 'line1\nline2' }, { password: '#' }],
    [
      { password: { old: 'hunter2', all: [{ new: 'a b' }] }, user: 'x' },
      { password: { old: '#', all: [{ new: '#' }] }, user: 'x' },
    ],
    ...[
      {
        pass: 12,
        bypass: 'cache',
        pwd: '/home/x',
        passwordPolicy: { min: 8 },
        call: { time: 1767225600000 },
      },
    ].map((kept) => [kept, kept]),
    [{ body: '{"password":"letmein"}' }, { body: '{"password":"#"}' }],
  ])('reads the key of each value: %j', (value, expected) => {
    expect(JSON.parse(redactJson(detectors, JSON.stringify(value), '#'))).toEqual(expected);
    expect(redactValue(detectors, value, '#')).toEqual(expected);
  });

  it('leaves nothing of any value', () => {
    const redacted = JSON.parse(redactJson(detectors, JSON.stringify(cases.map(({ text }) => text))));
    expect(
      cases.filter(
        ({ value }, i) => redacted[i].includes(value.slice(0, 8)) || redacted[i].includes(value.slice(-8)),
      ),
    ).toEqual([]);
  });
});

it('gives a stream the result of the whole text', async () => {
  const text = cases
    .filter((_, i) => i % 4 === 0)
    .map((each) => each.text)
    .join('\n');
  const chunks = text.match(/.{1,7}/gs).map((content) => ({ choices: [{ delta: { content } }] }));
  const streamed = (await collect(redactChatStream(detectors, chunks))).map(
    ({ choices }) => choices[0].delta.content,
  );
  expect(streamed.join('')).toBe(redactValue(detectors, text));
});

it('is ordinary entries, to filter, mix with names, label and store', async () => {
  const entries = [
    ...JSON.parse(JSON.stringify(personalData)).filter(({ data }) => data.type === 'iban'),
    'Dana',
  ];
  const text = 'Dana: gb82west12345698765432';
  const matcher = await createMatcher(entries, { caseSensitive: true });
  const dictionary = await openDictionary({ store: memoryStore(), name: 'redaction', create: true });
  await dictionary.update({ add: entries });
  for (const searcher of [await loadMatcher(await matcher.toBytes()), dictionary])
    expect(createPseudonyms(searcher, { label: ({ data }) => data?.type }).hide(text)).toBe(
      '[NAME_1]: [IBAN_1]',
    );
  await dictionary.close();
  for (const label of typesOf(all)) expect(() => createPseudonyms(detectors, { label })).not.toThrow();
});

it('finds no key of a service in its own sources and tests', () => {
  const keyTypes = typesOf(made.keys(1)).add('private-key').add('jwt');
  for (const folder of [new URL('../../src/detectors/', import.meta.url), new URL('./', import.meta.url)])
    for (const file of readdirSync(folder))
      expect(
        typesIn(readFileSync(new URL(file, folder), 'utf8')).filter((type) => keyTypes.has(type)),
      ).toEqual([]);
});
