// Makes sure that the named programs are on PATH. Each name is also its Debian package.
import { spawnSync } from 'node:child_process';

const isOnPath = (program) => spawnSync(program, ['--version'], { stdio: 'ignore' }).error === undefined;
const aptGet = (...args) =>
  spawnSync('apt-get', args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
    .status === 0;

const missing = process.argv.slice(2).filter((program) => !isOnPath(program));
if (missing.length > 0) {
  const mayInstall = process.getuid?.() === 0 && isOnPath('apt-get');
  if (!(mayInstall && aptGet('update') && aptGet('install', '-y', '--no-install-recommends', ...missing))) {
    console.error(`The tests need ${missing.join(' and ')} on PATH. On Debian, run:\n`);
    console.error(`  sudo apt-get install ${missing.join(' ')}\n`);
    process.exit(1);
  }
}
