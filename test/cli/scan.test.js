import { stripVTControlCharacters } from 'node:util';
import { describe, expect, it } from 'vitest';
import { moderationFolds } from '../../dist/index.js';
import { waitUntil } from '../support/wait.js';
import { AS_TERMINAL, acor, failure, scratchFolder, shell, startAcor } from './run-acor.js';

const folder = scratchFolder();
const cwd = folder.path;
folder.write('words.txt', 'he\nshe\nhers\n한국\n');
folder.write('a.txt', '\ufeffuSHErs\r\n\r\n😀 한국 he');
folder.write('clean.txt', 'nothing');

const scan = (line, options) =>
  acor(['scan', '--words', 'words.txt', ...line.split(' ').filter(Boolean)], { cwd, ...options });
const printed = (code, ...lines) => ({ code, stdout: lines.map((line) => `${line}\n`).join(''), stderr: '' });

describe('acor scan', () => {
  it.each([
    [
      'a.txt clean.txt',
      printed(0, 'a.txt:1:2:SHE', 'a.txt:1:3:HE', 'a.txt:1:3:HErs', 'a.txt:3:3:한국', 'a.txt:3:6:he'),
    ],
    ['a.txt --longest', printed(0, 'a.txt:1:2:SHE', 'a.txt:3:3:한국', 'a.txt:3:6:he')],
    ['a.txt --whole-word', printed(0, 'a.txt:3:3:한국', 'a.txt:3:6:he')],
    ['a.txt --case-sensitive --count', printed(0, '2')],
    ['--count a.txt clean.txt', printed(0, 'a.txt:5', 'clean.txt:0')],
    ['--count --json a.txt', printed(0, '{"file":"a.txt","count":5}')],
    ['clean.txt', printed(1)],
    ['--quiet a.txt missing.txt', printed(0)],
  ])('%s', async (line, expected) => {
    expect(await scan(line)).toEqual(expected);
  });

  it('prints JSON with the keyword and the byte offsets in the file', async () => {
    const { stdout } = await scan('--json --longest a.txt');
    expect(stdout.trimEnd().split('\n').map(JSON.parse)).toEqual([
      { file: 'a.txt', line: 1, column: 2, keyword: 'she', text: 'SHE', byteStart: 4, byteEnd: 7 },
      { file: 'a.txt', line: 3, column: 3, keyword: '한국', text: '한국', byteStart: 18, byteEnd: 24 },
      { file: 'a.txt', line: 3, column: 6, keyword: 'he', text: 'he', byteStart: 25, byteEnd: 27 },
    ]);
  });

  it('keeps JSON valid whatever a match holds', async () => {
    const words = folder.write('odd.json', JSON.stringify(['"a\\', '\ufffd\n!']));
    const input = Buffer.from('"A\\ \xff\n!', 'latin1');
    const { stdout } = await acor(['scan', '--json', '-f', words], { input });
    expect(stdout.trimEnd().split('\n').map(JSON.parse)).toMatchObject([
      { keyword: '"a\\', text: '"A\\' },
      { keyword: '\ufffd\n!', text: '\ufffd\n!', byteStart: 4, byteEnd: 7 },
    ]);
  });

  it('goes on past a file that it cannot read, and exits 2', async () => {
    expect(await scan('--count missing.txt . a.txt')).toEqual({
      code: 2,
      stdout: 'a.txt:5\n',
      stderr: expect.stringMatching(/^acor: missing.txt: no such file.*\nacor: \.: .*directory\n$/),
    });
  });

  it('exits 2 rather than pass every text, when the list is empty or missing', async () => {
    folder.write('empty.txt', '\n');
    expect(await acor(['scan', '-f', 'empty.txt', 'a.txt'], { cwd })).toEqual(
      failure(2, /no keywords in empty.txt/),
    );
    expect(await acor(['scan', '-f', 'gone.txt', 'a.txt'], { cwd })).toEqual(
      failure(2, /gone.txt: no such file/),
    );
  });

  it('reads a redirected file, but not one that it is writing to', async () => {
    expect(await shell('acor scan -cf words.txt < a.txt', cwd)).toEqual(printed(0, '5'));
    folder.write('log', 'he');
    expect(await shell('acor scan -f words.txt log >> log', cwd)).toEqual(failure(2, /also the output/));
  });

  it('reads each invalid byte as one character, and does not call such text clean', async () => {
    const input = Buffer.from('\xff\xe1\x80he\xc3', 'latin1');
    const found = printed(0, '(standard input):1:4:he');
    expect(await scan('', { input })).toEqual({ ...found, stderr: expect.stringMatching(/not utf-8/) });
    expect(await scan('--text-encoding utf-8', { input })).toEqual(found);
    const korean = Buffer.from([0xc7, 0xd1, 0xb1, 0xb9]);
    expect(await scan('', { input: korean })).toEqual(failure(2, /--text-encoding/));
  });

  it('takes patterns and detectors, alone or beside a list', async () => {
    const input = 'she paid INV-123 from dana@example.com';
    const texts = async (...args) => {
      const { stdout } = await acor(['scan', '--json', '--longest', ...args], { cwd, input });
      return stdout.trimEnd().split('\n').map(JSON.parse);
    };
    const invoice = { keyword: 'inv-\\d+', text: 'INV-123', column: 10, isPattern: true };
    expect(await texts('-e', 'inv-\\d+')).toMatchObject([invoice]);
    expect(
      await texts('-f', 'words.txt', '-e', 'inv-\\d+', '--detect', 'personal-data,secrets'),
    ).toMatchObject([{ text: 'she' }, invoice, { text: 'dana@example.com', data: { type: 'email' } }]);
    expect(await acor(['scan', '-e', 'a(b'], { input })).toEqual(failure(2, /"a\(b".*position/));
  });

  it('reads a blocklist as hosts, with no flag', async () => {
    const hosts = folder.write('hosts', '127.0.0.1 localhost\n0.0.0.0 evil.example\n0.0.0.0 ads.example\n');
    const input = 'notevil.example evil.example.org\nhttps://a.evil.example/x';
    expect(await acor(['scan', '-f', hosts], { input })).toMatchObject({
      stdout: '(standard input):2:11:evil.example\n',
    });
  });

  it('reads another encoding when told, and does not call UTF-16 clean', async () => {
    const input = Buffer.from('\ufeff한국', 'utf16le');
    expect(await scan('', { input })).toEqual(failure(2, /--text-encoding/));
    expect(await scan('--text-encoding utf-16le', { input })).toEqual(
      printed(0, '(standard input):1:1:한국'),
    );
  });

  it('colours on a terminal, and never lets a match or a name control it', async () => {
    const words = folder.write('controls.json', '["a\\u001b[2J\\nb\\u009b"]');
    folder.write('x\x1b.txt', 'a\x1b[2J\nb\x9b');
    const run = async (env) => (await acor(['scan', '-f', words, 'x\x1b.txt'], { cwd, env })).stdout;
    const plain = 'x\\u001b.txt:1:1:a\\u001b[2J\\nb\\u009b\n';
    const colored = await run(AS_TERMINAL);
    expect(colored).toContain('\x1b[1;31ma\\u001b');
    expect(stripVTControlCharacters(colored)).toBe(plain);
    expect(await run({ ...AS_TERMINAL, NO_COLOR: '1' })).toBe(plain);
  });

  it('finds every match across chunk edges, in long lines and over line ends', async () => {
    const keywords = ['한국', '국\nab', 'ab😀한국'];
    const text = `${'ab😀한국\n'.repeat(30_000)}${'ab😀한국x'.repeat(30_000)}`;
    const expected = [];
    for (let i = 0; i < 30_000; i++) {
      expected.push(`${i + 1}:1:ab😀한국`, `${i + 1}:4:한국`, `${i + 1}:5:국\\nab`);
    }
    for (let i = 0; i < 30_000; i++) expected.push(`30001:${6 * i + 1}:ab😀한국`, `30001:${6 * i + 4}:한국`);
    folder.write('big', text);
    const { stdout } = await acor(
      ['scan', '-f', folder.write('edges.json', JSON.stringify(keywords)), 'big'],
      { cwd },
    );
    expect(stdout === expected.map((line) => `big:${line}\n`).join('')).toBe(true);
  });

  it('prints a match while its input is still open, and ends quietly on a closed pipe', async () => {
    const { child, line, exited } = startAcor(['scan', '-f', 'words.txt', '--whole-word', '--longest'], {
      cwd,
    });
    child.stdin.write('he\n');
    expect(await line(0)).toBe('(standard input):1:1:he');
    child.stdout.destroy();
    await waitUntil(() => {
      child.stdin.write('he\n');
      return child.exitCode !== null;
    });
    expect(await exited).toMatchObject({ code: 0, stderr: '' });
  });
});

describe('acor mask', () => {
  const mask = (args, options) => acor(['mask', '--words', 'words.txt', ...args], { cwd, ...options });
  const wrote = (stdout) => ({ code: 0, stdout, stderr: '' });

  it('changes nothing but the matches', async () => {
    expect(await mask(['a.txt', 'clean.txt'])).toEqual(wrote('\ufeffu*****\r\n\r\n😀 ** **nothing'));
    expect(await mask(['--overlaps', 'leftmost-longest'], { input: 'ushers' })).toEqual(wrote('u***rs'));
    expect(await mask(['--mask', '█', '--whole-word'], { input: 'the he' })).toEqual(wrote('the ██'));
    expect(await mask(['--replacement', ''], { input: 'a hers b' })).toEqual(wrote('a  b'));
  });

  it('holds back only what could become a match', async () => {
    const running = startAcor(['mask', '--words', 'words.txt'], { cwd });
    running.child.stdin.write(Buffer.from('ok 한국').subarray(0, -1));
    await waitUntil(() => running.stdout === 'ok ');
    running.child.stdin.end(Buffer.from('국').subarray(-1));
    expect(await running.exited).toEqual(wrote('ok **'));
  });

  it('stops at bytes that are not text, where a keyword could hide', async () => {
    const input = Buffer.from([0xc7, 0xd1, 0xb1, 0xb9]);
    expect(await mask([], { input })).toEqual(failure(2, /--text-encoding/));
    expect(await mask([], { input: Buffer.from('she', 'utf16le') })).toEqual(failure(2, /--text-encoding/));
    expect(await mask(['--text-encoding', 'euc-kr'], { input })).toEqual(wrote('**'));
  });
});

describe('the filters of scan and mask', () => {
  folder.write('bad.txt', 'bad\n坏人\n');
  folder.write('places.csv', 'id,place\n1,Bad Ems\n2,badminton\n');
  const run = async (command, line, input) => {
    const args = [command, '-f', 'bad.txt', ...line.split(' ')];
    const { code, stdout, stderr } = await acor(args, { cwd, input });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout;
  };

  it.each([
    ['--word-boundary prefix', '***ly Sinbad 是坏人吗'],
    ['--word-boundary suffix', 'badly Sin*** 是坏人吗'],
    ['--word-boundary mixed', 'badly Sinbad 是**吗'],
  ])('%s', async (line, expected) => {
    expect(await run('mask', line, 'badly Sinbad 是坏人吗')).toBe(expected);
  });

  it('applies only the folds that are named, and covers a disguise whole', async () => {
    const text = 'ｂａｄ bád b4d b.a.d';
    expect(await run('mask', '--fold accents --fold leet', text)).toBe('ｂａｄ *** *** b.a.d');
    expect(await run('mask', '--fold all', text)).toBe('*** *** *** *****');
  });

  it('takes every fold by its name, and the groups, of which all stays the seven', async () => {
    const text = 'b4d b*d 壞人';
    expect(await run('mask', '--fold han', text)).toBe('b4d b*d **');
    expect(await run('mask', '--fold spelling', text)).toBe('b4d b*d **');
    expect(await run('mask', '--fold all', text)).toBe('*** b*d 壞人');
    for (const folds of ['moderation', moderationFolds.map(({ name }) => name).join()]) {
      expect(await run('mask', `--fold ${folds}`, text)).toBe('*** b*d **');
    }
  });

  it('drops a match inside an allowed phrase, folded like the keywords', async () => {
    const line = '--json --fold accents --allow places.csv --allow-column place';
    expect(JSON.parse(await run('scan', line, 'Bád Ems badminton\n"bád"'))).toMatchObject({
      ...{ line: 2, column: 2, keyword: 'bad', text: 'bád' },
      ...{ byteStart: 20, byteEnd: 24 },
    });
  });

  it('locates disguises that lie across chunks and lines', async () => {
    folder.write('disguised', 'ｂ-\n-á.d 😀\n'.repeat(20_000));
    const expected = Array.from({ length: 20_000 }, (_, i) => `disguised:${2 * i + 1}:1:ｂ-\\n-á.d\n`);
    expect((await run('scan', '--fold all --whole-word disguised')) === expected.join('')).toBe(true);
  });
});
