import { expect, it } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { readList } from '../../dist/lists.js';

const ZONE = `$ORIGIN rpz.example.
@ IN SOA ns.example. root.example. (
  1 ; serial
  3600 600 86400 300 )
  IN NS ns.example.
a.example.rpz.example. 300 IN CNAME .
*.b.example CNAME rpz-drop. ; comment
ok.example CNAME rpz-passthru.
32.4.2.0.192.rpz-ip CNAME .
24.0.2.0.192.rpz-ip CNAME .
ns.example.rpz-nsdname CNAME .`;
const ADBLOCK = `! Title
||a.example^
||b.example^$all
||192.0.2.4^
@@||ok.example^
||sub.ok.example^
||undone.example^
||undone.example^$badfilter
||ok.example/ads/*
||cdn.example^$third-party
news.example##.banner
-banner.gif
/ad[0-9]/`;

it.each([
  ['hosts', '::1\tlocalhost\n0.0.0.0 0.0.0.0\n::\ta.example b.example\n0.0.0.0 192.0.2.4 # seen in May', 0],
  ['bare names', '# Feed\ndomain\na.example\nb.example.\nA.example\n192.0.2.4', 0],
  [
    'dnsmasq',
    'address=/a.example/b.example/#\nserver=/192.0.2.4/\nserver=/ok.example/#\naddress=/#/\nipset=/x/y',
    2,
  ],
  [
    'Unbound',
    'local-data: "a.example. A 0.0.0.0"\nlocal-zone: b.example refuse\nlocal-zone: "192.0.2.4" static\nlocal-zone: "ok.example" transparent',
    0,
  ],
  ['a policy zone', ZONE, 2],
  ['Adblock', ADBLOCK, 5],
])('reads the whole hosts of %s, and counts its other rules', async (_, text, others) => {
  const { entries, warnings, format, fields } = await readList(text);
  expect(entries).toEqual(
    ['a.example', 'b.example', '192.0.2.4'].map((keyword) => ({ keyword, wholeWord: 'domain' })),
  );
  expect([format, fields.at(-1)]).toEqual(['hosts', 'wholeWord']);
  expect(warnings.map(({ reason }) => Number(/left out (\d+) rules/.exec(reason)[1]))).toEqual(
    others ? [others] : [],
  );
});

it('lets an exception excuse its own host, unless the block is important', async () => {
  const { entries } = await readList(
    '||a.example^\n@@||ok.a.example^\n||b.example^$important\n@@||b.example^',
  );
  const matcher = await createMatcher(entries);
  const hosts = ['x.a.example', 'ok.a.example', 'x.ok.a.example', 'b.example', 'nota.example'];
  expect(hosts.filter((host) => matcher.contains(`https://${host}/`))).toEqual(['x.a.example', 'b.example']);
});

it('does not block a shared host for one of its pages', async () => {
  const { entries, warnings } = await readList('https://a.example/\nhttps://docs.example/form/1', {
    format: 'hosts',
  });
  expect(entries).toEqual([{ keyword: 'a.example', wholeWord: 'domain' }]);
  expect(warnings).toMatchObject([{ line: 2 }]);
});

it('refuses a list in which no rule is about a whole host', async () => {
  await expect(readList('[Adblock Plus 2.0]\nnews.example##.ad')).rejects.toThrow(/blocks no host/);
  await expect(readList('["rate limited"]', { format: 'hosts' })).rejects.toThrow(/blocks no host/);
  await expect(readList('Forbidden', { format: 'hosts' })).rejects.toThrow(/neither a host name/);
});

it.each(['["a.example","b.example","c.example"]', 'term,id\na.example,1\nb.example,2\nc.example,3'])(
  'offers the rule for the hosts in %j',
  async (text) => {
    const { warnings } = await readList(text, { entries: true });
    const { entries } = await readList(text, warnings[0].fixes[0].options);
    expect(entries).toEqual([...'abc'].map((name) => ({ keyword: `${name}.example`, wholeWord: 'domain' })));
  },
);
