import { readFile } from 'node:fs/promises';
import { imageSize } from 'image-size';
import { expect, test } from 'vitest';
import { links, range, serve } from '../support/site.ts';
import { openSession } from './session.ts';

const STAGE = '[data-waiting="false"] [aria-label="Crawl map"][aria-busy="false"]';
const SUM = '[aria-label="Every page accounted for"]';
const TITLE = '<img src=x onerror=alert(1)>';
const LISTINGS = 30;

const session = await openSession();
const { user } = session;
let isHeld = true;
let release = () => {};
const site = await serve(({ path }, response) => {
  const number = Number(/^\/list\/(\d+)$/.exec(path)?.[1]);
  if (path === '/')
    return `<title>${TITLE}</title>${links('/list/1', '/gone', ...range(5).map((n) => `/item/home-${n}`))}`;
  if (!number) return path.startsWith('/item/') ? 'An item' : undefined;
  const body = links(`/item/${number}-a`, `/item/${number}-b`, ...(number < LISTINGS ? [`/list/${number + 1}`] : []));
  if (number !== 4 || !isHeld) return body;
  isHeld = false;
  release = () => response.writeHead(200, { 'content-type': 'text/html' }).end(body);
  return 'taken';
});

const sum = async () => (await user.texts(`${SUM} > p:not(.part) .number`)).map(Number);
const expectSum = (...figures: number[]) => expect.poll(sum, { timeout: 45_000 }).toEqual(figures);

test('the map grows while the crawl runs', async () => {
  await session.prepare(site.url);
  await user.press('Start audit');
  await user.see('Depth 3', '.live-map');
  await expect.poll(() => isHeld).toBe(false);
  release();
  await user.press('Crawl map');
});

test('a long chain is folded, and a search leads into it', async () => {
  await expectSum(51, 45, 1, 97);
  await user.fill('Find pages', '/item/20-a');
  await user.see('1 page found');
  await user.press('/item/20-a');
  await user.see('/list/20', '[aria-label="Path from the start page"]');
  await user.press('Open its fold');
  await user.page.waitForSelector('::-p-text(Open its fold)', { hidden: true });
  await user.choose('/list/20', '[aria-label="Path from the start page"]');
  await user.see('/list/20', '.map-trail [aria-current="true"]');
  await user.press('Draw from here');
  await user.see('Drawn from /list/20');
  await user.page.keyboard.press('Escape');
  await expectSum(33, 0, 64, 97);
  await user.press('Show the whole site');
  await user.fill('Find pages', '');
});

test('a task’s pages are highlighted', async () => {
  const picker = '[aria-label="Highlight a task"]';
  const task = await user.page.waitForSelector(`${picker} option::-p-text(Broken link to /gone)`);
  await user.page.select(picker, (await task?.evaluate((option) => (option as HTMLOptionElement).value)) ?? '');
  await expect.poll(() => user.texts('[aria-label="The first pages found"] li'), { timeout: 45_000 }).toEqual(['/']);
  await user.page.select(picker, '');
});

test('colouring by status brings in the pages that fail, and the picture is saved with its sum', async () => {
  await user.select('Colour by', 'status');
  await user.see('4xx client error', '[aria-label="Legend"]');
  await user.toggle('Unfold everything');
  await expectSum(97, 0, 0, 97);
  await user.press('Save SVG');
  const { text } = await session.download('-map.svg');
  expect(text).toContain('97 drawn + 0 folded + 0 excluded = 97 pages crawled');
  await user.press('Save PNG');
  expect(imageSize(await readFile((await session.download('-map.png')).path))).toMatchObject({
    width: 3_200,
    height: 2_000,
  });
});

/** Unfolded, the tree is taller than it is wide, so the start page is at the top of the stage, in the middle. */
async function visitStartPage(): Promise<void> {
  await user.press('Tree');
  await user.page.waitForSelector('[aria-label="Layout"] [aria-pressed="true"]::-p-text(Tree)');
  const stage = await user.page.waitForSelector(STAGE);
  const { x = 0, y = 0, width = 0 } = (await stage?.boundingBox()) ?? {};
  await user.page.mouse.move(x + width / 2, y + 32);
  await user.see(TITLE, '[role="tooltip"]');
  await user.see('Link score', '[role="tooltip"]');
  await user.page.mouse.down();
  await user.page.mouse.up();
  await user.see(site.url, '.details');
  await user.page.keyboard.press('Escape');
}

test('a page shows its facts under the pointer, and its details on a click', visitStartPage);

test('without WebGL the map is an SVG that works alike', async () => {
  await user.page.evaluateOnNewDocument(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    Object.assign(HTMLCanvasElement.prototype, {
      getContext(this: HTMLCanvasElement, kind: string) {
        return kind === '2d' ? getContext.call(this, kind) : null;
      },
    });
  });
  await user.page.reload();
  await user.page.waitForSelector(`${STAGE} svg circle`);
  // The pages that are drawn, and one fold.
  expect(await user.page.$$(`${STAGE} svg circle`)).toHaveLength(52);
  await user.toggle('Unfold everything');
  await visitStartPage();
});
