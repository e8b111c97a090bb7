import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

/** The system's Chromium, or the one that `ACOR_CHROMIUM` names, headless. Close it when done. */
export function launchChromium() {
  const executablePath =
    process.env.ACOR_CHROMIUM ??
    execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath });
}

/** A page in a context of its own. `problems` collects uncaught errors and console errors, CSP's among them. */
export async function openPage(browser, url) {
  const page = await (await browser.newContext()).newPage();
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => {
    const isFavicon = message.location().url.endsWith('/favicon.ico');
    if (message.type() === 'error' && !isFavicon) problems.push(message.text());
  });
  await page.goto(url);
  return { page, problems };
}
