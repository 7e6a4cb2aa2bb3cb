import { expect, test, vi } from 'vitest';
import { analyse } from '../../src-main/analysis/analyse.ts';
import { editAudit } from '../../src-main/store/audit-file.ts';
import { cleanPage, tag } from '../checks/pages.ts';
import { audit, read } from '../support/audit.ts';
import { links, range, serve, tree } from '../support/site.ts';

test('on a site large enough for worker threads, each page gets its own findings, and only if it is indexable', async () => {
  const ids = range(2_100, 1);
  const site = await serve(({ path }) => {
    const id = Number(path.slice(1));
    if (path === '/') return cleanPage(path, { extra: links(...ids.map((each) => `/${each}`)) });
    if (!ids.includes(id)) return undefined;
    return cleanPage(path, {
      ...(id % 7 === 0 && { lang: ` lang="no_${id}"` }),
      ...(id % 5 === 0 && { head: tag.robots('noindex') }),
      ...(id % 11 === 0 && { extra: '<a href="www.example.test">Us</a>' }),
    });
  });
  const { findings, flagged } = await audit(site.url, { threads: 16, checkResources: false });
  const languages = findings.filter(({ check }) => check === 'content/lang-faulty');
  expect(new Map(languages.map(({ url, evidence }) => [url, evidence]))).toEqual(
    new Map(ids.filter((id) => id % 7 === 0 && id % 5 !== 0).map((id) => [`/${id}`, `lang="no_${id}"`])),
  );
  expect(new Set(flagged('links/malformed'))).toEqual(new Set(ids.filter((id) => id % 11 === 0).map((id) => `/${id}`)));
});

test('half a surrogate pair in a page’s JSON-LD stops no check', async () => {
  const data = String.raw`{"@context":"https://schema.org","@type":"Product","name":"Cut \ud83d \\ud83d"}`;
  const head = tag.jsonLd(data) + tag.hreflang('de', '{origin}/');
  const result = await audit((await serve({ '/': cleanPage('/', { head }) })).url);
  expect(result.overview.checks.filter(({ outcome }) => outcome.kind === 'crashed')).toEqual([]);
  expect(result.evidence('structured-data/missing-required', '/')).toContain('“Cut \ufffd \\ud83d”');
});

test('an analysis that runs out of memory is repeated with more', async () => {
  const first = await audit((await serve(tree(300))).url);
  const asked = await editAudit(first.file, async (file) => {
    const { db } = file;
    const allow = db.allowMemory.bind(db);
    const spy = vi.spyOn(db, 'allowMemory').mockImplementation(async (allowance) => {
      if (allowance === 'much') await db.runAside(`SET memory_limit = '2MB'`);
      else await allow(allowance);
    });
    await analyse(file);
    return spy.mock.calls.flat();
  });
  expect(asked.at(-1)).toBe('most');
  const { findings, tasks, urls } = await read(first.file);
  expect({ findings, tasks, urls }).toEqual({ findings: first.findings, tasks: first.tasks, urls: first.urls });
});
