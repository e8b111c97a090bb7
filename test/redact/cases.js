// Names and texts that collide often, and what redacting them should give, worked out with indexOf.
import fc from 'fast-check';

export const NAMES = ['john smith', 'smith barney', 'ann', 'corp\\dana', 'o"hara', '5550', '😀é', '{x}'];
export const MARK = '<"\\>';
/** The naive search sees through no spelling. */
export const AS_WRITTEN = { folds: [] };
export const RUNS = { seed: 15, numRuns: 300 };

const PARTS = [...NAMES, 'John ', 'SMITH', ' barney', 'an', 'n', '55', '50', ...'\\"\n {}[]:,u😀', '\\n'];
export const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 8 }).map((parts) => parts.join(''));
/** JSON inside a text is redacted as JSON. */
export const prose = texts.filter((text) => !/[[{][\s[{]*"|^\[[\s[]*\d/.test(text));

/** An object puts keys that are numbers first, wherever they were written. */
const keys = prose.filter((text) => !/^\d+$/.test(text));
const numbers = fc.constantFrom(0, -1.5, 555, 5550, 155501, 5550.25);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(prose, numbers, fc.constantFrom(true, false, null)),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(keys, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
export const values = value;
export const objects = fc.dictionary(keys, values, { maxKeys: 3, noNullPrototype: true });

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
  const redact = (value) => {
    if (Array.isArray(value)) return value.map(redact);
    if (typeof value === 'string' || typeof value === 'number')
      return redacted(`${value}`) === `${value}` ? value : redacted(`${value}`);
    if (typeof value !== 'object' || value === null) return value;
    const fields = {};
    for (const [key, item] of Object.entries(value)) {
      let free = redacted(key);
      for (let count = 2; free in fields; count++) free = `${redacted(key)} (${count})`;
      fields[free] = redact(item);
    }
    return fields;
  };
  const indent = /^[[{]\n([ \t]+)/.exec(json)?.[1];
  return JSON.stringify(redact(JSON.parse(json)), null, indent) + /\n?$/.exec(json)[0];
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
