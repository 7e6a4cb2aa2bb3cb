import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { links, redirect, serve, words } from '../support/site.ts';
import { openSession } from './session.ts';

const session = await openSession();
const { user } = session;

const page = (title: string, seed = title, more = '') =>
  `<title>${title}</title>\n<h1>${title}</h1>\n${more}\n${words(seed)}`;
const NOINDEX = '<meta name="robots" content="noindex">';
const old = await serve({
  '/': page('Home', 'home', links('/boots.html', '/tents.html', '/stoves.html', '/dead')),
  '/boots.html': page('Boots', 'boots', links('/laces.html')),
  '/laces.html': page('Laces'),
  '/tents.html': page('Tents', 'tents', '<p class="price">99 €</p>'),
  '/stoves.html': page('Stoves'),
  '/orphan': page('Orphan'),
  '/moved': redirect('/tents.html'),
});
const staging = await serve({
  '/': page('Home', 'home', NOINDEX + links('/boots/', '/tents/', '/laces/')),
  '/boots/': page('Boots', 'boots', NOINDEX),
  '/laces/': page('Laces', 'rewritten', NOINDEX),
  '/tents/': page('Tents', 'tents', NOINDEX),
});

async function upload(button: string, name: string, content: string): Promise<void> {
  await writeFile(join(session.folder, name), content);
  await user.upload(button, join(session.folder, name));
}

test('traffic data shows what is at risk, also among URLs that no link leads to', async () => {
  await session.prepare(old.url);
  await user.press('Extraction');
  await user.toggle('Keep the HTML');
  await user.press('Start audit');
  await user.press('Jobs');
  await upload('Import a file', 'visits.csv', 'URL;Besuche;Umsatz\n/;1.200;1.500\n/dead;40;0\n/orphan;7;0');
  await user.see('over a thousand or a decimal');
  await user.press('Decimals have a comma');
  await user.see('2 of 3 rows matched');
  await user.see('1,200', 'table');
  expect([await user.stat('Broken'), await user.stat('Orphaned')]).toEqual(['1', '0']);
  await user.press('Fetch 1 URL not met');
  await user.see('Health');
  await user.press('Jobs');
  await user.see('3 of 3 rows matched');
  await user.see('1', '[data-stat="Orphaned"] strong');
});

test('a robots.txt is rehearsed, and the stored HTML searched and read, with no request', async () => {
  const requests = old.hits.length;
  await user.press('Rehearse robots.txt');
  await user.fill('robots.txt rules', 'User-agent: *\nDisallow: /boots');
  await user.press('Rehearse');
  await user.see('Disallow: /boots (line 2)', 'table');
  await user.choose('Cut off', '.stats');
  await user.see('/laces.html', 'table');

  await user.press('Search the HTML');
  await user.select('Look for', 'css');
  await user.fill('CSS selector', '.price');
  await user.fill('Name of the column', 'price');
  await user.press('Search');
  await user.see('Found on 1 page');
  await user.press('Show URLs');
  await user.choose('99 €', 'table');
  await user.press('Source');
  await user.see('<title>Tents</title>', 'mark');
  expect(old.hits).toHaveLength(requests);
});

test('a staging site is audited as live, and a corrected redirect map saved', async () => {
  await session.prepare(staging.url);
  await user.press('Start audit');
  await user.see('closed to search engines');
  await user.press('Audit as if it were live');
  await user.see('Lift the staging block at launch');
  await user.press('Jobs');
  await user.press('Redirect map');
  const choice = await user.page.waitForSelector(`optgroup[label$=":${old.port}"] option`);
  await user.select('Audit of the old site', (await choice?.evaluate((option) => option.value)) ?? '');
  await user.see('Perhaps /laces/');
  await user.press('Accept this target');
  await user.see('Settled 4');
  await user.choose('/stoves.html', 'table');
  await user.fill('Target', '/tents/');
  await user.page.keyboard.press('Tab');
  await user.choose('Save', 'dialog');
  await user.see('Settled 5');
  await user.page.reload();
  await user.see('Settled 5');
  await user.pick('Save', 'Rules for nginx');
  const { text } = await session.download('.conf');
  for (const [from, to] of [
    ['boots', 'boots'],
    ['laces', 'laces'],
    ['stoves', 'tents'],
  ])
    expect(text).toContain(`location = "/${from}.html" { return 301 "${staging.origin}/${to}/`);
});

test('a migration test runs from a list', async () => {
  await user.press('Migration test');
  await upload('Choose a file', 'old.csv', 'from,to\n/moved,/tents.html\n/dead,/boots.html\n/laces.html,/boots.html');
  await user.fill('Request them on', old.origin);
  await user.press('Start the test');
  await user.see('Ends in an error');
  await user.choose('OK', '.stats');
  await user.see('1 URL', '.toolbar');
  await user.see('/moved', 'table');
});
