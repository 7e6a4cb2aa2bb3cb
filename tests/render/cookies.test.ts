import { expect, test } from 'vitest';
import type { AccessInput } from '../../src-shared/settings.ts';
import { audit } from '../support/audit.ts';
import { type Hit, links, type Routes, redirect, script, serve } from '../support/site.ts';

const REPORT_COOKIES = `document.title = 'cookies: ' + document.cookie`;

/** Audits two pages in Chrome, whose titles a script from another origin sets to the cookies that it can read. */
async function auditWithThirdParty(access: AccessInput, getSetCookie: (hit: Hit) => string[] = () => [], code = '') {
  const thirdParty = await serve({ '/read.js': script(REPORT_COOKIES), '/data': 'data' });
  const page = (hit: Hit) => ({
    headers: { 'set-cookie': getSetCookie(hit) },
    body: `<title>none</title>${links('/account/page')}<script>${code}</script><script src="${thirdParty.url}read.js"></script>`,
  });
  const routes: Routes = {
    '/': page,
    '/account/page': page,
    '/api': (hit) => ({ headers: { 'set-cookie': getSetCookie(hit) } }),
    '/moved': redirect(`${thirdParty.url}data`, 302),
  };
  const site = await serve(routes);
  const result = await audit(site.url, { crawler: 'chrome', threads: 1 }, access);
  return { site, thirdParty, titles: ['/', '/account/page'].map((path) => result.row(path)?.title) };
}

const requestSynchronously = (path: string) =>
  `try { const request = new XMLHttpRequest(); request.open('GET', '${path}', false); request.send(); } catch {}`;

test('given cookies reach their host, but no script, other port or redirect target', async () => {
  const { site, thirdParty, titles } = await auditWithThirdParty(
    {
      cookies: 'session=secret1; id=secret2',
      headers: [{ name: 'Cookie', value: 'extra=secret3' }],
      basicAuth: { user: 'me', password: 'secret4' },
    },
    undefined,
    requestSynchronously('/api') + requestSynchronously('/moved'),
  );
  expect(titles).toEqual(['cookies:', 'cookies:']);
  expect(site.hits.find(({ path }) => path === '/api')?.headers.cookie).toBe(
    'session=secret1; id=secret2; extra=secret3',
  );
  expect(thirdParty.paths()).toContain('/data');
  expect(thirdParty.hits.filter(({ headers }) => headers.cookie || headers.authorization)).toEqual([]);
});

test('a given cookie that the site renews without HttpOnly stays unreadable', async () => {
  let renewalCount = 0;
  const { site, thirdParty, titles } = await auditWithThirdParty(
    { cookies: 'session=secret; __Secure-id=secret' },
    () => [`session=secret${++renewalCount}; Path=/`, '__Secure-id=renewed; Secure; Path=/', 'theme=dark; Path=/'],
    requestSynchronously('/api'),
  );
  expect(titles).toEqual(['cookies: theme=dark', 'cookies: theme=dark']);
  expect(site.hits.findLast(({ path }) => path === '/api')?.headers.cookie).toMatch(/session=secret\d/);
  expect(JSON.stringify(thirdParty.hits)).not.toMatch(/secret|renewed/);
});

test('the cookies of a sign-in keep their HttpOnly, Secure and Path attributes', async () => {
  const cookieAttributes = [
    { name: 'session', value: '1', urlPrefix: '/', httpOnly: true, secure: false },
    { name: '__Host-csrf', value: '2', urlPrefix: '/', httpOnly: false, secure: true },
    { name: 'tab', value: '3', urlPrefix: '/account', httpOnly: false, secure: false },
    { name: 'replaced', value: 'old', urlPrefix: '/', httpOnly: false, secure: false },
  ];
  const cookies = 'session=1; __Host-csrf=2; tab=3; replaced=pasted';
  const { titles } = await auditWithThirdParty({ cookies, cookieAttributes });
  expect(titles).toEqual(['cookies: __Host-csrf=2', 'cookies: tab=3; __Host-csrf=2']);
});
