// A person at the console. Everything is found by its label or role, as a screen reader would find it.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 25 });

export function moderator(page) {
  const field = (label) => page.getByLabel(label, { exact: true });
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const go = (name) => page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name }).click();
  const sees = (text) => page.getByText(text).first().waitFor();
  const settled = () =>
    page.waitForFunction(
      () => document.querySelector('[aria-busy]') && !document.querySelector('[aria-busy="true"]'),
    );
  const texts = async (locator) =>
    (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());
  const save = async () => {
    await press('Save to draft');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  };
  return {
    ...{ page, field, press, go, sees, save, settled, texts },
    rows: (within = page) => texts(within.locator('tbody tr')),
    alerts: async () => (await page.getByRole('alert').allInnerTexts()).join(' '),
    async add(keyword) {
      await go('Entries');
      await press('Add a keyword');
      await field('Keyword').fill(keyword);
      await save();
    },
    /** Text goes in a text field, a label in a choice, and true or false in a switch. */
    async fill(values) {
      for (const [label, value] of Object.entries(values)) {
        if (typeof value === 'boolean') await field(label).setChecked(value);
        else if (await field(label).evaluate((one) => one.tagName === 'SELECT'))
          await field(label).selectOption(value);
        else await field(label).fill(value);
      }
    },
    async importText(text, button = 'Add to the draft') {
      await go('Import');
      await field('Type or paste a list').fill(text);
      await press(button);
      await sees('in the draft.');
    },
    /** Makes the page ask the server now, and not at its next poll. */
    poll: () => page.evaluate(() => dispatchEvent(new Event('focus'))),
    /** For what someone else has published, which the server may take a moment to learn of. */
    seesSoon(text) {
      return eventually(() => this.poll().then(() => page.getByText(text).count())).toBeGreaterThan(0);
    },
    preview: () => texts(page.locator('.preview > div')),
    /** Each row of the Try screen, as its text and its reason. */
    reasons: () =>
      page
        .locator('tbody tr')
        .evaluateAll((rows) => rows.map((row) => `${row.cells[0].textContent}: ${row.cells[2].textContent}`)),
    async verdict(text) {
      const masked = await this.masked(text);
      return { action: (await page.textContent('#verdict strong')).slice(0, -1).toLowerCase(), text: masked };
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
