// biome-ignore-all lint/performance/useDomNodeTextContent: the tests are about the text that a person can see.
import puppeteer, { type Browser, type Page } from 'puppeteer-core';
import { findChrome, QUIET_CHROME_FLAGS } from '../../src-main/render/find-chrome.ts';

const SOFTWARE_WEBGL = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const TIMEOUT_MS = 45_000;

export async function launchBrowser(): Promise<Browser> {
  const executablePath = await findChrome();
  if (!executablePath) throw new Error('The tests need Chrome, Edge or Chromium.');
  return puppeteer.launch({
    executablePath,
    pipe: true,
    args: [...QUIET_CHROME_FLAGS, ...SOFTWARE_WEBGL],
    defaultViewport: { width: 1400, height: 880 },
  });
}

/** Works the interface as a person does: by the words on the screen. */
export function userOf(page: Page) {
  page.setDefaultTimeout(TIMEOUT_MS);
  /** Uncaught errors and breaches of the content security policy. */
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(String(error)));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));

  const named = (name: string) => `normalize-space()=${JSON.stringify(name)} or @aria-label=${JSON.stringify(name)}`;
  const xpath = (path: string) => page.locator(`xpath/${path}`);
  const field = (label: string) => `//*[@id=//label[${named(label)}]/@for or @aria-label=${JSON.stringify(label)}]`;
  const texts = (selector: string) =>
    page.$$eval(selector, (elements) => elements.map((element) => (element as HTMLElement).innerText.trim()));

  async function see(text: string, within = 'body'): Promise<void> {
    const shows = (selector: string, wanted: string) =>
      [...document.querySelectorAll<HTMLElement>(selector)].some(({ innerText }) => innerText.includes(wanted));
    await page.waitForFunction(shows, { polling: 50 }, within, text).catch(async () => {
      throw new Error(`“${text}” did not appear in ${within}. The screen says:\n${await texts('body')}`);
    });
  }

  return {
    page,
    faults,
    see,
    texts,
    /** Presses the button or link of that name. */
    press: (name: string) => xpath(`//*[self::button or self::a or self::summary][${named(name)}]`).click(),
    /** Clicks the innermost element with that text inside `within`. */
    choose: (text: string, within: string) => page.locator(`${within} ::-p-text(${JSON.stringify(text)})`).click(),
    /** Opens the menu of a button, and chooses from it. */
    async pick(button: string, item: string): Promise<void> {
      await this.press(button);
      await this.choose(item, '[role="menu"]');
    },
    toggle: (label: string) => xpath(field(label)).click(),
    select: (label: string, value: string) => xpath(field(label)).fill(value),

    async fill(label: string, text: string): Promise<void> {
      const input = await xpath(field(label)).waitHandle();
      await input.focus();
      await input.evaluate((element) => (element as HTMLInputElement).select());
      await (text ? page.keyboard.sendCharacter(text) : page.keyboard.press('Backspace'));
      await input.evaluate((element) => (element as HTMLElement).blur());
    },

    async upload(button: string, path: string): Promise<void> {
      const [chooser] = await Promise.all([page.waitForFileChooser(), this.press(button)]);
      await chooser.accept([path]);
    },

    async stat(label: string): Promise<string> {
      const selector = `[data-stat="${label}"] strong`;
      await page.waitForSelector(selector);
      return (await texts(selector))[0] ?? '';
    },
  };
}
export type User = ReturnType<typeof userOf>;
