import { expect, onTestFinished, test, vi } from 'vitest';
import { open, WAIT_OPTIONS } from '../support/app.ts';
import { siteForTest } from '../support/browser-site.ts';

const NINE_IN_BERLIN = { every: 'day', time: '09:00', timeZone: 'Europe/Berlin' } as const;

type App = Awaited<ReturnType<typeof open>>;

/** Sets the calendar and leaves every timer real. */
function setClock(to: string): void {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(to), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

const auditsOf = async (app: App) => (await app.projects()).flatMap(({ audits }) => audits);
const nextAt = async (app: App) => (await app.call('schedules.list', {})).schedules[0]?.nextAt;
const settled = (app: App) => vi.waitUntil(async () => (await app.queue()).audits.length === 0, WAIT_OPTIONS);

async function restartAt(app: App, moment: string): Promise<App> {
  await app.close();
  setClock(moment);
  const next = await open(app.dataDir);
  await settled(next);
  return next;
}

test('a schedule follows a daylight-saving change, makes a missed run up once, and deletes nothing', async () => {
  setClock('2027-03-27T12:00Z');
  let app = await open();
  const site = await siteForTest(1, ({ headers }, response) => !headers.cookie && response.writeHead(401).end());
  const plan = { settings: { address: site.url, rate: null }, access: { cookies: 'in=1' } };
  await app.ended((await app.call('audits.start', plan)).id);
  const id = (await app.projects())[0]?.id ?? '';
  await app.call('schedules.save', { id, recurrence: NINE_IN_BERLIN });
  expect(await nextAt(app)).toBe('2027-03-28T07:00:00.000Z');

  app = await restartAt(app, '2027-03-28T06:59Z');
  expect(await auditsOf(app)).toHaveLength(1);
  setClock('2027-03-28T07:00Z');
  await vi.waitUntil(async () => (await auditsOf(app)).length === 2, WAIT_OPTIONS);
  await settled(app);

  app = await restartAt(app, '2027-04-05T12:00Z');
  app = await restartAt(app, '2027-04-05T12:05Z');
  expect(await auditsOf(app)).toMatchObject(Array(3).fill({ state: { kind: 'finished' } }));
  expect(await nextAt(app)).toBe('2027-04-06T07:00:00.000Z');

  await app.call('projects.delete', { id });
  expect((await app.call('schedules.list', {})).schedules).toEqual([]);
  expect(await (await restartAt(app, '2027-04-07T12:00Z')).files()).toEqual([]);
});

test('keeping the last audit spares one made by hand, and a good one when the site has gone', async () => {
  setClock('2027-05-01T12:00Z');
  let app = await open();
  const site = await siteForTest(1);
  await app.audit(site.url);
  await app.call('schedules.save', { id: (await app.projects())[0]?.id ?? '', recurrence: NINE_IN_BERLIN, keep: 1 });
  app = await restartAt(app, '2027-05-02T12:00Z');
  app = await restartAt(app, '2027-05-03T12:00Z');
  site.close();
  app = await restartAt(app, '2027-05-04T12:00Z');
  expect((await app.queue()).failures).toMatchObject([
    { problem: { message: expect.stringContaining('Cannot reach') } },
  ]);
  expect((await auditsOf(app)).map(({ startedAt }) => startedAt.slice(0, 10))).toEqual(['2027-05-03', '2027-05-01']);
});

test('a time or a zone that does not exist is refused by name', async () => {
  const { call } = await open();
  const save = (change: object) =>
    call('schedules.save', { id: crypto.randomUUID(), recurrence: { ...NINE_IN_BERLIN, ...change } });
  await expect(save({ time: '24:00' })).rejects.toThrow('such as 02:30');
  await expect(save({ timeZone: 'Europe/Nowhere' })).rejects.toThrow('“time zone” cannot be used');
});
