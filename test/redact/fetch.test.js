// What redactingFetch does with HTTP and with server-sent events.
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { createPseudonyms, redactingFetch } from '../../dist/redact.js';
import { waitUntil } from '../support/wait.js';
import { cut, RUNS } from './cases.js';
import { stringsOf } from './declarations.js';
import { chat, eventStream, messages, responses, standIn } from './stand-in.js';

const names = await createMatcher(['Dana Scully', '青鸟', '6011000990139424123']);
const URL = 'http://model.invalid/v1';
const SSE = { headers: { 'content-type': 'text/event-stream' } };
const post = (body, headers) => ({
  method: 'POST',
  headers,
  body: typeof body === 'object' && !(body instanceof Uint8Array) ? JSON.stringify(body) : body,
});
const eventsIn = (text) => (text.match(/(?<=^data: )\{.*/gm) ?? []).map((data) => JSON.parse(data));
const base64 = (text, encoding) => Buffer.from(text, encoding).toString('base64');

const replyTo = (reply, options, searcher = names, replacement = '#') =>
  redactingFetch(searcher, replacement, { ...options, fetch: async () => reply })(URL);
const streamOf = async (events, ...rest) =>
  eventsIn(await (await replyTo(new Response(eventStream(events), SSE), ...rest)).text());

/** Gives what the provider got, or the refusal. */
async function send(init, options, url = URL) {
  let sent;
  const fetch = async (...request) => {
    sent = new Request(...request);
    return Response.json({});
  };
  const reply = await redactingFetch(names, '#', { ...options, fetch })(url, init);
  return sent
    ? { url: sent.url, headers: sent.headers, body: await sent.text() }
    : { status: reply.status, ...(await reply.json()).error };
}

/** The pieces of each text of a stream, joined, by the field and the type of event that carry them. */
function joinedTexts(events) {
  const texts = {};
  for (const event of events.filter(({ type = 'delta' }) => type.endsWith('delta')))
    for (const { text, path } of stringsOf(event))
      if (/^(?:content|reasoning_content|arguments|delta|text|thinking|partial_json)$/.test(path.at(-1)))
        texts[`${event.type} ${path}`] = (texts[`${event.type} ${path}`] ?? '') + text;
  return Object.values(texts);
}

describe.each(Object.entries({ chat, responses, messages }))('a stream of %s', (_, protocol) => {
  const thinking = 'Is Dana Scully 青鸟? Dana';
  const text = 'Dear Dana Scully, 青鸟 Dana S';
  const input = '{"to":"Hi\\nDana Scully","n":"\\u9752鸟"}';
  const expected = ['Is # #? Dana', 'Dear #, # Dana S', '{"to":"Hi\\n#","n":"#"}'];

  it('is the same wherever its texts are cut in two', async () => {
    for (let at = 0; at <= input.length; at++) {
      const halves = (whole) => [whole.slice(0, at), whole.slice(at)];
      const events = await streamOf(
        protocol.events({ thinking: halves(thinking), text: halves(text), input: halves(input) }),
      );
      expect(joinedTexts(events)).toEqual(expected);
      expect(JSON.stringify(events)).not.toMatch(/cully|青|鸟/);
    }
  });

  it('is the same however its texts and its bytes are cut', () =>
    fc.assert(
      fc.asyncProperty(
        fc.tuple(...[thinking, text, input].map((whole) => cut(fc.constant(whole)))),
        fc.integer({ min: 40, max: 400 }),
        fc.constantFrom('\n', '\r\n'),
        async (cuts, size, lineEnd) => {
          const [thinking, text, input] = cuts.map(({ pieces }) => pieces);
          const bytes = Buffer.from(
            eventStream(protocol.events({ thinking, text, input })).replaceAll('\n', lineEnd),
          );
          const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
            bytes.subarray(i * size, (i + 1) * size),
          );
          const reply = await replyTo(new Response(ReadableStream.from(chunks), SSE));
          expect(joinedTexts(eventsIn(await reply.text()))).toEqual(expected);
        },
      ),
      { ...RUNS, numRuns: 15 },
    ));

  it.each([
    ['stops', []],
    ['reports an error', [{ type: 'error', error: { message: 'No Dana Scully' } }, '[DONE]']],
  ])('lets out no half of a name if it %s', async (_, ending) => {
    const events = protocol.events({ text: ['Dear Dana Scull', 'STOP'] });
    const cutShort = events.slice(
      0,
      events.findIndex((event) => JSON.stringify(event).includes('STOP')),
    );
    const text = JSON.stringify(await streamOf([...cutShort, ...ending]));
    expect(text).toContain('Dear ');
    expect(text).not.toContain('Dana');
  });

  it.each([
    ['redactingFetch', (searcher, options) => redactingFetch(searcher, '#', options)],
    ['pseudonyms', (searcher, options) => createPseudonyms(searcher).fetch(options)],
  ])('ends before any of a blocked text, even inside a longer match, under %s', async (_, wrap) => {
    const rules = [
      { name: 'mild', when: { mild: true }, action: 'mask' },
      { name: 'severe', when: { mild: false }, context: { team: { not: ['archive'] } }, action: 'block' },
    ];
    const entries = new Map([
      ['the Paperclip files', { mild: true }],
      ['Paperclip', { mild: false }],
    ]);
    const searcher = await createMatcher(entries, { policy: { rules } });
    const read = async (context) => {
      const fetch = async () =>
        new Response(eventStream(protocol.events({ text: [...'See the Paperclip files now'] })), SSE);
      return eventsIn(await (await wrap(searcher, { fetch, enforce: true, context })(URL)).text());
    };
    const blocked = await read();
    expect(blocked.at(-1)).toMatchObject({ type: 'error', error: { code: 'blocked' } });
    expect(joinedTexts(blocked).join('')).toMatch(/^See ?$/);
    expect(joinedTexts(await read({ team: 'archive' })).join('')).toMatch(/^See .* now$/);
  });
});

it('repeats a text as its deltas gave it, and numbers the events in order', async () => {
  let count = 0;
  const reply = { text: [...'Dana Scully, Dana Scully, Dana'], input: [...'{"to":"Dana Scully"}'] };
  const events = await streamOf(responses.events(reply), {}, names, () => `#${++count}`);
  const texts = ['#1, #2, Dana', '{"to":"#3"}'];
  expect(joinedTexts(events)).toEqual(texts);
  const repeats = [...stringsOf(events.filter(({ delta }) => delta === undefined))].map(({ text }) => text);
  expect(repeats.filter((text) => text.includes('#'))).toEqual([0, 0, 0, 1, 1, 0, 1].map((i) => texts[i]));
  expect(events.map((event) => event.sequence_number)).toEqual(events.map((_, i) => i));
});

it('finds a name that a reply cuts between its text blocks', async () => {
  const whole = 'To Dana Scully or Dana';
  for (let first = 1; first < whole.length; first += 2) {
    for (let second = first; second < whole.length; second += 3) {
      const texts = [whole.slice(0, first), whole.slice(first, second), whole.slice(second)];
      const events = await streamOf(messages.eventsOf(texts.map((text) => messages.textBlock([...text]))));
      const streamed = texts.map((_, i) => joinedTexts(events.filter(({ index }) => index === i)).join(''));
      const reply = await replyTo(Response.json({ content: texts.map((text) => ({ type: 'text', text })) }));
      expect((await reply.json()).content.map(({ text }) => text)).toEqual(streamed);
      expect(streamed.join('')).toBe('To # or Dana');
      if (second > 14) expect(streamed[2]).toBe(texts[2]);
    }
  }
});

it('finds a name that a stream of Responses cuts between its parts', async () => {
  const whole = 'To Dana Scully or Dana';
  for (let first = 1; first < whole.length; first += 2) {
    for (let second = first; second < whole.length; second += 3) {
      const texts = [whole.slice(0, first), whole.slice(first, second), whole.slice(second)];
      const content = texts.map((text) => ({ type: 'output_text', text }));
      const given = content.flatMap((part, content_index) =>
        [
          { type: 'response.content_part.added', part: { ...part, text: '' } },
          ...Array.from(part.text, (delta) => ({ type: 'response.output_text.delta', delta })),
          { type: 'response.output_text.done', text: part.text },
          { type: 'response.content_part.done', part },
        ].map((event) => ({ ...event, item_id: 'i', output_index: 0, content_index })),
      );
      given.push({ type: 'response.output_item.done', output_index: 0, item: { type: 'message', content } });
      const events = await streamOf(given.map((event, sequence_number) => ({ ...event, sequence_number })));
      const all = (type) => events.filter((event) => event.type === `response.${type}`);
      const streamed = texts.map(() => '');
      for (const { content_index, delta } of all('output_text.delta')) streamed[content_index] += delta;
      expect(streamed.join('')).toBe('To # or Dana');
      expect(all('output_text.done').map(({ text }) => text)).toEqual(streamed);
      expect(all('content_part.done').map(({ part }) => part.text)).toEqual(streamed);
      expect(events.at(-1).item.content.map(({ text }) => text)).toEqual(streamed);
      expect(events.map((event) => event.sequence_number)).toEqual(events.map((_, i) => i));
    }
  }
});

it.each([
  ['Gemini', 'data: {"candidates":[{"content":{"parts":[{"text":"Dana "}]}}]}\n\n'],
  ['Bedrock', 'data: {"contentBlockDelta":{"delta":{"text":"Dana "}},"usage":{}}\n\n'],
  ['text completions', 'data: {"choices":[{"text":"Dana "}]}\n\n'],
  [
    'a new kind of delta',
    'data: {"type":"content_block_delta","delta":{"type":"new_delta","new":"Dana "}}\n\n',
  ],
  ['plain text', 'data: Dana \n\n'],
  ['lines of JSON', '{"response":"Dana "}\n'],
])('a stream of %s is an error, even where unsearched bodies are allowed', async (_, body) => {
  const reply = await replyTo(new Response(body, SSE), { allowUnsearched: true });
  await expect(reply.body.getReader().read()).rejects.toMatchObject({ code: 'unsearchable' });
});

it("keeps a stream's heartbeats, and redacts its comments, names and ids", async () => {
  const body = ': Dana Scully\n\nretry: 5\nevent: Dana Scully\nid: Dana Scully\ndata: {"type":"ping"}';
  expect(await (await replyTo(new Response(body, SSE))).text()).toBe(
    ':\n\nretry: 5\n\nevent: #\nid: #\ndata: {"type":"ping"}\n\n',
  );
});

describe('HTTP', () => {
  it('passes status and headers, redacts an error, and drops what described the old bytes', async () => {
    const body = gzipSync(JSON.stringify({ error: { message: 'No Dana Scully' }, detail: [{ id: '青鸟' }] }));
    const headers = {
      'content-type': 'application/json',
      'content-encoding': 'gzip',
      'content-length': body.length,
      etag: '"1"',
      'retry-after': '7',
    };
    const { baseURL, requests } = await standIn((response) =>
      response.writeHead(429, 'Slow', headers).end(body),
    );
    const sent = JSON.stringify({ input: 'Dana Scully' });
    const request = new Request(
      baseURL,
      post(sent, { authorization: 'Bearer k', 'content-length': sent.length }),
    );
    const reply = await redactingFetch(names, '#')(request);
    expect(requests[0]).toMatchObject({
      body: '{"input":"#"}',
      headers: { authorization: 'Bearer k', 'content-length': '13' },
    });
    expect(reply).toMatchObject({ status: 429, statusText: 'Slow', url: `${baseURL}/` });
    expect([...reply.headers.keys()]).toEqual([
      'connection',
      'content-type',
      'date',
      'keep-alive',
      'retry-after',
    ]);
    expect(await reply.json()).toEqual({ error: { message: 'No #' }, detail: [{ id: '#' }] });
  });

  it.each([
    ['HTML', '<p>No Dana Scully</p>', /^<p>No #<\/p>$/],
    ['bytes that are not UTF-8', Buffer.from('é Dana Scully', 'latin1'), /^\{"type":"error".*not UTF-8/],
  ])('keeps the status of an error in %s', async (_, body, expected) => {
    const reply = await replyTo(
      new Response(body, { status: 502, headers: { 'content-type': 'text/html' } }),
    );
    expect(reply.status).toBe(502);
    expect(await reply.text()).toMatch(expected);
  });

  it('restores no name in an error', async () => {
    const fetch = async () => Response.json({ error: { message: '[NAME_1]?' } }, { status: 400 });
    const reply = await createPseudonyms(names).fetch({ fetch })(URL, post({ input: 'Dana Scully' }));
    expect(await reply.json()).toEqual({ error: { message: '[NAME_1]?' } });
  });

  it.each(['abort', 'cancel'])('ends the request when the reader leaves by %s', async (way) => {
    const start = eventStream(chat.events({ text: ['Hello'] }).slice(0, 2));
    const { baseURL, requests } = await standIn((response) => response.write(start));
    const leaving = new AbortController();
    const reader = (await redactingFetch(names)(baseURL, { signal: leaving.signal })).body.getReader();
    await reader.read();
    if (way === 'cancel') await reader.cancel();
    else {
      leaving.abort();
      await expect(reader.closed).rejects.toMatchObject({ name: 'AbortError' });
    }
    await requests[0].closed;
  });

  it('reads no further ahead than a few chunks', async () => {
    let pulled = 0;
    const chunk = Buffer.from(eventStream([chat.events({ text: ['Hello '] })[1]]));
    const body = new ReadableStream({ pull: (output) => ++pulled && output.enqueue(chunk) });
    const reader = (await replyTo(new Response(body, SSE))).body.getReader();
    await reader.read();
    await waitUntil(() => pulled > 1);
    await new Promise(setImmediate);
    expect(pulled).toBeLessThan(10);
    await reader.cancel();
  });

  it('passes a reply with no body', async () => {
    expect((await replyTo(new Response(null, { status: 204 }))).status).toBe(204);
  });

  it('redacts the query, but not the key in it', async () => {
    expect((await send({}, {}, `${URL}?q=Dana+Scully&key=青鸟`)).url).toBe(
      `${URL}?q=%23&key=${encodeURI('青鸟')}`,
    );
  });

  it('keeps and searches every digit of a long number, and sends a repeated key once', async () => {
    const body =
      '{"seed":9007199254740993,"input":"Dana Scully","input":"x","metadata":{"n":[12345678901234567891,6011000990139424123]}}';
    expect((await send(post(body))).body).toBe(
      '{"seed":9007199254740993,"input":"x","metadata":{"n":[12345678901234567891,"#"]}}',
    );
  });

  it('opens a file of text, and no other', async () => {
    const contentOf = (text) => [
      { type: 'file', file: { file_data: `data:text/csv;base64,${base64(text)}` } },
      { type: 'input_file', file_data: base64(text) },
      { type: 'document', source: { type: 'text', media_type: 'text/plain', data: text } },
      { type: 'image_url', image_url: { url: `data:image/png;base64,${base64('Dana Scully')}` } },
    ];
    const { body } = await send(post({ messages: [{ role: 'user', content: contentOf('é,Dana Scully') }] }));
    expect(JSON.parse(body).messages[0].content).toEqual(contentOf('é,#'));
  });

  const deep = `{"metadata":${'['.repeat(5000)}${']'.repeat(5000)}}`;
  const utf16File = {
    type: 'input_file',
    file_data: `data:text/plain;base64,${base64('\ufeffDana Scully', 'utf16le')}`,
  };
  it.each([
    ['bytes', post(Buffer.from('Dana Scully'), { 'content-type': 'audio/wav' }), true],
    ['a compressed body', post(gzipSync('{}'), { 'content-encoding': 'gzip' }), true],
    [
      'another encoding',
      post(Buffer.from('{}', 'utf16le'), { 'content-type': 'application/json; charset=utf-16' }),
      true,
    ],
    ['broken JSON', post('{"input":', { 'content-type': 'application/json' }), true],
    ['token ids', post({ input: [[1, 2]] }), true],
    ['a file in another encoding', post({ input: [utf16File] }), false],
    ['a body nested 5,000 deep', post(deep), false],
  ])('refuses to send %s', async (_, init, canBeAllowed) => {
    expect(await send(init)).toMatchObject({ status: 400, code: 'unsearchable' });
    expect('body' in (await send(init, { allowUnsearched: true }))).toBe(canBeAllowed);
  });

  it('refuses to resume a stream, which may start inside a name', async () => {
    expect(await send({}, {}, `${URL}/responses/r1?stream=true&starting_after=9`)).toMatchObject({
      status: 400,
    });
  });

  it.each([
    ['audio/mpeg', 'sound', 200],
    ['text/plain', 'Dana Scully', 200],
    ['text/plain', 'data: {"text":"Dana "}\n\n', 400],
    ['application/x-ndjson', '{"text":"Dana "}\n', 400],
    ['application/json', '[{"text":"Dana "},{"text":"Scully"}]', 400],
  ])('refuses a reply in %s: %j', async (type, body, statusIfAllowed) => {
    const reply = (options) => replyTo(new Response(body, { headers: { 'content-type': type } }), options);
    expect((await reply()).status).toBe(400);
    const allowed = await reply({ allowUnsearched: true });
    expect(allowed.status).toBe(statusIfAllowed);
    expect(await allowed.text()).not.toContain('Dana');
  });

  it('refuses misuse when it is made', () => {
    expect(() => redactingFetch(names, '#', { enforced: true })).toThrow(/unknown option/);
    expect(() => redactingFetch(names, '#', { enforce: 'yes' })).toThrow(/enforce/);
    expect(() => redactingFetch(names, '#', { fetch: URL })).toThrow(/fetch must be a function/);
    expect(() => createPseudonyms(names).fetch({ wholeWord: true })).toThrow(/unknown option/);
  });
});
