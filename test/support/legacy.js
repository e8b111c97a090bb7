// V1 and V2 as the plainest code writes and reads them, for the tests to hold acor-wasm/legacy to.
import { expect, onTestFinished } from 'vitest';
import { compareKeywords } from '../../dist/format/keyword.js';
import { openCollection } from '../../dist/legacy.js';

/** A collection that is closed when the test ends. */
export async function openForTest(options) {
  const collection = await openCollection({ name: 'words', allowEmpty: true, ...options });
  onTestFinished(() => collection.close());
  return collection;
}

/** The empty string, then each code-point prefix in the order first seen. */
export function prefixesOf(keywords) {
  const of = (keyword) => [...keyword].map((_, index, all) => all.slice(0, index + 1).join(''));
  return [...new Set(['', ...keywords.flatMap(of)])];
}

/** `[prefix, the keywords that end it, longest first]`, for each prefix that has any. */
export function outputsOf(keywords) {
  const present = new Set(keywords);
  const suffixesOf = (prefix) => [...prefix].map((_, index, all) => all.slice(index).join(''));
  return prefixesOf(keywords)
    .map((prefix) => [prefix, suffixesOf(prefix).filter((suffix) => present.has(suffix))])
    .filter(([, endings]) => endings.length > 0);
}

/** The keys of a V1 collection, in the form and order of `dumpKeyspace`. */
export function v1Keyspace(name, keywords) {
  const set = (key, members) => ({
    key: `{${name}}:${key}`,
    type: 'set',
    value: members.toSorted(compareKeywords),
  });
  const zset = (key, members) => ({
    key: `{${name}}:${key}`,
    type: 'zset',
    value: members.toSorted(compareKeywords).map((member) => [member, member === '' ? 0 : 1]),
  });
  const prefixes = prefixesOf(keywords);
  const outputs = outputsOf(keywords);
  const nodes = new Map(keywords.map((keyword) => [keyword, []]));
  for (const [state, endings] of outputs) for (const keyword of endings) nodes.get(keyword).push(state);
  const reversed = prefixes.slice(1).map((prefix) => [...prefix].reverse().join(''));
  return [
    set('keyword', keywords),
    zset('prefix', prefixes),
    zset('suffix', reversed),
    ...outputs.map(([state, endings]) => set(`output:${state}`, endings)),
    ...Array.from(nodes, ([keyword, states]) => set(`node:${keyword}`, states)),
  ]
    .filter(({ value }) => value.length > 0)
    .sort((a, b) => compareKeywords(a.key, b.key));
}

/** Asserts that V2 holds these keywords, in any order, with the prefixes and outputs that Go's readers need. */
export async function expectWholeV2(client, name, keywords) {
  const trie = await client.hgetall(`{${name}}:trie`);
  const outputs = Object.entries(await client.hgetall(`{${name}}:outputs`));
  expect(JSON.parse(trie.keywords).sort()).toEqual(keywords.toSorted());
  expect(JSON.parse(trie.prefixes).sort()).toEqual(prefixesOf(keywords).sort());
  expect(new Map(outputs.map(([prefix, json]) => [prefix, JSON.parse(json)]))).toEqual(
    new Map(outputsOf(keywords)),
  );
  expect(BigInt.asIntN(64, BigInt(trie.version)).toString()).toBe(trie.version);
}
