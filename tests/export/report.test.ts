import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { type Audit, audit, cli, scratch } from '../support/audit.ts';
import { links, range, type Site, serve, tree } from '../support/site.ts';

const TITLES = [
  '日本語のタイトル',
  'عنوان باللغة العربية',
  'Tents 🏕️ and more',
  '<img src={origin}/from-title>"</style>',
];
const LONG = `/${'a-very-long-address-'.repeat(12)}`;

let site: Site;
let before: Audit;
let after: Audit;

function saved(content: string, ending: string): string {
  const path = scratch(ending);
  writeFileSync(path, content);
  return path;
}

async function report(file: string, ending: string, ...flags: string[]): Promise<string> {
  const out = scratch(ending);
  expect(await cli('report', file, '--out', out, ...flags)).toMatchObject({ code: 0 });
  return out;
}
const htmlOf = async (file: string, ...flags: string[]) => readFileSync(await report(file, 'html', ...flags), 'utf8');
const wordsOf = (html: string) =>
  html
    .slice(html.indexOf('<body>'))
    .replaceAll('<wbr>', '')
    .replace(/<[^>]+>/g, ' ')
    .replace(/\s+/g, ' ');

beforeAll(async () => {
  let isMended = false;
  const pages = TITLES.map((title, at) => [
    `/shop/${at}`,
    `<title>${title.replaceAll('<', '&lt;')}</title>${links(LONG)}`,
  ]);
  site = await serve({
    '/': () => links(...pages.map(([path]) => path as string), ...(isMended ? [] : ['/gone'])),
    ...Object.fromEntries(pages),
  });
  before = await audit(site.url);
  isMended = true;
  after = await audit(site.url);
  await cli('accept', after.file, 'titles/missing', '/', '--reason', 'The owner wants it so');
  await cli('judge', after.file, '--segment', 'First=^/shop/0');
});

test('the HTML report needs no other file, and crawled or typed text stays text', async () => {
  const html = await htmlOf(
    after.file,
    '--consultant',
    '"</style><script>',
    '--notes',
    saved('# Next\n<b>**now**', 'txt'),
  );
  expect(html).not.toMatch(/<script|<link|<img|url\((?!data:)/);
  expect(html.match(/<\/style>/g)).toHaveLength(1);
  expect(html).toMatch(/<svg [^>]*aria-label="Crawl map".*<circle/);
  expect(html).toContain('&lt;b&gt;<b>now</b>');
  for (const title of TITLES.slice(0, 3)) expect(html).toContain(`<bdi>${title}</bdi>`);
  expect(wordsOf(html)).toContain('The owner wants it so');
  for (const sentence of after.overview.coverage.sentences) expect(wordsOf(html)).toContain(sentence);
});

test('it says what changed, and refuses two audits in the wrong order', async () => {
  const words = wordsOf(await htmlOf(after.file, '--compare', before.file, '--sections', 'summary'));
  expect(words).toMatch(/Since the last audit The score .* confirms 2 findings as fixed, and has no new ones\./);
  expect(words).not.toContain('How to fix it');
  expect(await cli('report', before.file, '--compare', after.file, '--out', scratch('html'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is the later audit'),
  });
});

test('a segment’s report has that segment’s pages, and its own score on both sides of a comparison', async () => {
  const words = wordsOf(await htmlOf(after.file, '--segment', 'First', '--compare', before.file));
  expect(words).toContain('examined 1 page on');
  expect(words).toContain(TITLES[0]);
  expect(words).not.toContain(TITLES[1]);
  expect(words).toContain(`The score is ${/(\d+) out of 100/.exec(words)?.[1]}, as it was`);
});

test('its length follows the tasks, not the URLs', async () => {
  const { file, tasks } = await audit((await serve(tree(300, 20))).url);
  const html = await htmlOf(file, '--sections', 'tasks');
  expect(html.match(/<article/g)).toHaveLength(tasks.length);
  expect(html.match(/<tr>/g)?.length).toBeLessThan(tasks.length * 8);
});

test.each([
  ['--logo', () => saved('<svg>no namespace</svg>', 'svg'), 1, 'is not a PNG'],
  ['--logo', () => saved('x'.repeat(2_000_001), 'png'), 1, 'over the limit'],
  ['--colour', () => 'red; }', 2, 'hexadecimal'],
  ['--sections', () => 'everything', 2, 'The sections are'],
  ['--segment', () => 'Blog', 1, 'no segment'],
])('a bad %s is refused with its cause', async (flag, value, code, message) => {
  expect(await cli('report', after.file, '--out', scratch('html'), flag, value())).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  });
});

describe.skipIf(spawnSync('pdftotext', ['-v']).error)('the PDF, as poppler reads it', () => {
  const run = (program: string, ...args: string[]) => execFileSync(program, args, { encoding: 'utf8' });
  let pdf: string;
  let pages: string[];

  beforeAll(async () => {
    const logo = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><image href="${site.url}from-logo" width="9" height="9"/></svg>`;
    const notes = range(70)
      .map((line) => `Remark ${line}`)
      .join('\n');
    pdf = await report(
      after.file,
      'pdf',
      '--paper',
      'letter',
      '--logo',
      saved(logo, 'svg'),
      '--notes',
      saved(notes, 'txt'),
      '--compare',
      before.file,
    );
    pages = run('pdftotext', '-layout', pdf, '-').split('\f');
  });

  test('is on the chosen paper, with bookmarks and live links, and printing asked the site for nothing', () => {
    expect(run('pdfinfo', pdf)).toContain('612 x 792');
    expect(run('pdfinfo', '-url', pdf)).toContain(`${site.url}shop/0`);
    expect(readFileSync(pdf, 'latin1').match(/(?<=\/Title \().*(?=\))/g)).toContain('What to fix');
    expect(site.paths(/from-/)).toEqual([]);
  });

  test('the contents and the list of tasks name the true pages, and the summary takes one', () => {
    const entries = [...(pages[1] ?? '').matchAll(/^ *(\S.*?) {2,}\S.* (\d+)$/gm)].map(
      ([, title, page]) => [title, Number(page)] as const,
    );
    expect(entries.slice(0, 2)).toEqual([
      ['Summary', 3],
      ['Notes', 4],
    ]);
    expect(entries.length).toBeGreaterThan(7);
    for (const [title, page] of entries)
      expect(pages[page - 1]).toMatch(new RegExp(`^ *${title}$[^]* ${page}\\s*$`, 'm'));
    const tasks = [...pages.join('').matchAll(/^ *(\d+) +(\S.{8}).* (?:High|Medium|Low) .* (\d+)$/gm)];
    expect(tasks.length).toBeGreaterThan(5);
    for (const [, number, title, page] of tasks)
      expect(pages[Number(page) - 1]?.replace(/\s+/g, ' ')).toContain(`${number}. ${title}`);
  });

  test('a long address wraps, and all of it can be selected', () => {
    expect(run('pdftotext', '-raw', pdf, '-').replace(/\s/g, '')).toContain(LONG);
  });
});
