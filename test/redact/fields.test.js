// A name in every string of every request and reply that the clients' types allow.
import { describe, expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { createPseudonyms, redactingFetch, redactionMiddleware } from '../../dist/redact.js';
import { readDeclarations, stringsOf, valuesOf } from './declarations.js';

/** One word, so that nothing about it shows it to be no id. */
const NAME = 'Scully';
const names = await createMatcher([NAME]);
const openai = readDeclarations(
  ...['shared', 'completions', 'chat/completions/completions', 'responses/responses'].map(
    (file) => `openai/resources/${file}.d.ts`,
  ),
);
const anthropic = readDeclarations('@anthropic-ai/sdk/resources/messages/messages.d.ts');
const sdk = readDeclarations('@ai-sdk/provider/dist/index.d.ts');

/** Ids, models, tools' names, signatures, credentials for the provider and binary data, by the end of their path. */
const STRUCTURE = [
  /(?:^|\.)(?:id|\w+_ids?|(?:toolCall|approval|model|file)Id|fileId\.own|(?:system_)?fingerprint|container|conversation|version)$/,
  /(?:^|\.)(?:model|voice|size|mode|inference_geo|mediaType|context_management\.type|finishReason\.raw)$/,
  /(?:function|function_call|functions|custom|tools|tool_choice|json_schema|format|responseFormat)\.name$/,
  /(?:^|\.)(?:namespace|server_label|tool_names?|toolset_name|toolName)$/,
  /^code:error$/,
  /name:\w+_(?:use|call|request)$|^name:response\.function_call_arguments\.done$/,
  /(?:^|\.)(?:encrypted_\w+|authorization|file_data|partial_image_b64)$/,
  /signature:(?:thinking|signature_delta)$|thinking:thinking$/,
  /audio\.data$|data:(?:base64|redacted_thinking|file|file-data|image-data)$|result:image_generation_call$/,
  // Where the types allow any JSON but the protocol has an object of its own.
  /(?:parameters|input_schema|annotation|filters|provider(?:Options|Metadata)\.own)\.(?:type|signature)$/,
  /^usage\.raw\.|^(?:response\.)?headers\.own$/,
];
const CALLERS_OWN =
  /(?:^|\.)(?:metadata|variables|attributes|env|input_examples|inputExamples|(?:content|content_block)\.input|arguments)\./;

function leaks(value) {
  const places = [...stringsOf(value)].filter(({ text, path }) => `${text}${path}`.includes(NAME));
  const isStructure = ({ path, holder }) =>
    !CALLERS_OWN.test(path.join('.')) &&
    // The name in a function's message is the function's.
    (holder.role === 'function'
      ? path.at(-1) === 'name'
      : STRUCTURE.some((rule) => rule.test(path.join('.')) || rule.test(`${path.join('.')}:${holder.type}`)));
  return [...new Set(places.filter((place) => !isStructure(place)).map(({ path }) => path.join('.')))];
}

const URL = 'http://model.invalid/v1';

async function sent(wrap, body) {
  let received;
  const fetch = async (_, init) => {
    received = JSON.parse(init.body);
    return Response.json({});
  };
  await wrap({ fetch })(URL, { method: 'POST', body: JSON.stringify(body) });
  return received;
}

async function received(searcher, body) {
  return (await redactingFetch(searcher, '#', { fetch: async () => Response.json(body) })(URL)).json();
}

async function streamed(events) {
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
  const fetch = async () => new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  const text = await (await redactingFetch(names, '#', { fetch })(URL)).text();
  return text.match(/(?<=^data: ).*/gm).map((data) => JSON.parse(data));
}

/** Guards against a reader of declarations that finds nothing. */
function samples(types, root, leastStrings) {
  const values = valuesOf(types, root, NAME);
  expect([...stringsOf(values)].filter(({ text }) => text === NAME).length).toBeGreaterThan(leastStrings);
  return values;
}

describe.each([
  ['Chat Completions', openai, 'ChatCompletionCreateParamsBase', 'ChatCompletion', 'ChatCompletionChunk'],
  ['Responses', openai, 'ResponseCreateParamsBase', 'Response', 'ResponseStreamEvent'],
  ['Messages', anthropic, 'MessageCreateParamsBase', 'Message', 'RawMessageStreamEvent'],
])('%s', (_, types, request, reply, event) => {
  it('sends the name in nothing but structure', async () => {
    for (const body of samples(types, request, 100)) {
      expect(leaks(await sent((options) => redactingFetch(names, '#', options), body))).toEqual([]);
      expect(leaks(await sent(createPseudonyms(names).fetch, body))).toEqual([]);
    }
  });

  it('gives the name back in nothing but structure, signed reasoning included', async () => {
    for (const body of samples(types, reply, 20)) {
      const redacted = await received(names, body);
      expect(leaks(redacted)).toEqual([]);
      expect(JSON.stringify(redacted)).not.toContain(`"thinking":"${NAME}"`);
    }
  });

  it('streams the name in nothing but structure', async () => {
    // Seven events carry a whole response, and are alike.
    const events = samples(types, event, 20).filter(
      ({ type, response }) => type !== 'response.audio.delta' && (!response || type === 'response.completed'),
    );
    expect((await streamed(events)).flatMap(leaks)).toEqual([]);
  });

  it("changes none of the protocol's own words, even where the list has them all", async () => {
    const bodies = [request, reply].flatMap((root) => valuesOf(types, root, 'x'));
    const words = [...stringsOf(bodies)].flatMap(({ text, path }) => [text, ...path]);
    const searcher = await createMatcher(new Set(words.filter((word) => word !== 'x' && word !== 'own')));
    const changed = [...stringsOf(await Promise.all(bodies.map((body) => received(searcher, body))))]
      .map(({ text, path }) => `${path.join('.')}=${text}`)
      .filter((place) => place.includes('#') && !CALLERS_OWN.test(place))
      .filter((place) => !/\.(?:own|x)\b|\.properties\.|tools\.annotations\.|filters\./.test(place));
    expect([...new Set(changed)]).toEqual([]);
  });
});

describe('the AI SDK', () => {
  const middleware = redactionMiddleware(names, '#', { prompt: true });

  it('sends the name in nothing but structure', async () => {
    for (const params of samples(sdk, 'LanguageModelV3CallOptions', 100)) {
      const edited = await middleware.transformParams({ params });
      // Its reasoning has a signature, and so goes back as it is.
      expect(leaks(edited).filter((path) => path !== 'prompt.content.text')).toEqual([]);
      expect(
        [...stringsOf(edited)].filter(
          ({ text, holder }) => text === NAME && holder.text === NAME && holder.type !== 'reasoning',
        ),
      ).toEqual([]);
    }
  });

  it('gives the name back in nothing but structure', async () => {
    const { wrapGenerate, wrapStream } = redactionMiddleware(names, '#');
    for (const result of samples(sdk, 'LanguageModelV3GenerateResult', 20))
      expect(leaks(await wrapGenerate({ doGenerate: async () => result, params: {} }))).toEqual([]);
    const stream = ReadableStream.from(samples(sdk, 'LanguageModelV3StreamPart', 20));
    for await (const part of (await wrapStream({ doStream: async () => ({ stream }), params: {} })).stream)
      expect(leaks(part)).toEqual([]);
  });
});
