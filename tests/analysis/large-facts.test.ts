import { expect, test, vi } from 'vitest';
import { analyse } from '../../src-main/analysis/analyse.ts';
import { editAudit } from '../../src-main/store/audit-file.ts';
import { Database } from '../../src-main/store/database.ts';
import { audit, read } from '../support/audit.ts';
import { links, range, serve } from '../support/site.ts';

const renderJsonLd = (item: object) =>
  `<script type="application/ld+json">${JSON.stringify({ '@context': 'https://schema.org', ...item })}</script>`;

/** About 300 KB, in many small values. */
const LARGE_ITEM = renderJsonLd({ '@type': 'Thing', alternateName: range(50_000).map((index) => `n${index % 100}`) });

test('the analysis reads large facts in bounded parts, within its usual memory limit', async () => {
  const site = await serve(({ path }) => {
    if (path === '/') return links(...range(200).map((index) => `/${index}`));
    const head = `<html lang="de"><link rel="alternate" hreflang="en" href="{origin}${path}">`;
    return /^\/\d+$/.test(path) ? head + LARGE_ITEM : undefined;
  });
  const { file } = await audit(site.url);
  using all = vi.spyOn(Database.prototype, 'all');
  using allowMemory = vi.spyOn(Database.prototype, 'allowMemory');
  await editAudit(file, analyse);
  const resultLengths = all.mock.settledResults.map(({ value }) => JSON.stringify(value).length);
  expect.soft(Math.max(...resultLengths)).toBeLessThan(10_000_000);
  expect.soft(allowMemory).not.toHaveBeenCalledWith('most');
  expect((await read(file)).flagged('hreflang/lang-mismatch')).toHaveLength(200);
});
