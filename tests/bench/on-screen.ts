import type { Page } from 'puppeteer-core';

/** From a click to the frame in which `done` matches, by the page's own clock. */
export async function timeClick(page: Page, name: string, clicked: string, done: string): Promise<void> {
  await page.waitForSelector(clicked);
  const ms = await page.evaluate(
    async (clicked, done) => {
      const startedAt = performance.now();
      document.querySelector<HTMLElement>(clicked)?.click();
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(done));
      return performance.now() - startedAt;
    },
    clicked,
    done,
  );
  console.log(`${String(Math.round(ms)).padStart(6)} ms  ${name}`);
}
