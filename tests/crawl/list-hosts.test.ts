import { writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { audit, cli, scratch } from '../support/audit.ts';
import { redirect, type Site, serve } from '../support/site.ts';

const ROUTES = { '/a': 'A', '/b': 'B', '/old': redirect('/a') };
const getHost = ({ port }: Site) => `127.0.0.1:${port}`;
const getSecrets = ({ hits }: Site) =>
  new Set(hits.flatMap(({ headers }) => [headers.authorization ?? [], headers.cookie ?? []].flat()));

test('entries with no scheme take the one that their own host answers on', async () => {
  const [dead, first, second] = [await serve({}), await serve(ROUTES), await serve(ROUTES)];
  dead.close();
  const list = [`${getHost(dead)}/a`, `${first.url}a`, `${getHost(first)}/b`, `${getHost(second)}/a`];
  const { urls } = await audit('', { source: 'list', list, checkExternal: false });
  const working = urls.filter(({ status }) => status === 200).map(({ url }) => url);
  expect(working.toSorted()).toEqual([`${first.url}a`, `${first.url}b`, `${second.url}a`].toSorted());
  expect(urls).toHaveLength(4);
});

test('an entry written with https:// keeps it beside entries with no scheme', async () => {
  const site = await serve(ROUTES);
  const list = [`${getHost(site)}/a`, `https://${getHost(site)}/b`];
  const { row } = await audit('', { source: 'list', list });
  expect([row('/a')?.status, row(`https://${getHost(site)}/b`)?.status]).toEqual([200, 0]);
});

test('a migration test finds the scheme of each host', async () => {
  const [first, second, map] = [await serve(ROUTES), await serve(ROUTES), scratch('csv')];
  await writeFile(map, `from,to\n${getHost(first)}/old,/a\n${getHost(second)}/old,/a\n`);
  const { code, stdout } = await cli('test-migration', map, '--strict', '--out', scratch());
  expect(stdout).toMatch(/2 {2}ok/);
  expect(code).toBe(0);
});

test('credentials go only to the first host, and a login in an entry never to another host', async () => {
  const [first, second] = [await serve(ROUTES), await serve(ROUTES)];
  const list = [`${getHost(first)}/a`, `http://bob:two@${getHost(second)}/a`, `http://ann:one@${getHost(first)}/b`];
  await audit('', { source: 'list', list }, { cookies: 'session=1' });
  expect(getSecrets(first)).toEqual(new Set([`Basic ${btoa('ann:one')}`, 'session=1']));
  expect(second.paths()).toContain('/a');
  expect(getSecrets(second)).toEqual(new Set());
});
