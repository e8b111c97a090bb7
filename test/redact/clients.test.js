// redactingFetch and pseudonyms.fetch under the real clients, against stand-ins for their providers.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import Anthropic from '@anthropic-ai/sdk';
import { generateText, jsonSchema, streamText, tool, wrapLanguageModel } from 'ai';
import OpenAI from 'openai';
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { createPseudonyms, redactingFetch, redactionMiddleware } from '../../dist/redact.js';
import { chat, eventStream, messages, responses, SIGNATURE, standIn } from './stand-in.js';

const names = await createMatcher(['Dana Scully', 'O"Hara']);
const policed = await createMatcher(
  [
    { keyword: 'Dana Scully', data: { level: 1 } },
    { keyword: 'Project Paperclip', data: { level: 2 } },
  ],
  {
    policy: {
      rules: [
        { name: 'names', when: { level: 1 }, action: 'mask' },
        { name: 'secret', when: { level: 2 }, context: { team: { not: ['archive'] } }, action: 'block' },
      ],
    },
  },
);
const user = (content) => [{ role: 'user', content }];
const tools = { mail: tool({ inputSchema: jsonSchema({ type: 'object' }) }) };

function throughSdk(modelOf) {
  return async (options, prompt, isStreamed) => {
    const call = { model: modelOf(options), prompt, tools, maxOutputTokens: 9 };
    if (!isStreamed) {
      const { text, toolCalls } = await generateText(call);
      return { text, input: toolCalls[0]?.input };
    }
    const result = streamText({ ...call, onError() {} });
    for await (const part of result.fullStream) if (part.type === 'error') throw part.error;
    return { text: await result.text, input: (await result.toolCalls)[0]?.input };
  };
}

/** Each asks through a client, and gives the text and the tool's input as that client adds them up. */
const CLIENTS = [
  [
    'openai, chat',
    chat,
    async (options, prompt, isStreamed) => {
      const { completions } = new OpenAI(options).chat;
      const request = { model: 'm', messages: user(prompt) };
      const { message } = (
        await (isStreamed ? completions.stream(request).finalChatCompletion() : completions.create(request))
      ).choices[0];
      return {
        text: message.content,
        input: JSON.parse(message.tool_calls?.[0].function.arguments ?? 'null'),
      };
    },
  ],
  [
    'openai, responses',
    responses,
    async (options, input, isStreamed) => {
      const client = new OpenAI(options).responses;
      const { output } = await (isStreamed
        ? client.stream({ model: 'm', input }).finalResponse()
        : client.create({ model: 'm', input }));
      return { text: output[1].content[0].text, input: JSON.parse(output[2]?.arguments ?? 'null') };
    },
  ],
  [
    'anthropic',
    messages,
    async (options, prompt, isStreamed) => {
      const client = new Anthropic(options).messages;
      const request = { model: 'm', max_tokens: 9, messages: user(prompt) };
      const { content } = await (isStreamed ? client.stream(request).finalMessage() : client.create(request));
      return { text: content.find(({ type }) => type === 'text').text, input: content.at(-1).input };
    },
  ],
  ['ai, chat', chat, throughSdk((options) => createOpenAI(options).chat('m'))],
  ['ai, responses', responses, throughSdk((options) => createOpenAI(options).responses('m'))],
  ['ai, anthropic', messages, throughSdk((options) => createAnthropic(options)('m'))],
];

describe.each(CLIENTS)('%s', (_, protocol, ask) => {
  const replyOf = (name) => ({
    text: [...`Dear ${name}, or Dana`],
    input: [...JSON.stringify({ to: `Hi\n${name}` })],
  });

  it.each([false, true])('redacts both ways (streamed: %s)', async (isStreamed) => {
    const { client, requests } = await standIn(
      protocol[isStreamed ? 'events' : 'whole'](replyOf('Dana Scully')),
    );
    const answer = await ask(
      { ...client, fetch: redactingFetch(names, '#') },
      'Write to Dana Scully',
      isStreamed,
    );
    expect(answer).toEqual({ text: 'Dear #, or Dana', input: { to: 'Hi\n#' } });
    expect(requests[0].body).toContain('"Write to #"');
  });

  it.each([false, true])('hides and restores (streamed: %s)', async (isStreamed) => {
    const { client, requests } = await standIn(
      protocol[isStreamed ? 'events' : 'whole'](replyOf('NAME\\_1')),
    );
    const answer = await ask(
      { ...client, fetch: createPseudonyms(names).fetch() },
      'Write to O"Hara',
      isStreamed,
    );
    expect(answer).toEqual({ text: 'Dear O"Hara, or Dana', input: { to: 'Hi\nO"Hara' } });
    expect(requests[0].body).toContain('"Write to [NAME_1]"');
  });

  it('is refused once, with nothing sent, where the policy blocks the request', async () => {
    const { client, requests } = await standIn();
    const enforcing = redactingFetch(policed, '#', { enforce: true });
    let calls = 0;
    const fetch = (...request) => ++calls && enforcing(...request);
    const error = await ask({ ...client, fetch }, 'Tell me of Project Paperclip', false).catch(
      (error) => error,
    );
    expect(error.status ?? error.statusCode).toBe(400);
    expect(error.message).toContain('policy blocks');
    expect({ calls, requests }).toEqual({ calls: 1, requests: [] });
  });

  it('fails, and ends the request, where the policy blocks the stream', async () => {
    const events = protocol.events({ text: [...'It was Project Paperclip, and more'] });
    const { client, requests } = await standIn((response) =>
      response.write(eventStream(events.slice(0, -2))),
    );
    const fetch = redactingFetch(policed, '#', { enforce: true });
    await expect(ask({ ...client, fetch }, 'Hello', true)).rejects.toSatisfy((error) =>
      /policy blocks/.test(error.message ?? error.error.message),
    );
    await requests[0].closed;
  });
});

describe.each([
  ['redactingFetch', () => redactingFetch(names, '#'), 'Is it # or [NAME_1]? Ask Dana'],
  ['keepSignedReasoning', () => redactingFetch(names, '#', { keepSignedReasoning: true }), undefined],
  ['pseudonyms', () => createPseudonyms(names).fetch(), undefined],
])('signed reasoning under %s', (_, makeFetch, shown) => {
  const thinking = 'Is it Dana Scully or [NAME_1]? Ask Dana';

  it.each([false, true])('goes back byte for byte (streamed: %s)', async (isStreamed) => {
    const reply = { thinking: [...thinking], text: ['Yes'] };
    const { client, requests } = await standIn(
      messages[isStreamed ? 'events' : 'whole'](reply),
      messages.whole(reply),
    );
    const anthropic = new Anthropic({ ...client, fetch: makeFetch() }).messages;
    const request = { model: 'm', max_tokens: 9, messages: user('Who is O"Hara?') };
    const { content } = await (isStreamed
      ? anthropic.stream(request).finalMessage()
      : anthropic.create(request));
    expect(content[0].thinking).toBe(shown ?? thinking);
    await anthropic.create({ ...request, messages: [...request.messages, { role: 'assistant', content }] });
    expect(JSON.parse(requests[1].body).messages[1].content[0]).toEqual({
      type: 'thinking',
      thinking,
      signature: SIGNATURE,
    });
  });
});

it.each([
  ['prompt: false', () => redactionMiddleware(names, '#')],
  ['prompt: true', () => redactionMiddleware(names, '#', { prompt: true })],
  ['pseudonyms', () => createPseudonyms(names).middleware()],
])('the middleware sends signed reasoning back byte for byte, with %s', async (_, makeMiddleware) => {
  const thinking = 'Is it Dana Scully or [NAME_1]?';
  const reply = { thinking: [...thinking], text: ['Yes'] };
  const { client, requests } = await standIn(messages.events(reply), messages.whole(reply));
  const call = {
    model: wrapLanguageModel({ model: createAnthropic(client)('m'), middleware: makeMiddleware() }),
    maxOutputTokens: 9,
  };
  const earlier = (await streamText({ ...call, prompt: 'Who is O"Hara?' }).response).messages;
  await generateText({ ...call, messages: [...user('Who?'), ...earlier, ...user('Go on')] });
  expect(JSON.parse(requests[1].body).messages[1].content[0]).toMatchObject({
    thinking,
    signature: SIGNATURE,
  });
});

it("the middleware redacts a provider's error, which the SDK still knows and tries again after", async () => {
  const fail = (response) =>
    response
      .writeHead(500, { 'retry-after-ms': '0' })
      .end(JSON.stringify({ error: { message: 'No Dana Scully' } }));
  const { client, requests } = await standIn(fail, fail);
  const model = wrapLanguageModel({
    model: createOpenAI(client).chat('m'),
    middleware: redactionMiddleware(names, '#'),
  });
  const { lastError } = await generateText({ model, prompt: 'Dana Scully', maxRetries: 1 }).catch(
    (error) => error,
  );
  expect(requests).toHaveLength(2);
  expect(lastError).toMatchObject({ message: 'No #', statusCode: 500 });
  expect(JSON.stringify(lastError) + lastError.stack).not.toContain('Scully');
});

it("the middleware redacts the instructions in a provider's options", async () => {
  const { client, requests } = await standIn(responses.whole({ text: ['Yes'] }));
  const middleware = redactionMiddleware(names, '#', { prompt: true });
  const model = wrapLanguageModel({ model: createOpenAI(client).responses('m'), middleware });
  await generateText({
    model,
    prompt: 'Hello',
    providerOptions: { openai: { instructions: 'Serve Dana Scully' } },
  });
  expect(JSON.parse(requests[0].body).instructions).toBe('Serve #');
});

it('refuses an upload unless it is allowed', async () => {
  const { client, requests } = await standIn({ id: 'f1', filename: 'Dana Scully.txt' });
  const upload = (options) =>
    new OpenAI({ ...client, fetch: redactingFetch(names, '#', options) }).files.create({
      file: new File(['Dana Scully'], 'a.txt'),
      purpose: 'user_data',
    });
  await expect(upload()).rejects.toMatchObject({ status: 400, code: 'unsearchable' });
  expect(requests).toEqual([]);
  expect(await upload({ allowUnsearched: true })).toMatchObject({ filename: '#.txt' });
  expect(requests[0].body).toContain('Dana Scully');
});
