import { MAX_ROWS_SHOWN } from '../../src-shared/api/jobs.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { countVerdicts } from '../analysis/migration.ts';
import { exportRows } from '../export/export-rows.ts';
import { parseFile } from '../import/parse-file.ts';
import { planMigration } from '../jobs/migration-plan.ts';
import { REHEARSAL_COLUMNS, rehearse } from '../jobs/rehearsal.ts';
import { importTraffic, queueUnmet, removeTraffic, setTrafficWeights, unmetUrls } from '../jobs/traffic.ts';
import { redirectsApi } from './redirects-api.ts';
import { type ApiPart, fileNameFor, type Services } from './services.ts';

/** Traffic data, migrations, rehearsals, stored pages and signing in. */
export function jobsApi(services: Services): ApiPart<'jobs'> {
  const { host, projects, shelf, judgements, emit } = services;
  const signingIn = new Map<string, AbortController>();
  const rehearsed = (id: string, robots: string) =>
    judgements.read(id, ({ site }) => rehearse(site, Buffer.from(robots)));

  /** Changes an audit's file, then its summary and what is on screen. */
  async function change<Value>(id: string, job: (file: string) => Promise<Value>): Promise<Value> {
    await judgements.bringUpToDate(id);
    const value = (await shelf.edit(id, job)) as Value;
    await projects.update(id, { summary: null });
    await judgements.bringUpToDate(id);
    emit({ type: 'revised' });
    return value;
  }

  return {
    ...redirectsApi(services),

    'jobs.state': ({ id }) =>
      judgements.read(id, async ({ site }) => ({
        traffic: site.traffic,
        unmet: site.isSample ? 0 : (await unmetUrls(site)).length,
        verdicts: site.settings.expected.length > 0 ? await countVerdicts(site) : null,
      })),

    async 'jobs.importTraffic'({ id, base64, encoding, decimalMark, ...options }) {
      // Parsed first, so that the audit stays readable meanwhile.
      const data = await parseFile('traffic', Buffer.from(base64, 'base64'), { encoding, decimalMark });
      return change(id, (file) => importTraffic(file, data, options));
    },
    'jobs.setTrafficWeights': ({ id, ...options }) => change(id, (file) => setTrafficWeights(file, options)),
    'jobs.removeTraffic': ({ id, name }) => change(id, (file) => removeTraffic(file, name)),

    async 'jobs.queueUnmet'({ id }) {
      projects.audit(id);
      if (await shelf.edit(id, queueUnmet)) await projects.update(id, { state: { kind: 'paused' } });
    },

    'jobs.planMigration': async ({ base64, encoding, site }) =>
      planMigration(await parseFile('urlPairs', Buffer.from(base64, 'base64'), { encoding }), site),

    async 'jobs.rehearse'({ id, robots, effect }) {
      const { rows, ...rest } = await rehearsed(id, robots);
      return { ...rest, rows: rows.filter((row) => row.effect === effect).slice(0, MAX_ROWS_SHOWN) };
    },

    'jobs.saveRehearsal': async ({ id, robots, format }) =>
      host.deliver(fileNameFor(projects.audit(id), `-rehearsal.${format}`), async (path) =>
        exportRows(
          { name: 'rehearsal', columns: REHEARSAL_COLUMNS, batches: [(await rehearsed(id, robots)).rows] },
          path,
        ),
      ),

    'jobs.source': ({ id, url }) =>
      judgements.read(id, async ({ site }) => (await import('../jobs/page-source.ts')).pageSource(site, url)),

    'jobs.extract': ({ id, add, remove }) =>
      change(id, async (file) => (await import('../jobs/extract-again.ts')).extractAgain(file, add, remove)),

    async 'jobs.signIn'({ address, ticket }) {
      if (!host.local)
        throw new UserError('A server has no screen to sign in on; give the cookies of your own browser.');
      const done = new AbortController();
      signingIn.set(ticket, done);
      const { captureLogin } = await import('../render/sign-in.ts');
      return captureLogin({ address, done: done.signal }).finally(() => signingIn.delete(ticket));
    },

    'jobs.finishSignIn': async ({ ticket }) => signingIn.get(ticket)?.abort(),
  };
}
