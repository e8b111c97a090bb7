import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { createMatcher } from '../../dist/index.js';
import { linkTerms } from '../../examples/glossary/link-terms.js';

test("the README's command links each term once, in text alone", async () => {
  const cwd = new URL('../../examples/glossary', import.meta.url);
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['main.js', 'glossary.csv', 'page.html'],
    { cwd },
  );
  expect(stderr).toBe('');
  expect(stdout).toContain('<title>Our edge cache</title>');
  expect(stdout).toContain(
    '<p title="cache">Our <a href="/glossary?term=r-and-d&amp;lang=en">R&amp;D</a> team built an ' +
      '<a href="/glossary#edge-cache">Edge Cache</a>. The rest is a <a href="/glossary#rest">REST</a> API.</p>',
  );
  expect(stdout).toContain(
    '<code>cache.clear()</code> to empty the <a href="/glossary#cache">cache</a>, or read <a href="/more">more on the cache</a>.',
  );
});

test('text stays text, and scripts, comments and fields stay as they are', async () => {
  const glossary = await createMatcher(new Map([['<b>', { url: '/b?q="x"' }]]));
  const untouched = '<script>"<b>"</script><!-- <b> --><textarea>&lt;b&gt;</textarea>';
  expect(linkTerms(glossary, `<body>${untouched}&lt;b&gt; &lt;i&gt;`)).toContain(
    `${untouched}<a href="/b?q=&quot;x&quot;">&lt;b&gt;</a> &lt;i&gt;`,
  );
});
