// Names and texts that collide often, and what redacting them should give, worked out with indexOf.
import fc from 'fast-check';

export const NAMES = ['john smith', 'smith barney', 'ann', 'corp\\dana', 'o"hara', '5550', '😀é', '{x}'];
export const MARK = '<"\\>';
export const RUNS = { seed: 15, numRuns: 300 };

const PARTS = [...NAMES, 'John ', 'SMITH', ' barney', 'an', 'n', '55', '50', ...'\\"\n {}[]:,u😀', '\\n'];
export const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 8 }).map((parts) => parts.join(''));
/** A reply that starts as JSON does is redacted as JSON. */
export const prose = texts.filter((text) => !/^[\s[{]*"/.test(text));

const numbers = fc.constantFrom(0, -1.5, 555, 5550, 155501, 5550.25);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(texts, numbers, fc.constantFrom(true, false, null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(texts, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
export const values = value;
export const objects = fc.dictionary(texts, values, { maxKeys: 3, noNullPrototype: true });

export function redacted(text) {
  const spans = NAMES.flatMap((name) =>
    Array.from({ length: text.length }, (_, at) => [at, at + name.length]).filter(([at]) =>
      text.toLowerCase().startsWith(name, at),
    ),
  ).sort(([a], [b]) => a - b);
  let result = '';
  let copied = 0;
  for (const [start, end] of spans) {
    if (start >= copied) result += text.slice(copied, start) + MARK;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}

/** For JSON as `JSON.stringify` writes it. */
export function redactedJson(json) {
  return json.replace(/"(?:[^"\\]|\\.)*"|[-\d.]+/g, (token) => {
    const text = String(JSON.parse(token));
    return redacted(text) === text ? token : JSON.stringify(redacted(text));
  });
}

/** Each value with its pieces, cut anywhere, between the halves of a surrogate pair too. */
export function cut(wholes) {
  return fc.tuple(wholes, fc.array(fc.nat(7), { minLength: 1, maxLength: 8 })).map(([whole, sizes]) => {
    const pieces = [];
    for (let at = 0; at < whole.length; at += pieces.at(-1).length) {
      pieces.push(whole.slice(at, at + [...sizes, 1][pieces.length % (sizes.length + 1)]));
    }
    return { whole, pieces };
  });
}

/** The queues' items in one order that keeps each queue's own. */
export function interleave(queues, picks) {
  const rest = queues.map((queue) => [...queue]).filter((queue) => queue.length > 0);
  const items = [];
  while (rest.length > 0) {
    const index = picks[items.length % picks.length] % rest.length;
    items.push(rest[index].shift());
    if (rest[index].length === 0) rest.splice(index, 1);
  }
  return items;
}
export const orders = fc.array(fc.nat(11), { minLength: 1, maxLength: 12 });

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}
