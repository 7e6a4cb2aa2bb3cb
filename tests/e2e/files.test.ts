import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { links, serve, words } from '../support/site.ts';
import { openSession } from './session.ts';

const session = await openSession();
const { user } = session;

const NAMES = ['boots', 'laces', 'tents', 'stoves'];
function serveShop(getPath: (name: string) => string, edition: string) {
  const pages = NAMES.map((name) => [getPath(name), `<title>${name}</title>${words(name + edition)}`]);
  return serve({ '/': `<title>Home</title>${links(...NAMES.map(getPath))}`, ...Object.fromEntries(pages) });
}
const old = await serveShop((name) => `/${name}.html`, 'old');
const staging = await serveShop((name) => `/${name}/`, 'new');

async function uploadFile(button: string, content: Buffer): Promise<void> {
  const path = join(session.folder, 'export.csv');
  await writeFile(path, content);
  await user.upload(button, path);
}

async function getFieldValue(label: string): Promise<string> {
  const path = `xpath///*[@id=//label[normalize-space()="${label}"]/@for or @aria-label="${label}"]`;
  const field = await user.page.locator(path).waitHandle();
  return field.evaluate((element) => (element as HTMLInputElement).value);
}

async function auditSite(url: string): Promise<void> {
  await session.prepare(url);
  await user.press('Start audit');
  await user.press('Jobs');
}

test('pasted rows and URLs side by side are read as a file is, in each URL box', async () => {
  const urls = ['https://a.test/x', 'https://a.test/y'];
  const pastes = [`Title\tURL\nOne\t${urls[0]}\nTwo\t${urls[1]}\n`, urls.join(' ')];
  async function expectParsed(label: string): Promise<void> {
    for (const text of pastes) {
      await user.fill(label, text);
      await expect.poll(() => getFieldValue(label)).toBe(urls.join('\n'));
    }
  }
  await user.page.goto(`${session.url}#/robots`);
  await expectParsed('URLs or paths');
  await session.prepare('');
  await user.press('Source');
  await expectParsed('Further sitemaps');
  await user.select('Find URLs by', 'list');
  await expectParsed('URL list');
  await user.fill('URL list', `${urls[0]}\nhtp:/typo`);
  await user.see('Skipping 1 line');
});

test('a list in Shift-JIS is previewed in the chosen encoding, then read', async () => {
  await uploadFile('Open a text, CSV or Excel file', Buffer.from('https://a.test/\x95\x5c\x8e\xa6', 'latin1'));
  await user.select('Encoding', 'shift_jis');
  await user.see('https://a.test/表示', 'pre');
  await user.press('Use this encoding');
  await expect.poll(() => getFieldValue('URL list'), { timeout: 30_000 }).toBe(encodeURI('https://a.test/表示'));
});

test('a traffic file’s encoding is asked for, and its weight columns can be changed after a reload', async () => {
  await auditSite(old.url);
  const header = 'Seite;Sitzungen mit Interaktionen;Sitzungen;Interaktionsrate;Schlüsselereignisse';
  await uploadFile('Import a file', Buffer.from(`${header}\n/;10;100;10%;1\n/?gclid=1;90;100;90%;1`, 'latin1'));
  await user.see('Schlüsselereignisse', 'pre');
  await user.press('Use this encoding');
  await user.see('“Sitzungen” weighs');
  await user.page.reload();
  expect(await getFieldValue('Average a page’s rates by')).toBe('Sitzungen');
  await user.select('Weigh tasks by', 'Schlüsselereignisse');
  await user.see('“Schlüsselereignisse” weighs');
});

test('drafts in the Jobs screens survive navigation', async () => {
  await user.press('Rehearse robots.txt');
  await user.fill('robots.txt rules', 'Disallow: /draft');
  await user.press('Migration test');
  await uploadFile('Choose a file', Buffer.from('/gesch\xe4ft', 'latin1'));
  await user.fill('Request them on', old.origin);
  await user.press('Overview');
  await user.press('Jobs');
  await user.press('Rehearse robots.txt');
  expect(await getFieldValue('robots.txt rules')).toBe('Disallow: /draft');
  await user.press('Migration test');
  await user.press('Start the test');
  await user.see('/geschäft', 'pre');
  await user.press('Use this encoding');
  await user.see('Ends in an error');
  expect(old.paths()).toContain('/gesch%C3%A4ft');
});

test('a double click on Accept settles one row, which Undo restores', async () => {
  await auditSite(staging.url);
  await user.press('Redirect map');
  const options = `optgroup[label$=":${old.port}"] option`;
  await user.page.waitForSelector(options);
  const auditIds = await user.page.$$eval(options, (elements) => elements.map(({ value }) => value));
  await user.select('Audit of the old site', auditIds.at(-1) as string);
  await user.see('To decide 4');
  const { mouse } = user.page;
  await user.page.hover('[aria-label="Accept this target"]');
  await mouse.down();
  await mouse.up();
  // The second click comes once the next row has moved under the pointer.
  await user.see('To decide 3');
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  await user.press('Undo');
  await user.see('To decide 4');
  await user.see('Perhaps /boots/');
  expect(await user.page.$('dialog')).toBeNull();
});

test('the map’s old audit survives navigation, and its live site a reload', async () => {
  await user.press('Overview');
  await user.press('Jobs');
  await user.press('Redirect map');
  await user.press('Change');
  await user.fill('Address', 'live.example.test');
  await user.press('Use this');
  await user.see('Targets are on https://live.example.test');
  await user.page.reload();
  await user.see('To decide 4');
  await user.pick('Save', 'Rules for nginx');
  const { text } = await session.download('.conf');
  expect(text).toContain('"https://live.example.test/');
  expect(text).not.toContain(staging.origin);
});
