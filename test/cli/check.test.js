// Verdicts and bulk tagging, from lists in files.
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { acor, acorJson, failure, scratchFolder, startAcor } from './run-acor.js';

const folder = scratchFolder();
const cwd = folder.path;
const POLICY = {
  folds: ['leet'],
  wholeWord: 'auto',
  rules: [
    { name: 'severe', when: { severity: 3 }, action: 'block' },
    {
      name: 'mild',
      when: { severity: 1 },
      context: { channel: { not: ['adults', '9007199254740993'] } },
      action: 'mask',
    },
  ],
};
folder.write('rules.csv', 'term,pattern,severity\ndarn,,1\n,free\\s+nitro,3\n');
folder.write('policy.json', JSON.stringify(POLICY));
const LIST = ['--words', 'rules.csv', '--policy', 'policy.json'];

const run = (command, args, input) => acor([command, ...LIST, ...args], { cwd, input });
const parsed = ({ stdout }) => stdout.trimEnd().split('\n').map(JSON.parse);
const jsonLines = (records) => `${records.map((record) => JSON.stringify(record)).join('\n')}\n`;

describe('acor check', () => {
  it("gives the policy's verdict on a text, in its context", async () => {
    expect(await acorJson(['check', ...LIST, '--text', '😀 d4rn darning'], { cwd })).toEqual({
      ...{ action: 'mask', text: '😀 **** darning', truncated: false },
      matches: [
        {
          ...{ keyword: 'darn', text: 'd4rn', start: 2, end: 6, byteStart: 5, byteEnd: 9 },
          ...{ action: 'mask', rules: ['mild'], data: { severity: 1 } },
        },
      ],
    });
    const args = ['--context', 'channel=adults', '--text', 'darn', '--text', 'FREE  nitro'];
    expect(parsed(await run('check', args))).toMatchObject([{ action: 'pass' }, { action: 'block' }]);
  });

  it('reads lines however they end, or a whole file as one message', async () => {
    folder.write('windows.txt', '\ufeffdarn\r\n\r\nfree\r\nnitro');
    folder.write('mac.txt', 'ok\rdarn\r');
    expect(parsed(await run('check', ['windows.txt', 'mac.txt']))).toMatchObject([
      { file: 'windows.txt', line: 1, text: '****' },
      { line: 3, text: 'free' },
      { line: 4, text: 'nitro' },
      { file: 'mac.txt', line: 1, text: 'ok' },
      { line: 2, text: '****' },
    ]);
    expect(parsed(await run('check', ['--whole-file', 'windows.txt']))).toMatchObject([{ action: 'block' }]);
  });

  it('keeps every digit of an id and of a context, and goes on past bad records', async () => {
    const input = Buffer.concat([
      Buffer.from(
        '{"id":1234567890123456789,"m":{"body":"darn\\u009b"},"context":{"channel":9007199254740993}}\n',
      ),
      Buffer.from('{"m":\n{"body":"darn"}\n{"m":{"body":null}}\n{"m":{"body":"\xff"}}\n', 'latin1'),
      Buffer.from('{"id":"b","m":{"body":"darn"}}'),
    ]);
    const result = await run('check', ['--field', 'm.body'], input);
    expect(result.stdout).toContain('"line":1,"id":1234567890123456789,"action":"pass","text":"darn\\u009b"');
    expect(parsed(result)).toMatchObject([{}, { line: 6, id: 'b', action: 'mask' }]);
    expect(result).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(
        /:2: .*not valid JSON\n.*:3: .*one of "body"\n.*:4: .*not a string\n.*:5: .*not utf-8/,
      ),
    });
  });

  it('lists the messages whose action is not the expected one', async () => {
    const cases = [
      { text: 'darn', want: 'mask' },
      { text: 'darn', want: 'Pass', context: { channel: 'adults' } },
      { id: 7, text: 'free nitro', want: 'review' },
    ];
    folder.write('good.jsonl', jsonLines(cases.slice(0, 2)));
    folder.write('bad.json', JSON.stringify(cases, null, 2));
    const [good, bad, none, mistyped] = await Promise.all([
      run('check', ['--expect-field', 'want', 'good.jsonl']),
      run('check', ['--expect-field', 'want', 'bad.json']),
      run('check', ['--expect', 'pass'], '\n'),
      run('check', ['--expect-field', 'wanted', 'good.jsonl']),
    ]);
    expect(good).toEqual(failure(0, /2 of 2 messages/));
    expect(bad).toMatchObject({ code: 1, stderr: expect.stringMatching(/2 of 3 messages/) });
    expect(parsed(bad)).toMatchObject([{ line: 3, id: 7, expected: 'review', action: 'block' }]);
    expect([none, mistyped]).toEqual([failure(2, /no messages/), failure(2, /no field "wanted"/)]);
  });

  it('answers each line of a live pipe at once, on any number of threads', async () => {
    const { child, line, exited } = startAcor(['check', ...LIST, '--workers', '2'], { cwd });
    for (const [i, text] of ['darn', 'ok', 'darn it'].entries()) {
      child.stdin.write(`${text}\n`);
      expect(JSON.parse(await line(i))).toMatchObject({ line: i + 1, text: text.replace('darn', '****') });
    }
    child.stdin.end();
    expect(await exited).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('bulk tagging', () => {
  it("gives the library's results in the input's order, with folds and allowed phrases on every thread", async () => {
    const texts = ['d4rn it', 'd4rn socks', 'dárn', `${'한국 '.repeat(40)}free nitro`, 'nothing'];
    const records = Array.from({ length: 10_000 }, (_, i) => ({ key: i, body: texts[i % texts.length] }));
    folder.write('bulk.jsonl', jsonLines(records));
    const filters = ['--fold', 'accents', '--allow', folder.write('allowed.txt', 'darn socks')];
    const args = [...filters, '--field', 'body', '--id-field', 'key', '--workers', '3', 'bulk.jsonl'];
    const [checked, scanned] = (await Promise.all([run('check', args), run('scan', args)])).map(parsed);
    const list = await createMatcher(
      [
        { keyword: 'darn', data: { severity: 1 } },
        { pattern: 'free\\s+nitro', data: { severity: 3 } },
      ],
      { policy: { ...POLICY, folds: ['leet', 'accents'], allow: ['darn socks'] } },
    );
    const verdicts = texts.map((text) => list.check(text));
    expect(verdicts.map(({ action }) => action)).toEqual(['mask', 'pass', 'mask', 'block', 'pass']);
    const summary = ({ line, id, matches }) =>
      `${line} ${id} ${matches.map(({ start, text }) => start + text)}`;
    const expected = records.map((_, id) => summary({ line: id + 1, id, ...verdicts[id % texts.length] }));
    expect(checked.map(summary).join('\n')).toBe(expected.join('\n'));
    expect(scanned.map(summary).join('\n')).toBe(expected.join('\n'));
  });

  it('counts the matches of a field alone', async () => {
    const input = jsonLines([{ darn: 'darn', text: 'ok' }]);
    expect(await run('scan', ['--field', 'text', '-c'], input)).toEqual({
      code: 1,
      stdout: '0\n',
      stderr: '',
    });
  });
});

describe('a policy beside a list', () => {
  it('gives the defaults of scan and mask, goes into a snapshot file, and yields to a flag', async () => {
    await acorJson(['compile', ...LIST, '--output', 'list.acor'], { cwd });
    const mask = async (...args) =>
      (await acor(['mask', '--snapshot', 'list.acor', ...args], { cwd, input: 'd4rn darning' })).stdout;
    const other = folder.write('other.yml', 'wholeWord: false');
    expect(await Promise.all([mask(), mask('--word-boundary', 'prefix'), mask('--policy', other)])).toEqual([
      '**** darning',
      '**** ****ing',
      'd4rn ****ing',
    ]);
  });

  it('warns of a rule that fits no entry', async () => {
    const policy = folder.write('typo.yml', 'rules: [{ name: typo, when: { sevrity: 1 }, action: mask }]');
    const { stderr } = await acor(['check', '-f', 'rules.csv', '--policy', policy, '--text', 'a'], { cwd });
    expect(stderr).toBe('acor: the rule "typo" fits no entry\n');
  });
});
