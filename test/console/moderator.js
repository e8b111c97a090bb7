// A person at the console. Everything is found by its label or role, as a screen reader would find it.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 25 });

export function moderator(page) {
  const field = (label) => page.getByLabel(label, { exact: true });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const go = (name) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();
  const sees = (text) => page.getByText(text).first().waitFor();
  const settled = () => page.waitForSelector('.result[aria-busy="false"]');
  return {
    ...{ page, field, press, go, sees },
    rows: async (within = page) =>
      (await within.locator('tbody tr').allInnerTexts()).map((row) => row.replace(/\s+/g, ' ').trim()),
    alerts: async () => (await page.getByRole('alert').allInnerTexts()).join(' '),
    async add(keyword) {
      await go('Entries');
      await press('Add a keyword');
      await field('Keyword').fill(keyword);
      await press('Save to draft');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    },
    async sign(author, message) {
      await field('Your name').fill(author);
      await field('Message').fill(message);
    },
    async publish(author = 'Dana', message = 'A change') {
      await go('Draft');
      await this.sign(author, message);
      await press('Publish');
      await page.getByRole('heading', { name: 'Published' }).waitFor();
    },
    async masked(text) {
      if (text !== undefined) await field('Text to try').fill(text);
      await settled();
      return page.textContent('#masked');
    },
    drop: (name, content) =>
      page.locator('.drop').evaluate(
        (zone, [name, bytes]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
          zone.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
        },
        [name, [...Buffer.from(content)]],
      ),
    /** Firefox gives a made-up event no clipboard data, so it is set on the event itself. */
    paste: (label, text) =>
      field(label).evaluate((area, text) => {
        area.focus();
        const event = new Event('paste', { bubbles: true, cancelable: true });
        area.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
      }, text),
    /** The bytes of the file that a button saves. */
    async download(button) {
      await page.evaluate(() => {
        window.saved = new Promise((resolve) => {
          URL.createObjectURL = (blob) => resolve(blob) ?? '#take-away';
          HTMLAnchorElement.prototype.click = () => {};
        });
      });
      await press(button);
      return Buffer.from(
        await page.evaluate(async () => [...new Uint8Array(await (await window.saved).arrayBuffer())]),
      );
    },
    /** What axe finds against WCAG, and whether the page is wider than its window. */
    async barriers() {
      await page.evaluate(readFileSync('node_modules/axe-core/axe.min.js', 'utf8'));
      return page.evaluate(async () => {
        const { violations } = await window.axe.run({ preload: false });
        const isTooWide = document.documentElement.scrollWidth > innerWidth;
        return [
          ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          ...(isTooWide ? ['too wide'] : []),
        ];
      });
    },
  };
}
