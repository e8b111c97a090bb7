// The ordinary spellings of a name, and values that their keys give away, through every function.
import { describe, expect, it } from 'vitest';
import { createMatcher, foldLeet } from '../../dist/index.js';
import {
  createPseudonyms,
  redactChatStream,
  redactingFetch,
  redactionMiddleware,
  redactJson,
  redactValue,
} from '../../dist/redact.js';
import { collect } from './cases.js';

const names = await createMatcher(['Dana Scully', "O'Neil", 'José', 'CORP\\nancy', '5550123']);

/** Each redacts one text. */
const WAYS = {
  redactJson: (searcher, text, mark, options) =>
    JSON.parse(redactJson(searcher, JSON.stringify({ msg: text }), mark, options)).msg,
  redactValue: (searcher, text, mark, options) => redactValue(searcher, [text], mark, options)[0],
  async redactChatStream(searcher, text, mark, options) {
    const chunks = text.split('').map((content) => ({ choices: [{ delta: { content } }] }));
    return (await collect(redactChatStream(searcher, chunks, mark, options)))
      .map(({ choices }) => choices[0].delta.content)
      .join('');
  },
  async redactionMiddleware(searcher, content, mark, options) {
    const { transformParams } = redactionMiddleware(searcher, mark, { ...options, prompt: true });
    return (await transformParams({ params: { prompt: [{ role: 'system', content }] } })).prompt[0].content;
  },
  async redactingFetch(searcher, text, mark, options) {
    const fetch = async () => Response.json({ output_text: text });
    return (
      await (await redactingFetch(searcher, mark, { ...options, fetch })('http://model.invalid')).json()
    ).output_text;
  },
};

async function expectEverywhere(searcher, text, expected, options = {}, mark = '#') {
  for (const [way, redact] of Object.entries(WAYS))
    expect({ way, text: await redact(searcher, text, mark, options) }).toEqual({ way, text: expected });
}

it.each([
  ['/users/Dana%20Scully/', '/users/#/'],
  ['/?q=Dana+Scully&n=1', '/?q=#&n=1'],
  ['Dana+Scully', '#'],
  ['user_Dana_Scully', 'user_#'],
  ['/u/dana-scully', '/u/#'],
  ['dana.scully@', '#@'],
  ['DanaScully', '#'],
  ['<b>O&#39;Neil</b>', '<b>#</b>'],
  ['O’Neil', '#'],
  ['\x1b[31mDana Scully\x1b[0m', '\x1b[31m#\x1b[0m'],
  ['Jose\u0301!', '#!'],
  ['Dana\u00a0Scully', '#'],
  ['Da\u200bna Scully', '#'],
  ['Dana\r\n  Scully', '#'],
  ['Ｄａｎａ Scully', '#'],
  ['Dana **Scully** left', '#** left'],
  ['To:\\nDana Scully', 'To:\\n#'],
  ['CORP\\nancy', '#'],
])('finds the name in %j', async (text, expected) => {
  for (const options of [{}, { wholeWord: 'auto' }]) await expectEverywhere(names, text, expected, options);
  const pseudonyms = createPseudonyms(names, { wholeWord: 'auto' });
  expect(pseudonyms.hide(text)).toBe(expected.replace('#', '[NAME_1]'));
  expect(pseudonyms.restore(pseudonyms.hide(text))).toBe(text);
});

it('joins no words across a sentence or a dash', async () => {
  for (const text of ['Ask Dana. Scully knows', 'Dana - Scully']) await expectEverywhere(names, text, text);
});

it("finds the name of a message's author", async () => {
  let sent;
  const fetch = async (...request) => {
    sent = await new Request(...request).json();
    return Response.json({});
  };
  const body = JSON.stringify({ messages: [{ role: 'user', name: 'Dana_Scully', content: 'Hi' }] });
  await redactingFetch(names, 'someone', { fetch })('http://model.invalid', { method: 'POST', body });
  expect(sent.messages[0].name).toBe('someone');
});

it('takes other folds, or none', async () => {
  await expectEverywhere(names, 'Dana%20Scully, D4na Scully', 'Dana%20Scully, D4na Scully', { folds: [] });
  await expectEverywhere(names, 'Dana%20Scully, D4na Scully', 'Dana%20Scully, #', { folds: [foldLeet] });
  expect(() => redactValue(names, '', '#', { folds: 'spelling' })).toThrow(/folds must be an array/);
});

describe('JSON inside a string', () => {
  const mark = '<"\\>';
  const recordOf = (name, pin) => ({ to: `Hi\n${name}`, pin, list: [pin, null] });

  it.each([
    ['alone', JSON.stringify],
    ['in a message', (value) => `got ${JSON.stringify(value)} today`],
    ['in a fenced block', (value) => `Here:\n\`\`\`json\n${JSON.stringify([value], null, 2)}\n\`\`\``],
    ['three deep', (value) => JSON.stringify({ a: JSON.stringify([JSON.stringify(value)]) })],
    ['as a list of numbers', (value) => JSON.stringify(value.list)],
  ])('stays valid: %s', (_, write) =>
    expectEverywhere(
      names,
      write(recordOf('Dana Scully', 5550123)),
      write(recordOf(mark, mark)),
      { wholeWord: 'auto' },
      mark,
    ),
  );

  it('is refused past 16 levels', () => {
    const nested = (levels) =>
      Array.from({ length: levels }).reduce(
        (text) => `["${text.replaceAll('\\', '\\u005c').replaceAll('"', '\\u0022')}"]`,
        'José',
      );
    expect(redactJson(names, nested(16), '#')).toBe(nested(16).replace('José', '#'));
    expect(() => redactJson(names, nested(20))).toThrow(expect.objectContaining({ code: 'INPUT_LIMIT' }));
  });
});

it('keeps apart two keys that are redacted alike', () =>
  expectEverywhere(
    names,
    '{"José":1,"O\'Neil":{"José":2},"#":3,"a":4,"a":5}',
    '{"#":1,"# (2)":{"#":2},"# (3)":3,"a":4,"a":5}',
  ));

describe('a value is read after its key', async () => {
  const entries = await createMatcher([
    /password: .+/,
    /pin: (?<match>\d+)/,
    /^A\d+$/,
    { keyword: 'Mulder', near: { any: ['agent'], within: 5 } },
    { keyword: 'Reyes', unless: { any: ['street'], within: 5 } },
    'name: Fox',
  ]);

  it.each([
    [{ password: 'a b "c"' }, { password: '#' }],
    [
      { pin: 1234, n: 1234 },
      { pin: '#', n: 1234 },
    ],
    [{ pin: ['12', { n: '34' }] }, { pin: ['#', { n: '34' }] }],
    [
      { id: 'A12', other: 'xA12' },
      { id: '#', other: 'xA12' },
    ],
    [
      { agent: 'Mulder', x: 'Mulder' },
      { agent: '#', x: 'Mulder' },
    ],
    [
      { street: 'Reyes', x: 'Reyes' },
      { street: 'Reyes', x: '#' },
    ],
    [{ name: 'Fox' }, { name: 'Fox' }],
  ])('%j', async (value, expected) => {
    expect(redactValue(entries, value, '#')).toEqual(expected);
    expect(JSON.parse(redactJson(entries, JSON.stringify(value), '#'))).toEqual(expected);
    await expectEverywhere(entries, JSON.stringify(value), JSON.stringify(expected));
  });

  it('and a match tells only of the value', () => {
    const spell = ({ text, start, end, byteStart, byteEnd }) => [text, start, end, byteStart, byteEnd].join();
    expect(redactValue(entries, { password: 'é1' }, spell)).toEqual({ password: 'é1,0,2,0,3' });
  });
});
