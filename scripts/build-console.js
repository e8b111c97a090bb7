// Builds dist/console, a folder that any static host can serve. It takes the library from dist/, as a user's would.
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const OUT = 'dist/console';

/** The packages that are bundled ask that their licences go with them. */
function writeLicences(inputs) {
  const packages = new Set(
    inputs.flatMap((path) => /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []),
  );
  const texts = [...packages].sort().map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((one) => /^licen[cs]e/i.test(one));
    return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
  });
  writeFileSync(`${OUT}/licences.txt`, [readFileSync('NOTICE', 'utf8'), ...texts].join('\n\n----\n\n'));
}

export async function buildConsole() {
  const { metafile } = await build({
    entryPoints: {
      page: 'console/page/main.tsx',
      worker: 'console/worker/main.ts',
      style: 'console/style.css',
    },
    outdir: OUT,
    bundle: true,
    // The code that the library loads on demand is inlined. Fetched later, it would be missing in an outage.
    splitting: false,
    minify: true,
    metafile: true,
    format: 'esm',
    target: 'es2023',
    tsconfigRaw: { compilerOptions: { jsx: 'react-jsx', jsxImportSource: 'preact' } },
  });
  for (const file of ['index.html', 'home.json', 'sample.json']) cpSync(`console/${file}`, `${OUT}/${file}`);
  writeLicences(Object.keys(metafile.inputs));
}
