// The package as its users get it, in projects outside the checkout.
import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** No tool reports home or looks for updates, and none takes the checkout for its project. */
export const TOOL_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|NODE_ENV$)/.test(name))),
  CI: '1',
  NO_COLOR: '1',
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  WRANGLER_SEND_METRICS: 'false',
  WRANGLER_HIDE_BANNER: 'true',
  CLOUDFLARE_CF_FETCH_ENABLED: 'false',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
  npm_config_prefer_offline: 'true',
};

/** Resolves to the program's output, or rejects with all of it. */
export async function run(cwd, [program, ...args], env = {}) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...TOOL_ENV, ...env } })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

const readManifest = async (folder) => JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
const writeManifest = (folder, manifest) => writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
const copyWithoutInstalls = (from, to) =>
  cp(from, to, {
    recursive: true,
    filter: (path) => !['node_modules', '.git', '.next'].includes(basename(path)),
  });

/** Packs the built package before a file's tests. The result has `tarball`, `scratch` and these functions. */
export function usePackedPackage() {
  const packed = {
    /** A copy of a folder of the checkout. */
    async copy(path) {
      const project = await mkdtemp(join(packed.scratch, `${basename(path)}-`));
      await copyWithoutInstalls(join(ROOT, path), project);
      return project;
    },

    /** Runs `npm install` in a copy, with the tarball as its acor-wasm. Needs the registry. */
    async install(path) {
      const project = await packed.copy(path);
      const manifest = await readManifest(project);
      manifest.dependencies['acor-wasm'] = `file:${packed.tarball}`;
      await writeManifest(project, manifest);
      await run(project, ['npm', 'install', '--ignore-scripts']);
      return project;
    },

    /** Unpacks the tarball into a project without the registry, and links the `borrowed` packages of the checkout. */
    async unpackInto(project, borrowed = []) {
      const modules = join(project, 'node_modules');
      await mkdir(join(modules, 'acor-wasm'), { recursive: true });
      await run(join(modules, 'acor-wasm'), ['tar', '-xzf', packed.tarball, '--strip-components=1']);
      for (const name of borrowed) await link(join(ROOT, 'node_modules', name), join(modules, name));
      for (const name of ['acor-wasm', ...borrowed]) {
        for (const [command, path] of Object.entries((await readManifest(join(modules, name))).bin ?? {})) {
          await link(join(modules, name, path), join(modules, '.bin', command));
        }
      }
    },
  };
  beforeAll(async () => {
    packed.scratch = await mkdtemp(join(tmpdir(), 'acor-packed-'));
    // From a copy and without `prepare`, which would build dist/ again under the other tests.
    const copy = await packed.copy('.');
    await writeManifest(copy, { ...(await readManifest(copy)), scripts: {} });
    const name = await run(copy, ['npm', 'pack', '--silent', '--pack-destination', packed.scratch]);
    packed.tarball = join(packed.scratch, name.trim());
  });
  afterAll(() => rm(packed.scratch, { recursive: true, force: true }));
  return packed;
}

async function link(target, path) {
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}
