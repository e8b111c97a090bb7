import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const IS_FIREFOX = process.env.ACOR_BROWSER === 'firefox';

const onPath = (name) => execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim();

/** The system's Chromium, or with `ACOR_BROWSER=firefox` its Firefox, headless. Close it when done. */
export async function launchChromium() {
  if (!IS_FIREFOX)
    return chromium.launch({ executablePath: process.env.ACOR_CHROMIUM ?? onPath('chromium') });
  // This channel drives a stock Firefox over WebDriver BiDi, in place of Playwright's patched build.
  // Playwright 1.66 sends a command that Firefox 153 ESR lacks, so an earlier one is installed under this name.
  const { firefox } = await import('playwright-for-firefox');
  const executablePath = process.env.ACOR_FIREFOX ?? onPath('firefox-esr');
  return firefox.launch({ channel: 'moz-firefox', executablePath });
}

/** A page in a context of its own. `problems` collects uncaught errors and console errors, CSP's among them. */
export async function openPage(browser, url) {
  const page = await (await browser.newContext()).newPage();
  const problems = [];
  const note = (text, url = '') => `${url} ${text}`.includes('/favicon.ico') || problems.push(text);
  page.on('pageerror', (error) => note(error.message));
  page.on('console', (message) => message.type() === 'error' && note(message.text(), message.location().url));
  await page.goto(url);
  return { page, problems };
}
