import { readFile } from 'node:fs/promises';
import readWorkbook from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { extractZip } from '../support/workbook.ts';
import { openSession } from './session.ts';

const { user, download } = await openSession();

const previewShows = (text: string, isShown = true) =>
  user.page.waitForFunction(
    (wanted, expected) =>
      document.querySelector('.report-preview > div')?.shadowRoot?.innerHTML.includes(wanted) === expected,
    {},
    text,
    isShown,
  );

test('the report is branded and previewed, and the choices are remembered', async () => {
  await user.press('Audit the sample site');
  await user.press('Report');
  await previewShows('The five things to fix first');
  await user.fill('Your name', 'Example SEO');
  await user.upload('Add your logo', 'package.json');
  await user.see('This file is not a PNG');
  await user.press('Dismiss');
  await user.upload('Add your logo', 'assets/icon.png');
  await previewShows('data:image/png');
  await user.toggle('What passed');
  await user.fill('Your notes', 'Begin with the redirects.');
  await previewShows('Begin with the redirects.');
  await previewShows('What passed', false);

  await user.press('Overview');
  await user.press('Report');
  await previewShows('Example SEO');
  await user.page.reload();
  await previewShows('Begin with the redirects.');
  await previewShows('What passed', false);
});

test('it is saved as HTML and as PDF', async () => {
  await user.press('Save HTML');
  expect((await download('report.html')).text).toContain('Begin with the redirects.');
  await user.press('Save PDF');
  expect((await download('report.pdf')).text).toMatch(/^%PDF.*\/Title \(Summary\)/s);
});

test('the data leaves as a folder’s worth of CSV, a sitemap, and the rows on the screen', async () => {
  await user.pick('Export data', 'CSV files, zipped');
  expect(Object.keys(await extractZip(await readFile((await download('.zip')).path)))).toContain('links.csv');
  await user.pick('Export data', 'XML sitemap');
  expect((await download('sitemap.xml')).text).toContain('/camping</loc>');

  await user.press('URLs');
  await user.pick('Export', 'Excel workbook');
  const [sheet] = await readWorkbook((await download('urls.xlsx')).path);
  await user.see(`${(sheet?.data.length ?? 0) - 1} `, '.toolbar');
});
