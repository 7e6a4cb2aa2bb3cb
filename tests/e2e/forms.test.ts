import { expect, test, vi } from 'vitest';
import { WAIT_OPTIONS } from '../support/app.ts';
import { links, redirect, serve, tree } from '../support/site.ts';
import { openSession } from './session.ts';

const { user, prepare, url } = await openSession();
const { page } = user;

const getFieldValue = (label: string) =>
  page
    .locator(`xpath///input[@id=//label[normalize-space()="${label}"]/@for]`)
    .map((input) => (input as HTMLInputElement).value)
    .wait();

test('a refused password is not sent to the next site that is typed', async () => {
  const [first, second] = await Promise.all([serve(() => ({ status: 401 })), serve(tree(1))]);
  await prepare(first.url);
  await user.press('Access');
  await user.fill('User name', 'me');
  await user.fill('Password', 'secret');
  await user.press('Start audit');
  await user.see('did not accept the login');
  await user.fill('Site address', second.url);
  await user.press('Start audit');
  await user.see('Change them for a new audit');
  expect(second.hits.filter(({ headers }) => headers.authorization)).toEqual([]);
});

test('changed settings reuse the stored login, and a later list does not become the schedule', async () => {
  const site = await serve(({ path, headers }) => {
    if (path === '/login') return '<title>Log in</title><input type="password">';
    return headers.cookie === 'session=secret' ? `<title>${path}</title>${links('/members')}` : redirect('/login', 302);
  });
  await prepare(site.url);
  await user.press('Access');
  await user.fill('Cookies', 'session=secret');
  await user.press('Start audit');
  await user.press('Change them for a new audit');
  await user.press('Limits');
  await user.fill('Page limit', '1.000');
  await user.press('Start audit');
  await user.see('Change them for a new audit');
  expect(site.hits.filter(({ path, headers }) => path === '/' && !headers.cookie)).toEqual([]);
  await user.see('At most 1,000 pages');

  await user.press('Change them for a new audit');
  await user.select('Find URLs by', 'list');
  await user.fill('URL list', `${site.url}members`);
  await user.press('Start audit');
  await user.see('URL list', '.audit-head');
  await user.press('Changes');
  await user.see('no earlier audit of the same kind');
  await page.locator('.sidebar-projects a[aria-current="true"]').click();
  await user.see('2 comparable audits');
  await user.press('Add a schedule');
  await user.see('Audit to repeat');
  await user.press('Save schedule');
  await user.see('Whole site · Keeps every audit');
});

test('an invalid number blocks Start and Resume wherever its field is, and paused pacing survives a reload', async () => {
  const site = await serve(tree(500));
  await prepare(site.url, '1,000');
  await user.press('Settings');
  await user.press('Start audit');
  await user.see('Rate limit is not valid. “1,000” has two readings.');
  expect(site.hits).toEqual([]);
  await user.press('Settings');
  await user.press('Speed');
  await user.fill('Rate limit', '0,5');
  await user.see('Up to 0.5 pages a second');
  await user.press('Start audit');
  await user.press('Pause');
  await user.see('Changes apply on resuming');

  await user.fill('Rate limit', 'slow');
  await user.press('Resume');
  await user.see('Not resumed. Rate limit is not valid.');
  await user.fill('Rate limit', '0,25');
  await vi.waitUntil(async () => (await getFieldValue('Rate limit')) === '0.25', WAIT_OPTIONS);
  await page.reload();
  expect(await getFieldValue('Rate limit')).toBe('0.25');
  await user.press('Resume');
  await user.see('Changes apply at once');
  expect(await getFieldValue('Rate limit')).toBe('0.25');
  await user.press('Stop');
  await user.see('stopped early');
});

test('a double click in the queue cancels one audit, and Undo puts it back', async () => {
  for (const status of ['Changes apply at once', 'is queued', 'is queued', 'is queued']) {
    await prepare((await serve(tree(500))).url, '0.5');
    await user.press('Start audit');
    await user.see(status);
  }
  await user.press('See the queue');
  await user.see('Waiting · 3');
  const getWaitingSites = () => user.texts('[aria-label="Waiting"] strong');
  const sites = await getWaitingSites();
  const button = await page.locator('[aria-label="Take out of the queue"]').waitHandle();
  await button.hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await vi.waitUntil(async () => (await getWaitingSites()).length < 3, WAIT_OPTIONS);
  }
  await user.press('Undo');
  await user.see('Waiting · 3');
  expect(await getWaitingSites()).toEqual(sites);
});

test('unsaved server settings survive navigation', async () => {
  await page.goto(`${url}#/team/settings/capacity`);
  await user.fill('Most pages in one audit', '2,500');
  await user.press('Alerts');
  await user.fill('Mail server', 'smtp.example.com');
  await user.press('Capacity');
  expect(await getFieldValue('Most pages in one audit')).toBe('2500');
  await user.press('Alerts');
  expect(await getFieldValue('Mail server')).toBe('smtp.example.com');
});
