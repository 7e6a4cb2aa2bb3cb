import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { findChrome } from '../../src-main/render/find-chrome.ts';
import { read, scratch, spawnCli } from '../support/audit.ts';
import { links, redirect, serve, until } from '../support/site.ts';

/** Test machines have no screen, so the window is a headless one, in which the form sends itself. */
async function signInAt(form: string, isReady: (paths: string[]) => boolean) {
  const chrome = scratch('sh');
  writeFileSync(chrome, `#!/bin/sh\nexec "${await findChrome()}" --headless "$@"\n`, { mode: 0o755 });
  const site = await serve(({ path, method, headers }) => {
    if (path === '/login' && method === 'POST')
      return { status: 303, headers: { location: '/', 'set-cookie': 'session=s3cr3t; HttpOnly' } };
    if (path === '/login') return `<form method="post"><input type="password" name="word"></form>${form}`;
    if (path === '/robots.txt') return undefined;
    return headers.cookie === 'session=s3cr3t'
      ? `<title>${path}</title>${links('/members', '/logout')}`
      : redirect('/login', 302);
  });
  const file = scratch();
  const { child, done } = spawnCli([
    'audit',
    site.url,
    '--login',
    '/login',
    '--chrome',
    chrome,
    '--no-limit',
    '--out',
    file,
  ]);
  await until(() => isReady(site.paths()));
  child.stdin.write('\n');
  return { site, file, ...(await done) };
}

test('the crawl uses the cookies of a login through a form, and stores none', async () => {
  const { site, file, code } = await signInAt('<script>document.forms[0].submit()</script>', (paths) =>
    paths.includes('/'),
  );
  expect(code).toBe(0);
  expect((await read(file)).row('/members')?.status).toBe(200);
  expect(site.paths(/logout/)).toEqual([]);
  expect(readFileSync(file).includes('s3cr3t')).toBe(false);
});

test('without a login, nothing is crawled', async () => {
  const { site, code, stderr } = await signInAt('', (paths) => paths.includes('/login'));
  expect([code, stderr]).toEqual([1, expect.stringContaining('set no cookie')]);
  expect(stderr).toMatch(/Google’s sign-in refuses it.*--cookie/);
  expect(site.paths(/robots/)).toEqual([]);
});
