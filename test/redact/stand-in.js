// A model's provider on loopback, and the replies of each protocol, cut into given pieces.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const SIGNATURE = 'c2lnbmVk';

export function eventStream(events) {
  return events
    .map(
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ''}data: ${event === '[DONE]' ? event : JSON.stringify(event)}\n\n`,
    )
    .join('');
}

/** Each reply in turn is an array of events, a JSON body, or a function that writes the response itself. */
export async function standIn(...replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({
      url: request.url,
      headers: request.headers,
      body: await text(request),
      closed: once(response, 'close'),
    });
    const reply = replies.shift();
    const isStream = Array.isArray(reply);
    response.setHeader(
      'content-type',
      isStream || typeof reply === 'function' ? 'text/event-stream' : 'application/json',
    );
    if (typeof reply === 'function') reply(response);
    else response.end(isStream ? eventStream(reply) : JSON.stringify(reply));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const baseURL = `http://127.0.0.1:${server.address().port}`;
  return { requests, baseURL, client: { baseURL, apiKey: 'none' } };
}

// A reply is `{ thinking, text, input }`: the pieces of its reasoning, its text and its one tool call's arguments.

export const chat = {
  whole: ({ text, input }) => ({
    id: 'c1',
    object: 'chat.completion',
    created: 1,
    model: 'm',
    choices: [
      {
        index: 0,
        finish_reason: 'stop',
        message: {
          role: 'assistant',
          content: text.join(''),
          tool_calls: input && [
            { id: 't1', type: 'function', function: { name: 'mail', arguments: input.join('') } },
          ],
        },
      },
    ],
  }),
  events({ thinking = [], text, input }) {
    const call = (fields) => ({ tool_calls: [{ index: 0, ...fields }] });
    const deltas = [
      { role: 'assistant' },
      ...thinking.map((piece) => ({ reasoning_content: piece })),
      ...text.map((content) => ({ content })),
      ...(input ? [call({ id: 't1', type: 'function', function: { name: 'mail', arguments: '' } })] : []),
      ...(input ?? []).map((piece) => call({ function: { arguments: piece } })),
      {},
    ];
    const chunks = deltas.map((delta, i) => ({
      id: 'c1',
      object: 'chat.completion.chunk',
      created: 1,
      model: 'm',
      choices: [{ index: 0, delta, finish_reason: i === deltas.length - 1 ? 'stop' : null }],
    }));
    return [...chunks, '[DONE]'];
  },
};

export const responses = {
  whole: ({ thinking = [], text, input }) => ({
    id: 'r1',
    object: 'response',
    created_at: 1,
    model: 'm',
    status: 'completed',
    usage: { input_tokens: 1, output_tokens: 1 },
    output: [
      { id: 'i0', type: 'reasoning', summary: [{ type: 'summary_text', text: thinking.join('') }] },
      {
        id: 'i1',
        type: 'message',
        role: 'assistant',
        content: [{ type: 'output_text', text: text.join(''), annotations: [] }],
      },
      ...(input
        ? [
            {
              id: 'i2',
              type: 'function_call',
              call_id: 't1',
              name: 'mail',
              arguments: input.join(''),
              status: 'completed',
            },
          ]
        : []),
    ],
  }),
  events(reply) {
    const response = responses.whole(reply);
    const [reasoning, message, call] = response.output;
    const around = (item, empty, inner) => {
      const at = { output_index: response.output.indexOf(item) };
      return [
        { type: 'output_item.added', ...at, item: { ...item, ...empty } },
        ...inner.map((event) => ({ ...event, ...at, item_id: item.id })),
        { type: 'output_item.done', ...at, item },
      ];
    };
    const partOf = (partName, textName, at, part, pieces) =>
      [
        { type: `${partName}.added`, part: { ...part, text: '' } },
        ...pieces.map((delta) => ({ type: `${textName}.delta`, delta })),
        { type: `${textName}.done`, text: part.text },
        { type: `${partName}.done`, part },
      ].map((event) => ({ ...event, ...at }));
    return [
      { type: 'created', response: { ...response, status: 'in_progress', output: [] } },
      ...around(
        reasoning,
        { summary: [] },
        partOf(
          'reasoning_summary_part',
          'reasoning_summary_text',
          { summary_index: 0 },
          reasoning.summary[0],
          reply.thinking ?? [],
        ),
      ),
      ...around(
        message,
        { content: [] },
        partOf('content_part', 'output_text', { content_index: 0 }, message.content[0], reply.text),
      ),
      ...(call
        ? around(call, { arguments: '' }, [
            ...reply.input.map((delta) => ({ type: 'function_call_arguments.delta', delta })),
            { type: 'function_call_arguments.done', name: 'mail', arguments: call.arguments },
          ])
        : []),
      { type: 'completed', response },
    ].map((event, i) => ({ ...event, type: `response.${event.type}`, sequence_number: i }));
  },
};

export const messages = {
  whole: ({ thinking, text, input }) => ({
    id: 'm1',
    type: 'message',
    role: 'assistant',
    model: 'm',
    stop_reason: 'end_turn',
    usage: { input_tokens: 1, output_tokens: 1 },
    content: [
      ...(thinking ? [{ type: 'thinking', thinking: thinking.join(''), signature: SIGNATURE }] : []),
      { type: 'text', text: text.join('') },
      ...(input ? [{ type: 'tool_use', id: 't1', name: 'mail', input: JSON.parse(input.join('')) }] : []),
    ],
  }),
  textBlock: (pieces) => [{ type: 'text', text: '' }, pieces.map((text) => ({ type: 'text_delta', text }))],
  events({ thinking, text, input }) {
    const thoughts = thinking?.map((piece) => ({ type: 'thinking_delta', thinking: piece }));
    return messages.eventsOf(
      [
        thinking && [
          { type: 'thinking', thinking: '', signature: '' },
          [...thoughts, { type: 'signature_delta', signature: SIGNATURE }],
        ],
        messages.textBlock(text),
        input && [
          { type: 'tool_use', id: 't1', name: 'mail', input: {} },
          input.map((piece) => ({ type: 'input_json_delta', partial_json: piece })),
        ],
      ].filter(Boolean),
    );
  },
  eventsOf: (blocks) => [
    { type: 'message_start', message: { ...messages.whole({ text: [] }), content: [], stop_reason: null } },
    { type: 'ping' },
    ...blocks.flatMap(([block, deltas], index) => [
      { type: 'content_block_start', index, content_block: block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ],
};
