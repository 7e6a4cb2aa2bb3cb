import { randomUUID } from 'node:crypto';
import { appendFile, copyFile, rm } from 'node:fs/promises';
import type { Api } from '../../src-shared/contract.ts';
import { canResume } from '../../src-shared/projects.ts';
import type { PacingChange } from '../../src-shared/settings.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { save } from '../export/destination.ts';
import { fileError } from '../store/files.ts';
import { adoptAudit, removeAudit } from './audit-keeping.ts';
import { type ApiPart, fileNameFor, type Services } from './services.ts';

type AuditsApi = ApiPart<'audits'> & Pick<Api, 'projects.rename'>;

/** Starting, steering and deleting audits. */
export function auditsApi(services: Services): AuditsApi {
  const { host, projects, files, judgements, runs, launcher } = services;
  const { queue } = launcher;
  const starting = new Map<string, AbortController>();
  const arriving = new Set<string>();

  async function savePendingPacing(id: string, pacing: PacingChange): Promise<void> {
    const audit = projects.audit(id);
    if (!runs.get(id) && !canResume(audit)) throw new UserError('This audit is no longer running.');
    const queueSaved = queue.isWaiting(id) ? queue.setPacing(id, pacing) : null;
    await Promise.all([queueSaved, projects.update(id, { pendingPacing: { ...audit.pendingPacing, ...pacing } })]);
  }

  return {
    async 'audits.start'({ ticket = randomUUID(), accessFrom, ...plan }, caller) {
      const cancel = new AbortController();
      starting.set(ticket, cancel);
      return launcher.start(plan, caller, { signal: cancel.signal, accessFrom }).finally(() => starting.delete(ticket));
    },

    'audits.cancelStart': async ({ ticket }) => starting.get(ticket)?.abort(),
    'audits.demo': (_, caller) => launcher.demo(caller),

    async 'audits.repeat'({ id, ...fix }, caller) {
      if (projects.has(id) && projects.audit(id).sample) return launcher.demo(caller);
      return launcher.start(await launcher.getRepeatPlan(id, fix), caller, { mayLower: true });
    },

    'audits.settings': ({ id }) => launcher.getReusableSettings(id),
    'audits.live': async ({ id }) => runs.live(id),

    async 'audits.pause'({ id }) {
      runs.pause(id);
      await queue.withdraw(id);
    },

    async 'audits.adjust'({ id, pacing }) {
      const run = runs.get(id);
      // During the analysis the crawl has saved its pacing already, and would lose the change.
      if (!run || run.progress().phase === 'analysing') return savePendingPacing(id, pacing);
      const saved = pacing.threads === undefined ? null : queue.setThreads(id, pacing.threads);
      run.adjust(pacing);
      await saved;
    },

    async 'audits.stop'({ id }) {
      const run = runs.get(id);
      const hasRecord = !queue.has(id) || projects.has(id);
      run?.stop();
      await queue.withdraw(id);
      if (!run && hasRecord && canResume(projects.audit(id))) await projects.update(id, { state: { kind: 'stopped' } });
    },

    'audits.resume': ({ id, pacing, credentials }, caller) => launcher.resume(id, caller, pacing, credentials),

    'audits.saveCopy': async ({ id }) =>
      host.deliver(fileNameFor(projects.audit(id), '.sitewalk'), (path) =>
        // Opening folds the write-ahead log of a killed audit into its file, and keeps a resume from changing it.
        judgements.read(id, () =>
          save([{ path, write: (draft) => copyFile(files.audit(id), draft) }], { audits: [files.audit(id)] }),
        ),
      ),

    async 'audits.import'({ id: known, base64, last }) {
      if (known && !arriving.delete(known)) throw new UserError('The transfer broke off, so open the file again.');
      const id = known ?? randomUUID();
      await appendFile(files.partial(id), base64, 'base64').catch(async (error: unknown) => {
        await rm(files.partial(id), { force: true });
        throw fileError('write', 'the uploaded audit', error);
      });
      if (last) await adoptAudit(services, id);
      else arriving.add(id);
      return { id };
    },

    'audits.delete': ({ id }) => removeAudit(services, id),
    'projects.rename': async ({ id, name }) => projects.rename(id, name),
  };
}
