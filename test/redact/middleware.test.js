import { generateText, jsonSchema, Output, stepCountIs, streamText, tool, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { createPseudonyms, redactionMiddleware } from '../../dist/redact.js';
import {
  AS_WRITTEN,
  collect,
  cut,
  interleave,
  MARK,
  NAMES,
  objects,
  orders,
  prose,
  RUNS,
  redacted,
  redactedJson,
} from './cases.js';

const names = await createMatcher(NAMES);
const END = {
  finishReason: { unified: 'stop' },
  usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
};
const FINISH = { type: 'finish', ...END };
const partsOf = (kind, id, pieces) => [
  { type: `${kind}-start`, id, ...(kind === 'tool-input' && { toolName: 'mail' }) },
  ...Array.from(pieces, (delta) => ({ type: `${kind}-delta`, id, delta })),
  { type: `${kind}-end`, id },
];
const callOf = (input, toolCallId = 't') => ({ type: 'tool-call', toolCallId, toolName: 'mail', input });
const mail = (execute) => ({ mail: tool({ inputSchema: jsonSchema({ type: 'object' }), execute }) });

/** A model that gives each of `replies` in turn: the parts of a stream, or a whole result. */
function modelOf(middleware, ...replies) {
  const mock = new MockLanguageModelV3({
    doStream: async () => ({ stream: ReadableStream.from(replies.shift()) }),
    doGenerate: async () => ({ ...END, warnings: [], ...replies.shift() }),
  });
  return { mock, model: wrapLanguageModel({ model: mock, middleware }) };
}

async function streamed(middleware, parts) {
  return collect((await modelOf(middleware, parts).model.doStream({ prompt: [] })).stream);
}

it('gives each part as if it came whole, however parts are cut and mixed', () => {
  const part = fc.oneof(
    fc.tuple(fc.constantFrom('text', 'reasoning'), cut(prose)),
    fc.tuple(fc.constant('tool-input'), cut(objects.map((value) => JSON.stringify(value)))),
  );
  const middleware = redactionMiddleware(names, MARK, AS_WRITTEN);
  return fc.assert(
    fc.asyncProperty(fc.array(part, { maxLength: 3 }), orders, async (given, order) => {
      const queues = given.map(([kind, { pieces }], id) => partsOf(kind, `${id}`, pieces));
      const parts = await streamed(middleware, [...interleave(queues, order), FINISH]);
      const content = given.map(([type, { whole }]) =>
        type === 'tool-input' ? callOf(whole) : { type, text: whole },
      );
      const result = await modelOf(middleware, { content }).model.doGenerate({ prompt: [] });
      for (const [id, [kind, { whole }]] of given.entries()) {
        const expected = kind === 'tool-input' ? redactedJson(whole) : redacted(whole);
        const own = parts.filter((each) => each.id === `${id}`);
        expect(own.map(({ delta }) => delta ?? '').join('')).toBe(expected);
        expect(own.at(-1).type).toBe(`${kind}-end`);
        expect(result.content[id].text ?? result.content[id].input).toBe(expected);
      }
    }),
    { ...RUNS, numRuns: 150 },
  );
});

it('leaves no name anywhere in what streamText gives', async () => {
  const input = '{"to":"Hi\\nJohn Smith"}';
  const providerMetadata = { openai: { logprobs: [{ token: 'John Smith' }], responseId: 'r' } };
  const { model } = modelOf(redactionMiddleware(names, '#', { wholeWord: 'auto' }), [
    { type: 'raw', rawValue: 'John Smith' },
    ...partsOf('reasoning', '0', 'About John Smith'),
    ...partsOf('text', '0', 'Dear John Smith Barney'),
    {
      type: 'source',
      sourceType: 'url',
      id: 's',
      url: 'https://a.example/?q=John Smith',
      title: 'John Smith',
    },
    ...partsOf('tool-input', 't', input),
    callOf(input),
    { ...FINISH, providerMetadata },
  ]);
  const result = streamText({ model, prompt: 'Hello', tools: mail(), includeRawChunks: true });
  expect(JSON.stringify([await collect(result.fullStream), await result.steps])).not.toMatch(
    /John|Smith|Barney/,
  );
  expect(await result.text).toBe('Dear #');
  expect(await result.reasoningText).toBe('About #');
  expect(await result.toolCalls).toMatchObject([{ input: { to: 'Hi\n#' } }]);
  expect(await result.providerMetadata).toEqual({ openai: { responseId: 'r' } });
});

it('leaves no name anywhere in what generateText gives', async () => {
  const { model } = modelOf(redactionMiddleware(names), {
    content: [
      { type: 'text', text: 'Dear John Smith' },
      { ...callOf('{"q":"John Smith"}'), providerExecuted: true, dynamic: true },
      {
        type: 'tool-result',
        toolCallId: 't',
        toolName: 'mail',
        result: { hits: ['John Smith'] },
        dynamic: true,
      },
    ],
    response: { id: 'r', body: { text: 'Dear John Smith' } },
  });
  const result = await generateText({ model, prompt: 'Hello' });
  expect(result.text).toBe('Dear [redacted]');
  expect(result.response.id).toBe('r');
  expect(JSON.stringify(result)).not.toContain('John');
});

it('redacts metadata that repeats the text, whole or delta by delta', async () => {
  const detailsOf = (text) => ({ openrouter: { reasoning_details: [{ type: 'reasoning.text', text }] } });
  const deltaOf = (delta) => ({
    type: 'reasoning-delta',
    id: '0',
    delta,
    providerMetadata: detailsOf(delta),
  });
  const finishOf = (text) => ({
    ...FINISH,
    providerMetadata: {
      ...detailsOf(text),
      anthropic: { citations: [{ type: 'char_location', cited_text: text }] },
      google: { groundingMetadata: { groundingSupports: [{ segment: { text } }] } },
    },
  });
  const parts = [deltaOf('To John'), deltaOf(' Smith, hi'), finishOf('John Smith')];
  expect(await streamed(redactionMiddleware(names, '#'), parts)).toEqual([
    deltaOf('To '),
    deltaOf('#, hi'),
    finishOf('#'),
  ]);
});

it('finds a name that begins in one text part and ends in the next', async () => {
  const middleware = redactionMiddleware(names, '#');
  const texts = ['To John', ' Smith or John', '!'];
  const parts = texts.flatMap((text, id) => partsOf('text', `${id}`, text));
  const content = texts.map((text) => ({ type: 'text', text }));
  const { model } = modelOf(middleware, [...parts, FINISH], { content });
  const expected = ['To #', ' or John', '!'].map((text) => ({ type: 'text', text }));
  expect(await streamText({ model, prompt: 'Hello' }).content).toMatchObject(expected);
  expect((await generateText({ model, prompt: 'Hello' })).content).toMatchObject(expected);
});

it('redacts the error with which a stream fails, and passes a cancellation on', async () => {
  const { wrapStream } = redactionMiddleware(names, '#');
  const wrap = async (source) =>
    (await wrapStream({ doStream: async () => ({ stream: new ReadableStream(source) }), params: {} })).stream;
  await expect(collect(await wrap({ pull: (output) => output.error(new Error('No Ann')) }))).rejects.toThrow(
    'No #',
  );
  const reasons = [];
  await (await wrap({ cancel: (reason) => reasons.push(reason) })).cancel('left');
  expect(reasons).toEqual(['left']);
});

it('opens a file of text in the prompt', async () => {
  const promptOf = (text) => [
    {
      role: 'user',
      content: [{ type: 'file', mediaType: 'text/plain', data: new TextEncoder().encode(text) }],
    },
  ];
  const { mock, model } = modelOf(redactionMiddleware(names, '#', { prompt: true }), { content: [] });
  await model.doGenerate({ prompt: promptOf('To Ann') });
  expect(mock.doGenerateCalls[0].prompt).toEqual(promptOf('To #'));
});

it('keeps structured output valid', async () => {
  const { model } = modelOf(redactionMiddleware(names, MARK), [
    ...partsOf('text', '0', '[5550,"CORP\\\\dana"]'),
    FINISH,
  ]);
  expect(await streamText({ model, prompt: 'Hello', output: Output.json() }).output).toEqual([MARK, MARK]);
});

it("gives a tool call the input that was streamed, and keeps a reasoning's signature", async () => {
  let count = 0;
  const signature = {
    type: 'reasoning-delta',
    id: 'r',
    delta: '',
    providerMetadata: { a: { signature: 'ann' } },
  };
  const parts = await streamed(
    redactionMiddleware(names, () => `#${++count}`),
    [signature, ...partsOf('tool-input', 't', ['{"to":"Ann"}']), callOf('{"to":"Ann"}')],
  );
  expect(parts).toEqual([signature, ...partsOf('tool-input', 't', ['{"to":"#1"}']), callOf('{"to":"#1"}')]);
});

it('gives out the end of a part that is never closed, unless the model failed', async () => {
  const delta = (text) => ({ type: 'text-delta', id: '0', delta: text });
  const middleware = redactionMiddleware(names);
  const error = { type: 'error', error: 'overloaded' };
  expect(await streamed(middleware, [delta('to John'), FINISH])).toEqual([
    delta('to '),
    delta('John'),
    FINISH,
  ]);
  expect(await streamed(middleware, [delta('to John'), error])).toEqual([delta('to '), error]);
  expect(
    await streamed(middleware, [delta('to John'), error, { type: 'text-end', id: '0' }]),
  ).not.toContainEqual(delta('John'));
});

it('redacts the prompt only if it is asked to', async () => {
  const resultOf = (output) => ({ type: 'tool-result', toolCallId: 'ann', toolName: 'ann', output });
  const promptOf = (name, other, pin) => [
    { role: 'system', content: `You serve ${name}` },
    {
      role: 'user',
      content: [
        { type: 'text', text: name },
        { type: 'file', filename: `${name}.pdf`, data: 'annA', mediaType: 'application/pdf' },
      ],
    },
    { role: 'assistant', content: [{ type: 'reasoning', text: name }, callOf({ to: [name], pin })] },
    {
      role: 'tool',
      content: [
        resultOf({ type: 'json', value: { [name]: 1, [other]: 2 } }),
        resultOf({ type: 'error-text', value: name }),
        resultOf({ type: 'execution-denied', reason: name }),
        resultOf({
          type: 'content',
          value: [
            { type: 'text', text: name },
            { type: 'image-data', data: 'annA' },
          ],
        }),
      ],
    },
  ];
  const prompt = promptOf('Ann', 'John Smith', 5550);
  for (const [options, expected] of [
    [{ prompt: true }, promptOf('#', '# (2)', '#')],
    [{}, promptOf('Ann', 'John Smith', 5550)],
  ]) {
    const { mock, model } = modelOf(redactionMiddleware(names, '#', options), { content: [] });
    await model.doGenerate({ prompt });
    expect(mock.doGenerateCalls[0].prompt).toEqual(expected);
  }
});

it('with pseudonyms, shows the model no name, and gives tools and the user the real ones', async () => {
  const input = '{"to":"[NAME_1]"}';
  const { mock, model } = modelOf(
    createPseudonyms(names).middleware(),
    [
      ...partsOf('tool-input', 't', input),
      callOf(input),
      { ...FINISH, finishReason: { unified: 'tool-calls' } },
    ],
    [...partsOf('text', '0', '[NAME_2] answered for [NAME_1]'), FINISH],
  );
  const sent = [];
  const tools = mail(({ to }) => sent.push(to) && { answeredBy: 'John Smith' });
  const result = streamText({ model, prompt: 'Write to O"Hara', tools, stopWhen: stepCountIs(2) });
  expect(await result.text).toBe('John Smith answered for O"Hara');
  expect(sent).toEqual(['O"Hara']);
  expect(mock.doStreamCalls).toHaveLength(2);
  expect(JSON.stringify(mock.doStreamCalls)).not.toMatch(/Hara|John/);
});

it('refuses misuse when it is made', () => {
  expect(() => redactionMiddleware(names, '#', { prompts: true })).toThrow(/unknown option/);
  expect(() => redactionMiddleware(names, '#', { prompt: 'yes' })).toThrow(TypeError);
  expect(() => redactionMiddleware(Promise.resolve(names))).toThrow(/must be a matcher/);
});
