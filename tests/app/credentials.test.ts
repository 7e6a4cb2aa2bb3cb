import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Credentials } from '../../src-main/fetch/credentials.ts';
import { Access } from '../../src-shared/settings.ts';
import { open } from '../support/app.ts';
import { links, serve } from '../support/site.ts';

const servePublicSite = () => serve({ '/': links('/a'), '/a': 'A' });
const getSecrets = ({ hits }: Awaited<ReturnType<typeof serve>>) =>
  new Set(hits.map(({ headers }) => [headers.cookie, headers.authorization].filter(Boolean).join(' ')));

test('credentials that were entered for one host are refused for another, as an address or a list', async () => {
  const [app, site] = await Promise.all([open(), servePublicSite()]);
  const access = { cookies: 'session=secret', host: '127.0.0.1:1' };
  for (const settings of [{ address: site.url }, { source: 'list' as const, list: [site.url] }]) {
    await expect(app.call('audits.start', { settings, access })).rejects.toThrow('entered for 127.0.0.1:1');
  }
  expect(site.hits).toEqual([]);
});

test('a new audit reuses a stored login on its host only, and the API never returns it', async () => {
  const [app, site, otherSite] = await Promise.all([open(), servePublicSite(), servePublicSite()]);
  const address = `http://me:secret@127.0.0.1:${site.port}/`;
  const first = await app.call('audits.start', { settings: { address, rate: null }, access: { cookies: 'id=secret' } });
  await app.ended(first.id);
  const reusable = await app.call('audits.settings', { id: first.id });
  expect(reusable).toMatchObject({ settings: { address: site.url }, hasStoredLogin: true });
  expect(JSON.stringify(reusable)).not.toContain('secret');

  for (const { url } of [site, otherSite]) {
    const settings = { ...reusable.settings, address: `${url}a` };
    await app.ended((await app.call('audits.start', { settings, accessFrom: first.id })).id);
  }
  await app.ended((await app.call('audits.repeat', { id: first.id, address: otherSite.url })).id);
  expect(getSecrets(site)).toEqual(new Set([`id=secret Basic ${btoa('me:secret')}`]));
  expect(getSecrets(otherSite)).toEqual(new Set(['']));
});

test('an imported audit that used a login is not repeated or scheduled without it', async () => {
  const [app, site] = await Promise.all([open(), servePublicSite()]);
  const first = await app.call('audits.start', {
    settings: { address: site.url, rate: null },
    access: { cookies: 'a=1' },
  });
  await app.ended(first.id);
  await app.call('audits.saveCopy', { id: first.id });
  const base64 = await readFile(join(app.dataDir, 'audits', `${first.id}.sitewalk`), 'base64');
  const { id } = await app.call('audits.import', { base64, last: true });
  const refusal = { remedy: { kind: 'give-credentials' } };

  await expect(app.call('audits.repeat', { id })).rejects.toMatchObject(refusal);
  const projectId = (await app.projects())[0]?.id ?? '';
  const recurrence = { every: 'day', time: '02:00', timeZone: 'UTC' } as const;
  await expect(app.call('schedules.save', { id: projectId, recurrence, model: id })).rejects.toMatchObject(refusal);
  await app.ended((await app.call('audits.repeat', { id, credentials: { cookies: 'a=1' } })).id);
  expect(getSecrets(site)).toEqual(new Set(['a=1']));
});

test('a Secure cookie, or any secret of an HTTPS start URL, is not sent over HTTP or to a subdomain', () => {
  const cookieAttributes = [{ name: 'secure', value: '1', urlPrefix: '/', httpOnly: true, secure: true }];
  const access = Access.parse({ cookies: 'secure=1; plain=2', cookieAttributes });
  const credentials = new Credentials(new URL('http://site.test/'), access);
  const getCookieHeader = (origin: string) => {
    const headers: Record<string, string> = { cookie: 'plain=from-chrome' };
    credentials.addTo(headers, origin);
    return headers.cookie;
  };
  const origins = ['https://site.test', 'http://site.test', 'https://sub.site.test'];
  expect(origins.map(getCookieHeader)).toEqual(['secure=1; plain=2', 'plain=2', undefined]);
  credentials.restrictTo(new URL('https://site.test/'));
  expect(origins.map(getCookieHeader)).toEqual(['secure=1; plain=2', undefined, undefined]);
});
