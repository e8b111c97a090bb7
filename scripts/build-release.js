// Builds a release from git history, for tests and benchmarks to run beside this checkout.
// Run by itself, with a release's short commit, it prints the folder of the build.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const COMMITS = ['7453a5fe93c75786b12db59ea7de17e8d9963cc4', 'aed2cac6e1ff5d4016aa24c234ff8fe4e4252f0d'];
const ROOT = fileURLToPath(new URL('..', import.meta.url));
const MODULES = realpathSync(join(ROOT, 'node_modules'));
/** Inside node_modules, so that the release finds the packages that are installed for this checkout. */
const CACHE = join(MODULES, '.cache/acor-release');

function requireCommit(commit) {
  if (spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`], { cwd: ROOT }).status === 0) return;
  throw new Error(
    `Release ${commit.slice(0, 7)} is built from git history, and this checkout does not have that commit. ` +
      'In a shallow clone, run `git fetch --unshallow`. A source archive has no history, so clone the repository.',
  );
}

function buildIn(folder, commit) {
  const archive = join(folder, 'source.tar');
  execFileSync('git', ['archive', '--output', archive, commit], { cwd: ROOT });
  execFileSync('tar', ['-xf', archive], { cwd: folder });
  symlinkSync(MODULES, join(folder, 'node_modules'), 'junction');
  execFileSync(process.execPath, ['scripts/build.js'], { cwd: folder });
  for (const name of ['source.tar', 'node_modules']) rmSync(join(folder, name));
}

/** Returns the folder that holds the release's files and its `dist/`. Only the first call on a machine builds. */
export function buildRelease(release) {
  const commit = COMMITS.find((each) => each.startsWith(release));
  if (!commit) throw new Error(`${release} is not a release. Choose from ${COMMITS.join(', ')}`);
  const built = join(CACHE, commit.slice(0, 7));
  if (existsSync(built)) return built;
  requireCommit(commit);
  mkdirSync(CACHE, { recursive: true });
  const scratch = mkdtempSync(`${built}-`);
  try {
    buildIn(scratch, commit);
    renameSync(scratch, built);
  } catch (error) {
    // Two processes may build at once. The rename is atomic, so the first one's folder is whole.
    if (!existsSync(built)) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return built;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(buildRelease(process.argv[2]));
