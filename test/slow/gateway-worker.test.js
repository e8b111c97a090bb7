// examples/gateway-worker in workerd, between the real clients and a stand-in for their provider.
import Anthropic from '@anthropic-ai/sdk';
import OpenAI from 'openai';
import { expect, it, onTestFinished } from 'vitest';
import { chat, eventStream, messages, responses, standIn } from '../redact/stand-in.js';
import { startWorker } from '../support/workerd.js';

it('redacts both ways, streams as the provider does, and blocks', async () => {
  const reply = { text: [...'Ask Dana Scully, at dana@example.com.'] };
  const redacted = 'Ask [name], at [email].';
  const slowEvents = chat.events(reply);
  let slow;
  const { baseURL, requests } = await standIn(
    (response) => {
      slow = response;
      slow.write(eventStream(slowEvents.slice(0, 6)));
    },
    responses.whole(reply),
    messages.events(reply),
    messages.events({ text: [...'It is Project Bluebird'] }),
  );
  const worker = await startWorker(new URL('../../examples/gateway-worker/src/index.js', import.meta.url), {
    bindings: { PROVIDER_ORIGIN: baseURL },
  });
  onTestFinished(() => worker.stop());
  const client = { baseURL: worker.url.href, apiKey: 'own-key' };
  const [openai, anthropic] = [new OpenAI(client), new Anthropic(client)];
  const requestOf = (content) => ({ model: 'm', max_tokens: 9, messages: [{ role: 'user', content }] });

  let text = '';
  const request = { ...requestOf('Dana%20Scully paid with 4111 1111 1111 1111'), stream: true };
  for await (const { choices } of await openai.chat.completions.create(request)) {
    text += choices[0].delta.content ?? '';
    if (text === 'Ask ' && !slow.writableEnded) slow.end(eventStream(slowEvents.slice(6)));
  }
  expect(text).toBe(redacted);
  expect(requests[0]).toMatchObject({
    url: '/chat/completions',
    headers: { authorization: 'Bearer own-key' },
  });
  expect(JSON.parse(requests[0].body).messages[0].content).toBe('[name] paid with [card]');

  expect((await openai.responses.create({ model: 'm', input: 'Hello' })).output_text).toBe(redacted);
  expect(await anthropic.messages.stream(requestOf('Hello')).finalText()).toBe(redacted);
  await expect(anthropic.messages.stream(requestOf('Hello')).finalText()).rejects.toThrow('policy blocks');
  await expect(anthropic.messages.create(requestOf('project bluebird'))).rejects.toMatchObject({
    status: 400,
  });
  expect(requests).toHaveLength(4);
});
