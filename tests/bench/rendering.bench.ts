import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { cleanPage } from '../checks/pages.ts';
import { read, scratch, spawnCli } from '../support/audit.ts';
import { links, range, script, serve, text, words } from '../support/site.ts';

const TEMPLATES = ['news', 'help', 'brands', 'stores', 'jobs', 'guides', 'press', 'events', 'recipes', 'products'];

/** Ten templates with as many pages each. Products get their text by script. */
function serveMixedSite(pages: number) {
  const pathOf = (id: number) => (id === 0 ? '/' : `/${TEMPLATES[id % 10]}/item-${id}`);
  const menu = `<nav>${links(...range(40).map(pathOf))}</nav><script src="/site.js"></script>`;
  return serve(({ path }) => {
    if (path === '/site.js')
      return script(
        `const box = document.querySelector('#product'); if (box) fetch('/api' + location.pathname).then((r) => r.text()).then((t) => box.append(t))`,
      );
    if (path.startsWith('/api/')) return text(words(path, 600));
    const id = Number(/\d+$/.exec(path)?.[0] ?? 0);
    if (path !== pathOf(id)) return undefined;
    const content =
      id % 10 === 9
        ? '<div id="product" style="overflow-wrap:anywhere"></div>'
        : `<div class="${TEMPLATES[id % 10]}">${words(String(id), 600)}</div>`;
    return cleanPage(path, {
      text: content,
      extra:
        links(
          ...range(8, id * 8 + 1)
            .filter((child) => child < pages)
            .map(pathOf),
        ) + menu,
    });
  });
}

function start(url: string, crawler: string) {
  const file = scratch();
  return { file, ...spawnCli(['audit', url, '--out', file, '--crawler', crawler, '--threads', '4', '--no-limit']) };
}

test('auto against chrome, where one template in ten needs scripts', async () => {
  const pages = 2_000;
  const site = await serveMixedSite(pages);
  const timed = async (crawler: string) => {
    const startedAt = performance.now();
    const { file, done } = start(site.url, crawler);
    await done;
    return { seconds: (performance.now() - startedAt) / 1000, ...(await read(file)) };
  };
  const [auto, chrome] = [await timed('auto'), await timed('chrome')];
  expect(auto.fetched).toHaveLength(pages);
  expect(auto.findings).toEqual(chrome.findings);
  const rendered = auto.urls.filter((row) => row.rendered).length;
  console.log(
    JSON.stringify({
      pages,
      findings: auto.findings.length,
      rendered,
      auto: auto.seconds,
      chrome: chrome.seconds,
      ratio: chrome.seconds / auto.seconds,
    }),
  );
});

test('memory of Sitewalk and its Chrome over 4,000 rendered pages', async () => {
  const site = await serveMixedSite(4_000);
  const { child, done } = start(site.url, 'chrome');
  const peaks = [0, 0, 0, 0];
  const timer = setInterval(() => {
    const lines = execFileSync('ps', ['-eww', '-o', 'pid,rss,args'], { encoding: 'utf8' }).split('\n');
    const ours = lines.filter(
      (line) => line.includes(`sitewalk-chrome-${child.pid}-`) || Number.parseInt(line, 10) === child.pid,
    );
    const megabytes = ours.reduce((sum, line) => sum + Number(line.trim().split(/\s+/)[1]) / 1000, 0);
    const thousand = Math.min(3, Math.floor(site.paths(/^\/\w+\/item/).length / 1_000));
    peaks[thousand] = Math.max(peaks[thousand] ?? 0, Math.round(megabytes));
  }, 2_000);
  expect((await done).code).toBe(0);
  clearInterval(timer);
  console.log(JSON.stringify({ peakMegabytesInEachThousand: peaks }));
});
