import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { areComparable, findMainAudit } from '../../../src-shared/audit-scopes.ts';
import { Caller } from '../../../src-shared/roles.ts';
import { type Move, Recurrence, type SchedulesView } from '../../../src-shared/team/schedules.ts';
import { UserError } from '../../../src-shared/user-error.ts';
import { openJsonFile } from '../../store/json-file.ts';
import { breathe } from '../../store/turns.ts';
import { removeAudit } from '../audit-keeping.ts';
import { problemOf } from '../dispatcher.ts';
import { demandOf } from '../launcher.ts';
import { bindPlan } from '../plan-access.ts';
import type { ApiPart, Services } from '../services.ts';
import type { Budget } from './budget.ts';
import { dueRun, nextRun } from './calendar.ts';
import { findPileUps, spread } from './pile-ups.ts';
import { ranItsCourse, surplus } from './retention.ts';

/** Looking at the clock, unlike one long timer, is right after a sleep or a change of the time. */
const TICK_MS = 5_000;

const Entry = z.object({
  /** Its project's. The settings that it repeats are kept under this id too. */
  id: z.uuid(),
  recurrence: Recurrence,
  keep: z.int().min(1).nullable(),
  nextAt: z.iso.datetime(),
  modelAt: z.string(),
  /** Its audits reach no further than whoever saved it may. */
  by: Caller,
  threads: z.int(),
  chrome: z.boolean(),
  durationMs: z.number(),
  /** The audits that it started. It deletes no others. */
  audits: z.array(z.uuid()),
});
type Entry = z.infer<typeof Entry>;
const Stored = z.object({ version: z.literal(1), schedules: z.array(Entry) });

const iso = (at: number) => new Date(at).toISOString();
const timed = (recurrence: Recurrence) => ({ recurrence, nextAt: iso(nextRun(recurrence, Date.now())) });

/** A project's schedule puts its audits in the queue when they are due. */
export async function openSchedules(services: Services, budget: () => Budget) {
  const { host, projects, files, runs, launcher, emit } = services;
  const file = await openJsonFile(join(host.dataDir, 'schedules.json'), Stored, { version: 1, schedules: [] });
  const { data } = file;
  const find = (id: string) => data.schedules.find((schedule) => schedule.id === id);
  const hasProject = ({ id }: Entry) => projects.all().some((project) => project.id === id);
  const current = () => data.schedules.filter(hasProject);
  let timer: NodeJS.Timeout | undefined;
  let ticking = Promise.resolve();

  const view = (): SchedulesView => ({
    schedules: current().map(({ id, recurrence, keep, nextAt, modelAt }) => ({
      id,
      recurrence,
      keep,
      nextAt,
      modelAt,
    })),
    pileUps: findPileUps(current(), budget(), Date.now()),
  });
  const announce = () => emit({ type: 'schedules', ...view() });

  async function save(): Promise<void> {
    await file.write();
    announce();
  }

  async function remove(id: string): Promise<void> {
    if (!find(id)) return;
    data.schedules = data.schedules.filter((schedule) => schedule.id !== id);
    await files.remove(id);
    await save();
  }

  async function run(schedule: Entry): Promise<void> {
    const { site } = projects.project(schedule.id);
    const id = randomUUID();
    schedule.audits = [...schedule.audits.filter(projects.has), id];
    try {
      await launcher.start(await files.plan(schedule.id), schedule.by, { id, scheduled: true, mayLower: true });
    } catch (error) {
      if (find(schedule.id)) await launcher.queue.failedBefore({ id, site }, problemOf(error));
    }
  }

  async function tick(): Promise<void> {
    for (const schedule of data.schedules) {
      if (!hasProject(schedule)) await remove(schedule.id);
      const { isDue, nextAt } = dueRun(schedule.recurrence, Date.parse(schedule.nextAt), Date.now());
      if (!isDue || !find(schedule.id)) continue;
      schedule.nextAt = iso(nextAt);
      // While its last audit still waits or runs, another would only lengthen the queue.
      if (!schedule.audits.some(launcher.queue.has)) await run(schedule);
      await save();
    }
  }

  function tickInTurn(): Promise<void> {
    ticking = ticking.then(tick).catch(console.error);
    return ticking;
  }

  const api: ApiPart<'schedules'> = {
    'schedules.list': async () => view(),
    'schedules.delete': ({ id }) => remove(id),

    async 'schedules.save'({ id, recurrence, keep, model }, by) {
      const project = projects.project(id);
      const known = find(id);
      if (known && !model) {
        await launcher.vet(await files.plan(id));
        Object.assign(known, timed(recurrence), { keep, by });
        return save();
      }
      const audit = model ? project.audits.find((other) => other.id === model) : findMainAudit(project);
      if (!audit && !model)
        throw new UserError('This project has only migration tests. Audit the site first, or choose a test to repeat.');
      if (!audit) throw new UserError('Choose an audit of the same project to repeat.');
      if (audit.sample) throw new UserError('The sample site never changes, so it cannot be scheduled.');
      // A copy, so that a colleague's later audit of the site cannot change what runs in this caller's name.
      const plan = bindPlan(await launcher.getRepeatPlan(audit.id));
      await launcher.vet(plan);
      const durationMs = (await launcher.notesOf(audit.id)).state.tallies.elapsedMs;
      await files.savePlan(id, plan);
      const fields = { ...timed(recurrence), keep, by, ...demandOf(plan), durationMs, modelAt: audit.startedAt };
      const existing = find(id);
      if (existing) Object.assign(existing, fields);
      else data.schedules.push({ id, audits: [], ...fields });
      await save();
    },

    async 'schedules.proposeSpread'() {
      const now = Date.now();
      const moves: Move[] = [];
      for (const move of spread(current(), budget(), now)) {
        moves.push(move);
        await breathe();
      }
      const moved = current().map((schedule) => ({ ...schedule, ...moves.find(({ id }) => id === schedule.id) }));
      return { moves, pileUpsLeft: findPileUps(moved, budget(), now).length };
    },

    async 'schedules.move'({ moves }) {
      for (const { id, recurrence } of moves) Object.assign(find(id) ?? {}, timed(recurrence));
      await save();
    },
  };

  return {
    api,
    announce,

    /** Resolves once the schedule can queue no further audit. */
    async delete(id: string): Promise<void> {
      await remove(id);
      await ticking;
    },

    /** Makes up what was missed, then watches the clock. */
    start(): Promise<void> {
      timer = setInterval(tickInTurn, TICK_MS).unref();
      return tickInTurn();
    },

    /** Learns how long an audit of a schedule took, and deletes what that schedule no longer keeps. */
    async ended(id: string): Promise<void> {
      const schedule = data.schedules.find(({ audits }) => audits.includes(id));
      if (!schedule || !projects.has(id) || !ranItsCourse(projects.audit(id))) return;
      schedule.durationMs = runs.live(id)?.progress.elapsedMs ?? schedule.durationMs;
      await save();
      if (schedule.keep === null) return;
      // The schedule may have repeated an audit of another scope before, whose results this one does not replace.
      const comparable = schedule.audits
        .filter(projects.has)
        .map(projects.audit)
        .filter((audit) => areComparable(audit, projects.audit(id)));
      for (const old of surplus(comparable, schedule.keep)) {
        if (!launcher.queue.has(old.id)) await removeAudit(services, old.id);
      }
    },

    async close(): Promise<void> {
      clearInterval(timer);
      await ticking;
    },
  };
}
