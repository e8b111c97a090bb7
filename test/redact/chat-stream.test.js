import { once } from 'node:events';
import { createServer } from 'node:http';
import fc from 'fast-check';
import OpenAI from 'openai';
import { ChatCompletionStream } from 'openai/lib/ChatCompletionStream';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { createPseudonyms, redactChatStream } from '../../dist/redact.js';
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
  texts,
} from './cases.js';

const names = await createMatcher(NAMES);
const chunkOf = (delta, choice) => ({
  id: 'c1',
  object: 'chat.completion.chunk',
  created: 1,
  model: 'm',
  choices: [{ index: 0, delta, finish_reason: null, ...choice }],
});
const toolDelta = (index, text) => ({ tool_calls: [{ index, function: { arguments: text } }] });
const deltasOf = (chunks, index = 0) =>
  chunks.flatMap(({ choices }) =>
    choices.filter((choice) => choice.index === index).map(({ delta }) => delta),
  );
const joined = (deltas, pick) => deltas.map((delta) => pick(delta) ?? '').join('');
const argumentsOf = (index) => (delta) =>
  delta.tool_calls?.find((call) => call.index === index)?.function.arguments;
const redact = (deltas) =>
  collect(
    redactChatStream(
      names,
      deltas.map((delta) => chunkOf(delta)),
      '#',
    ),
  );

it('gives each text of each choice as if it came whole, however they are cut and mixed', () => {
  const json = cut(objects.map((value) => JSON.stringify(value)));
  const choice = fc.record({
    content: cut(prose),
    reasoning: cut(prose),
    tools: fc.array(json, { maxLength: 2 }),
    finishes: fc.boolean(),
  });
  return fc.assert(
    fc.asyncProperty(fc.array(choice, { maxLength: 2 }), orders, async (choices, order) => {
      const queues = choices.map(({ content, reasoning, tools, finishes }, index) => {
        const deltas = [
          content.pieces.map((piece) => ({ content: piece })),
          reasoning.pieces.map((piece) => ({ reasoning_content: piece })),
          ...tools.map(({ pieces }, tool) => pieces.map((piece) => toolDelta(tool, piece))),
        ];
        const chunks = interleave(deltas, order).map((delta) => chunkOf(delta, { index }));
        if (finishes && chunks.length > 0) chunks.at(-1).choices[0].finish_reason = 'stop';
        return chunks;
      });
      const given = interleave(queues, order);
      const before = structuredClone(given);
      const chunks = await collect(redactChatStream(names, given, MARK, AS_WRITTEN));
      expect(given).toEqual(before);
      for (const [index, { content, reasoning, tools, finishes }] of choices.entries()) {
        const deltas = deltasOf(chunks, index);
        expect(joined(deltas, (delta) => delta.content)).toBe(redacted(content.whole));
        expect(joined(deltas, (delta) => delta.reasoning_content)).toBe(redacted(reasoning.whole));
        for (const [tool, { whole }] of tools.entries())
          expect(joined(deltas, argumentsOf(tool))).toBe(redactedJson(whole));
        if (finishes) expect(deltas).toHaveLength(queues[index].length);
      }
    }),
    RUNS,
  );
});

it('gives one result for malformed arguments, however they are cut', () =>
  fc.assert(
    fc.asyncProperty(
      cut(fc.tuple(fc.constantFrom('', '{"a":', '["'), texts).map((parts) => parts.join(''))),
      async ({ whole, pieces }) => {
        const results = [[whole], pieces].map(async (each) =>
          joined(deltasOf(await redact(each.map((piece) => toolDelta(0, piece)))), argumentsOf(0)),
        );
        const [expected, result] = await Promise.all(results);
        expect(result).toBe(expected);
        expect(result).not.toMatch(/john smith|5550/i);
      },
    ),
    RUNS,
  ));

it.each([
  ['{"to":"\\u0041nn', '{"to":"#'],
  ['{to: John Smith, n: 5550}', '{to: #, n: #}'],
  ['call John Smith', 'call #'],
  ['{"a":1}{"b":"\\u0041nn"} for John Smith', '{"a":1}{"b":"#"} for #'],
])('redacts the arguments %j', async (text, expected) => {
  expect(joined(deltasOf(await redact([...text].map((piece) => toolDelta(0, piece)))), argumentsOf(0))).toBe(
    expected,
  );
});

it('redacts structured output as JSON', async () => {
  const chunks = await redact([...'{"to":"CORP\\\\dana","pin":5550}'].map((content) => ({ content })));
  expect(joined(deltasOf(chunks), (delta) => delta.content)).toBe('{"to":"#","pin":"#"}');
});

it.each([
  (text) => ({ refusal: text }),
  (text) => ({ reasoning: text }),
  (text) => ({ unheard_of: { words: text } }),
  (text) => ({ thinking_blocks: [{ type: 'thinking', thinking: text }] }),
  (text) => ({ audio: { transcript: text } }),
  (text) => ({ function_call: { arguments: text } }),
  (text) => ({ tool_calls: [{ index: 1, custom: { input: text } }] }),
  (text) => ({ reasoning_details: [{ index: 0, type: 'reasoning.text', text }] }),
  (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] }),
])('holds back and gives out the text of %s', async (deltaOf) => {
  const chunks = await redact(['to Jo', 'hn Smith or Jo'].map(deltaOf));
  expect(deltasOf(chunks)).toEqual(['to ', '# or ', 'Jo'].map(deltaOf));
});

it('redacts a whole message and citations, drops logprobs, and keeps ids and names', async () => {
  const call = (text) => ({
    id: 'ann',
    function: { name: 'ann', arguments: `{"to":"${text}"}`, parsed_arguments: { name: text } },
  });
  const messageOf = (text) => ({
    content: text,
    parsed: { id: text },
    context: { citations: [{ content: text }] },
    tool_calls: [call(text)],
    annotations: [{ type: 'url_citation', url_citation: { title: text } }],
  });
  const completion = {
    choices: [
      {
        index: 0,
        message: messageOf('Ann'),
        logprobs: { content: [{ token: 'Ann' }] },
        finish_reason: 'stop',
      },
    ],
  };
  expect(await collect(redactChatStream(names, [completion], '#'))).toEqual([
    { choices: [{ index: 0, message: messageOf('#'), logprobs: null, finish_reason: 'stop' }] },
  ]);
});

it('gives the end of signed reasoning no later than its signature', async () => {
  const blockOf = (fields) => ({ thinking_blocks: [{ type: 'thinking', ...fields }] });
  const chunks = await redact([blockOf({ thinking: 'Ann or Jo' }), blockOf({ signature: 'ann' })]);
  expect(deltasOf(chunks)).toEqual([
    blockOf({ thinking: '# or ' }),
    blockOf({ thinking: 'Jo', signature: 'ann' }),
  ]);
});

it('does not let out held text when the source fails', async () => {
  async function* failing() {
    yield chunkOf({ content: 'to John Smit' });
    throw new Error('reset');
  }
  const stream = redactChatStream(names, failing());
  expect(deltasOf([(await stream.next()).value])).toEqual([{ content: 'to ' }]);
  await expect(stream.next()).rejects.toThrow('reset');
});

it.each([
  'data: {"choices":[]}',
  new Uint8Array(1),
  { type: 'response.output_text.delta', delta: 'Ann' },
  { choices: [{ index: 0, text: 'Ann' }] },
  { output: [{ text: 'Ann' }], usage: {} },
])('refuses what it cannot read: %j', async (chunk) => {
  await expect(collect(redactChatStream(names, [chunk]))).rejects.toThrow(TypeError);
});

it('refuses a request that was not awaited, at once', () => {
  expect(() => redactChatStream(names, Promise.resolve([]))).toThrow(/Await the request/);
});

describe('with the OpenAI client', () => {
  async function ask(chunks, { ends = true } = {}) {
    let closed;
    const server = createServer((_, response) => {
      closed = once(response, 'close');
      response.setHeader('content-type', 'text/event-stream');
      for (const chunk of chunks) response.write(`data: ${JSON.stringify(chunk)}\n\n`);
      if (ends) response.end('data: [DONE]\n\n');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const openai = new OpenAI({ baseURL: `http://127.0.0.1:${server.address().port}`, apiKey: 'none' });
    const stream = await openai.chat.completions.create({ model: 'm', messages: [], stream: true });
    return { stream, closed };
  }
  const replyOf = (content, json) => [
    chunkOf({ role: 'assistant', content: '' }),
    ...content.match(/.{1,3}/g).map((piece) => chunkOf({ content: piece })),
    chunkOf({
      tool_calls: [{ index: 0, id: 't1', type: 'function', function: { name: 'mail', arguments: '' } }],
    }),
    ...json.match(/.{1,3}/g).map((piece) => chunkOf(toolDelta(0, piece))),
    chunkOf({}, { finish_reason: 'tool_calls' }),
    { ...chunkOf({}), choices: [], usage: { total_tokens: 9 } },
  ];
  /** Through the client's own accumulator, as a browser would read chunks that a server passed on. */
  async function finalOf(chunks) {
    const lines = (await collect(chunks)).map((chunk) => `${JSON.stringify(chunk)}\n`);
    const { choices, usage } = await ChatCompletionStream.fromReadableStream(
      new Blob(lines).stream(),
    ).finalChatCompletion();
    const { content, tool_calls } = choices[0].message;
    return { content, input: JSON.parse(tool_calls[0].function.arguments), usage };
  }

  it('gives chunks that add up to a redacted completion', async () => {
    const { stream } = await ask(replyOf('I will write to John Smith', '{"to":"Hi\\nAnn","pin":5550}'));
    expect(await finalOf(redactChatStream(names, stream, '[name]', { wholeWord: 'auto' }))).toEqual({
      content: 'I will write to [name]',
      input: { to: 'Hi\n[name]', pin: '[name]' },
      usage: { total_tokens: 9 },
    });
  });

  it('restores pseudonyms, escaped where they stand in JSON', async () => {
    const pseudonyms = createPseudonyms(names);
    const hidden = pseudonyms.hide('O"Hara');
    const { stream } = await ask(replyOf(`I will write to ${hidden}`, `{"to":"${hidden}"}`));
    expect(await finalOf(pseudonyms.restoreChatStream(stream))).toMatchObject({
      content: 'I will write to O"Hara',
      input: { to: 'O"Hara' },
    });
  });

  it('cancels the request when the reader leaves', async () => {
    const { stream, closed } = await ask([chunkOf({ content: 'Hello' })], { ends: false });
    for await (const _ of redactChatStream(names, stream)) break;
    await closed;
    expect(stream.controller.signal.aborted).toBe(true);
  });
});
