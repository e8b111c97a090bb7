import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createMatcher, withFolds } from '../../dist/index.js';
import { ALL_FOLDS } from '../../dist/runtime/folds/folds.js';
import { drive, pipe } from './streaming.js';

const turn = () => new Promise(setImmediate);

describe('a stream holds back only what could still become a match', () => {
  /** Each step is what is written and what comes out at once. The last is what comes out at the end. */
  test.each([
    ['the start of a keyword', ['secret project name'], {}, [['hello sec', 'hello '], ['ond', 'second'], '']],
    ['nothing of a finished keyword', ['bad'], {}, [['so ba', 'so '], ['d', '***'], '']],
    ['a keyword that may grow', ['bad', 'badger'], {}, [['bad', ''], ['g', ''], ['e!', '***ge!'], '']],
    ['an unfinished keyword, until the end', ['bad'], {}, [['so ba', 'so '], 'ba']],
    ['half of a surrogate pair', ['😀'], {}, [['a\ud83d', 'a'], ['\ude00\ud83d', '*'], '\ud83d']],
    ['a word, until its edge', ['bad'], { wholeWord: true }, [['bad', ''], ['ge bad', 'badge '], '***']],
    ['nothing that begins inside a word', ['bad'], { wholeWord: true }, [['simba', 'simba'], '']],
    ['nothing of a finished prefix', ['bad'], { wholeWord: 'prefix' }, [['bad', '***'], '']],
    ['nothing of a finished Chinese keyword', ['坏蛋'], { wholeWord: 'mixed' }, [['你坏蛋', '你**'], '']],
    [
      'a match that may be allowed',
      ['ass'],
      { allow: ['assist'] },
      [['ass', ''], ['et assist', '***et assist'], ''],
    ],
    ['nothing of an allowed phrase without a match', ['ass'], { allow: ['classic'] }, [['cl', 'cl'], '']],
    [
      'the start of a disguise',
      ['secret'],
      { folds: true },
      [['hello $ 3.c', 'hello '], ['o', '$ 3.co'], ''],
    ],
    ['a last letter that may be repeated', ['bad'], { folds: true }, [['b4d', ''], ['d ', '**** '], '']],
    ['a kana that may be voiced', ['ガ'], { folds: true }, [['xｶ', 'x'], ['ﾞ!', '**!'], '']],
    ['four separators at most', ['bad'], { folds: true }, [['b....', ''], ['.', 'b.....'], ['.', '.'], '']],
  ])('%s', async (_, keywords, { folds, allow, wholeWord }, steps) => {
    const matcher = await createMatcher(keywords);
    const searcher = folds ? await withFolds(matcher, ALL_FOLDS) : matcher;
    const stream = drive(
      searcher.maskStream('*', { wholeWord, allow: allow && (await createMatcher(allow)) }),
    );
    for (const [written, emitted] of steps.slice(0, -1)) expect(await stream.write(written)).toBe(emitted);
    expect(await stream.end()).toBe(steps.at(-1));
  });
});

test('every split into three gives the whole-text result', async () => {
  const searcher = await withFolds(await createMatcher(['bad', 'bad 𠀀', 'ガ']), ALL_FOLDS);
  const options = { wholeWord: 'mixed', allow: await createMatcher(['not bad']) };
  const text = '𝐛a\u0301dd 𠀀 not bad, ｶﾞb.ad';
  const label = ({ keyword, start, byteEnd }) => `<${keyword} ${start} ${byteEnd}>`;
  const whole = searcher.replaceText(text, label, options).text;
  expect(whole).toBe('<bad 𠀀 0 14> not bad, <ガ 19 30><bad 21 34>');
  for (let first = 0; first <= text.length; first++) {
    for (let second = first; second <= text.length; second++) {
      const chunks = [text.slice(0, first), text.slice(first, second), text.slice(second)];
      expect(await pipe(chunks, searcher.replaceStream(label, options))).toBe(whole);
    }
  }
});

test('a stream has none of the limits of maskText', async () => {
  const matcher = await createMatcher(['bad']);
  expect(await pipe(['bad '.repeat(300_000)], matcher.maskStream('#'))).toBe('### '.repeat(300_000));
});

describe('an endless source', () => {
  function endless() {
    const source = { pulls: 0, cancelReason: undefined };
    source.stream = new ReadableStream({
      pull: (controller) => controller.enqueue(`bad ${source.pulls++} `),
      cancel: (reason) => (source.cancelReason = reason),
    });
    return source;
  }

  test('is read no faster than the output is', async () => {
    const source = endless();
    const reader = source.stream.pipeThrough((await createMatcher(['bad'])).maskStream()).getReader();
    for (let read = 0; read < 5; read++) {
      expect((await reader.read()).value).toBe(`*** ${read} `);
      await turn();
      expect(source.pulls).toBeLessThanOrEqual(read + 4);
    }
    await reader.cancel();
  });

  test('is cancelled when the output is', async () => {
    const source = endless();
    const reader = source.stream.pipeThrough((await createMatcher(['bad'])).maskStream()).getReader();
    await reader.read();
    await reader.cancel('enough');
    await turn();
    expect(source.cancelReason).toBe('enough');
  });

  test('is cancelled when the replacement throws, and the match is not let through', async () => {
    const source = endless();
    const failure = new Error('no replacement');
    const replacing = (await createMatcher(['bad'])).replaceStream(() => {
      throw failure;
    });
    await expect(source.stream.pipeThrough(replacing).getReader().read()).rejects.toBe(failure);
    await turn();
    expect(source.cancelReason).toBe(failure);
  });

  test('leaves memory as it was', async () => {
    const script = fileURLToPath(new URL('endless-stream.js', import.meta.url));
    const { stdout } = await promisify(execFile)(process.execPath, ['--expose-gc', script]);
    const results = JSON.parse(stdout);
    expect(results).toHaveLength(8);
    for (const { name, written, emitted, grownBytes } of results) {
      expect(written - emitted, name).toBeLessThan(5000);
      // Keeping the text would take a byte a unit at least.
      expect(grownBytes, name).toBeLessThan(written / 4);
    }
  });
});

test('text that was held back is not let out when the source fails', async () => {
  const { readable, writable } = (await createMatcher(['secret'])).maskStream();
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  writer.write('the secre');
  expect((await reader.read()).value).toBe('the ');
  await writer.abort(new Error('connection lost'));
  await expect(reader.read()).rejects.toThrow('connection lost');
});

test('misuse is named', async () => {
  const matcher = await createMatcher(['bad']);
  expect(() => matcher.maskStream('**')).toThrow(/mask must be exactly one code point/);
  expect(() => matcher.replaceStream()).toThrow(/replacement must be a string or a function/);
  await expect(pipe([Buffer.from('bad')], matcher.maskStream())).rejects.toThrow(/TextDecoderStream/);
  const awaiting = matcher.replaceStream(async () => '');
  await expect(pipe(['bad'], awaiting)).rejects.toThrow(/replacement must return a string/);
});
