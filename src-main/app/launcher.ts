import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { LRUCache } from 'lru-cache';
import type { ReusableSettings } from '../../src-shared/api/workspace.ts';
import { containsSecrets } from '../../src-shared/credentials.ts';
import { DEFAULTS } from '../../src-shared/defaults.ts';
import {
  type AuditPlan,
  type AuditState,
  applyFix,
  type Credentials,
  canResume,
  type Fix,
} from '../../src-shared/projects.ts';
import type { Caller } from '../../src-shared/roles.ts';
import type { Access, PacingChange, Settings } from '../../src-shared/settings.ts';
import type { FailedStart, Placement } from '../../src-shared/team/queue.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { admitNamedHosts, guardFor } from '../crawl/reach.ts';
import { currentConfinement } from '../fetch/confinement.ts';
import { notesIn } from '../store/audit-file.ts';
import type { Notes } from '../store/notes.ts';
import { type AuditRun, resumeAudit, startAudit } from './audit-run.ts';
import { computeScope } from './audit-scope.ts';
import { startDemo } from './demo.ts';
import { assertLoginPresent, bindPlan, inheritAccess, parseStartAddress } from './plan-access.ts';
import { SAMPLE_SITE, siteOf } from './projects.ts';
import type { CoreServices } from './services.ts';
import { capNotes, capped, spentCap } from './team/caps.ts';
import { type Job, openQueue } from './team/queue.ts';
import type { ServerSettingsFile } from './team/server-settings.ts';

const RUNNING = { state: { kind: 'running' }, summary: null } as const;
const CAP_CHECK_MS = 250;
const UNDO_CACHE = { max: 20, ttl: 60_000, ttlAutopurge: true };

const getTypedUrl = (settings: Settings): string => parseStartAddress(settings).candidates[0];

export const demandOf = ({ settings, access }: AuditPlan) => ({
  threads: settings.threads,
  chrome: settings.crawler !== 'html' && access.chromeEndpoints.length === 0,
});

export interface StartOptions {
  id?: string;
  /** Gives up while the site has not answered yet. */
  signal?: AbortSignal;
  /** Nobody waits for the answer, so a failure is listed with the queue and raises an alert. */
  scheduled?: boolean;
  /** The threads were chosen on another day, so too many are lowered and not refused. */
  mayLower?: boolean;
  /** The audit whose stored credentials and proxy are reused, if it started on the same host. */
  accessFrom?: string;
}

/** The one way to start or resume an audit: checks what the caller may do, then queues it. */
export async function openLauncher(services: CoreServices, server: ServerSettingsFile) {
  const { host, projects, files, shelf, runs, emit } = services;
  const events = new EventEmitter<{ ended: [id: string, state: AuditState]; failed: [FailedStart] }>();
  /** What came with a request. The files hold it too, unless the keychain refused. */
  const given = new Map<string, { access: Access; settings?: Settings; signal?: AbortSignal }>();
  /** By audit id: aborts a start that is still waiting for the site. */
  const startControllers = new Map<string, AbortController>();
  /** Cancelled jobs that can be restored. `plan` is null for a job that has no stored plan of its own. */
  const cancelledJobs = new LRUCache<string, { job: Job; index: number; plan: AuditPlan | null }>(UNDO_CACHE);

  const notesOf = async (id: string) => runs.get(id)?.file.notes ?? ((await shelf.edit(id, notesIn)) as Notes);

  /** `Line` enforces the reach. Asking now spares the user a refusal after hours in the queue. */
  async function vet({ settings, access }: AuditPlan, startUrl?: string): Promise<void> {
    if (access.chromePath && !host.local) throw new UserError('Only the desktop app can choose a program to run.');
    if (!currentConfinement()) return;
    const list = settings.list.filter(Boolean).map((entry) => (entry.includes('://') ? entry : `http://${entry}`));
    await admitNamedHosts(guardFor(access), startUrl ?? getTypedUrl(settings), { ...settings, list });
  }

  async function beginNew({ id, sample, site, threads }: Job, shutdown: AbortSignal): Promise<AuditRun> {
    // Where the address leads to another project's site, the audit is judged again when it ends.
    const target = { file: files.audit(id), overwrite: true, rules: projects.rulesOf(site) };
    if (sample) return startDemo(target, threads);
    const { settings: known, access: secrets, signal: cancel } = given.get(id) ?? {};
    const { settings: asked, access } = known && secrets ? { settings: known, access: secrets } : await files.plan(id);
    const settings = { ...asked, ...capped(asked, server.current()), threads };
    const signal = AbortSignal.any(cancel ? [cancel, shutdown] : [shutdown]);
    return startAudit({ ...target, settings, access, signal }).catch((error: unknown) => {
      throw signal.aborted ? new UserError('The audit was cancelled before it began.') : error;
    });
  }

  async function beginAgain({ id, pacing, threads }: Job): Promise<AuditRun> {
    const access = given.get(id)?.access ?? (await files.requireAccess(id));
    const run = await resumeAudit({ file: files.audit(id), pacing: { ...pacing, threads }, access });
    const { settings } = run.file.notes.origin;
    const watch = setInterval(() => spentCap(run.progress(), settings, server.current()) && run.stop(), CAP_CHECK_MS);
    return { ...run, done: run.done.finally(() => clearInterval(watch)) };
  }

  async function begin(job: Job): Promise<void> {
    const { id, sample, by } = job;
    const isNew = !projects.has(id);
    const controller = new AbortController();
    startControllers.set(id, controller);
    if (job.halted) controller.abort();
    await server.onBehalfOf(by, () =>
      runs.launch(id, {
        begin: (shutdown) =>
          (isNew ? beginNew(job, AbortSignal.any([shutdown, controller.signal])) : beginAgain(job)).finally(() => {
            given.delete(id);
            startControllers.delete(id);
          }),
        record({ siteUrl, file }) {
          if (!isNew) return projects.update(id, { ...RUNNING, pendingPacing: undefined });
          const scope = computeScope(file.notes.origin.settings);
          return projects.add({ id, siteUrl, sample, scope, startedAt: new Date().toISOString(), ...RUNNING });
        },
        ended(state) {
          queue.ended(id, state.kind === 'paused');
          events.emit('ended', id, state);
        },
      }),
    );
    // It was paused or stopped while it was getting ready.
    if (job.halted) runs.pause(id);
  }

  async function dropped(id: string): Promise<void> {
    given.delete(id);
    if (!projects.has(id)) await files.remove(id);
  }

  const queue = await openQueue(host, {
    budget: server.budget,
    begin,
    dropped,
    announce: (view) => emit({ type: 'queue', queue: view }),
    failed(failure) {
      const { id, site, problem } = failure;
      emit({
        type: 'alert',
        id,
        title: `The audit of ${site} could not start`,
        message: problem.message,
        urgent: true,
      });
      events.emit('failed', failure);
    },
  });

  /** The plan of audit `id` as it was requested, with the pacing that it last ran at. */
  async function readPlan(id: string) {
    projects.audit(id);
    const { origin, state } = await notesOf(id);
    // The file's own settings include the server's caps of that day, which the user did not request.
    const settings = { ...((await files.askedSettings(id)) ?? origin.settings), ...state.pacing };
    return { plan: { settings, access: await files.access(id) }, origin };
  }

  async function addStoredAccess(plan: AuditPlan, sourceId: string): Promise<AuditPlan> {
    const { plan: stored, origin } = await readPlan(sourceId);
    const merged = inheritAccess(plan, stored, origin.startUrl);
    if (origin.usedCredentials) assertLoginPresent(merged, stored);
    return merged;
  }

  async function labelAudit(id: string): Promise<void> {
    await projects.update(id, { scope: computeScope((await notesOf(id)).origin.settings) });
  }

  return {
    queue,
    events,
    vet,
    notesOf,
    labelAudit,

    /** Labels the records that have no scope. An unreadable file reports its error when the user opens it. */
    async labelAllAudits(): Promise<void> {
      for (const { id, scope } of projects.all().flatMap(({ audits }) => audits)) {
        if (!scope) await labelAudit(id).catch(() => undefined);
      }
    },

    /** Resolves once the site has answered, or at once if the audit has to wait. Until it runs it has no record. */
    async start(requested: AuditPlan, by: Caller, options: StartOptions = {}): Promise<Placement> {
      const { id = randomUUID(), signal, scheduled = false, mayLower, accessFrom } = options;
      const merged = accessFrom ? await addStoredAccess(requested, accessFrom) : requested;
      if (!scheduled) await vet(merged);
      const plan = bindPlan(merged);
      const site = siteOf(getTypedUrl(plan.settings));
      try {
        await files.savePlan(id, plan);
        given.set(id, { ...plan, signal });
        const order = { id, site, by, scheduled, ...demandOf(plan), notes: capNotes(plan.settings, server.current()) };
        return await queue.submit(order, mayLower);
      } catch (error) {
        await dropped(id);
        throw error;
      }
    },

    demo: (by: Caller): Promise<Placement> =>
      queue.submit({ id: randomUUID(), site: SAMPLE_SITE, sample: true, threads: DEFAULTS.threads, chrome: false, by }),

    async resume(id: string, by: Caller, change: PacingChange = {}, credentials?: Credentials): Promise<Placement> {
      if (!canResume(projects.audit(id))) throw new UserError('This audit has nothing to resume.');
      if (queue.has(id)) throw new UserError('This audit is running or waiting already.');
      const { origin, state } = await notesOf(id);
      const pacing = { ...projects.audit(id).pendingPacing, ...change };
      const spent = state.ending.kind !== 'finished' && spentCap(state.tallies, origin.settings, server.current());
      if (spent) throw new UserError(`This audit has had the ${spent} that this server allows any one audit.`);
      const settings = { ...origin.settings, threads: pacing.threads ?? state.pacing.threads };
      await vet({ settings, access: await files.access(id) }, origin.startUrl);
      const access = await files.accessWith(id, credentials);
      given.set(id, { access });
      const order = { id, site: siteOf(origin.siteUrl), by, pacing, ...demandOf({ settings, access }) };
      return queue.submit(order, pacing.threads === undefined);
    },

    /** The plan for repeating audit `id` with `fix` applied. That also works for an audit that could not start. */
    async getRepeatPlan(id: string, fix: Fix = {}): Promise<AuditPlan> {
      const isFailedStart = queue.view().failures.some((failure) => failure.id === id) && !projects.has(id);
      if (isFailedStart) return applyFix(await files.plan(id), fix);
      const { plan, origin } = await readPlan(id);
      const fixed = applyFix(plan, fix);
      if (origin.usedCredentials && !fix.address && !fix.credentials) assertLoginPresent(fixed, plan);
      if (!fix.credentials) await files.requireAccess(id);
      return fixed;
    },

    async getReusableSettings(id: string): Promise<ReusableSettings> {
      const { plan, origin } = await readPlan(id);
      // The audit file has these without a `user:password@` part.
      const { address, list, sitemaps } = origin.settings;
      return {
        settings: { ...plan.settings, address, list, sitemaps },
        usedCredentials: origin.usedCredentials,
        hasStoredLogin: containsSecrets(bindPlan(plan).access),
        hasStoredProxy: plan.access.proxy !== '',
      };
    },

    /** Takes a waiting audit out of the queue so that `restore` can put it back, or dismisses a failed start. */
    async cancel(id: string): Promise<void> {
      const waiting = queue.findWaiting(id);
      if (waiting) {
        const { settings, access } = given.get(id) ?? {};
        const isNew = !projects.has(id) && !waiting.job.sample;
        const plan = settings && access ? { settings, access } : isNew ? await files.plan(id).catch(() => null) : null;
        if (plan || !isNew) cancelledJobs.set(id, { ...waiting, plan });
      }
      await queue.remove(id);
    },

    async restore(id: string): Promise<void> {
      const { job, index, plan } = cancelledJobs.get(id) ?? {};
      cancelledJobs.delete(id);
      const canRun = plan || job?.sample || (projects.has(id) && canResume(projects.audit(id)));
      if (!job || !canRun) throw new UserError('This audit can no longer be put back in the queue.');
      if (plan) {
        await files.savePlan(id, plan);
        given.set(id, plan);
      }
      await queue.insert(job, index ?? 0);
    },

    /** Cancels the matching waiting, starting and failed jobs for good, and stops the running ones. */
    async cancelAll(matches: (job: Pick<Job, 'id' | 'site'>) => boolean): Promise<void> {
      for (const [id, { job }] of [...cancelledJobs]) if (matches(job)) cancelledJobs.delete(id);
      await queue.removeAll(matches, (id) => {
        startControllers.get(id)?.abort();
        runs.get(id)?.stop();
      });
    },
  };
}
export type Launcher = Awaited<ReturnType<typeof openLauncher>>;
