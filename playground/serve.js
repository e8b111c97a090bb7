// npm run playground [-- --port N]. The page is static: only its worker, which holds the library, is bundled.
import { parseArgs } from 'node:util';
import { context } from 'esbuild';

const { values } = parseArgs({ options: { port: { type: 'string' } } });
const bundler = await context({
  absWorkingDir: import.meta.dirname,
  entryPoints: ['worker/main.js'],
  outfile: 'page/worker.js',
  bundle: true,
  format: 'esm',
  write: false,
});
await bundler.rebuild();
// Without a port, esbuild takes the first free one from 8000.
const { port } = await bundler.serve({
  servedir: `${import.meta.dirname}/page`,
  host: '127.0.0.1',
  port: values.port === undefined ? undefined : Number(values.port),
});
console.log(`The playground is at http://127.0.0.1:${port}/ (Ctrl-C stops it)`);
