import { findBaseAudit, getScope } from '../../../src-shared/audit-scopes.ts';
import { isAtLeast, type Severity } from '../../../src-shared/checks.ts';
import type { AuditState } from '../../../src-shared/projects.ts';
import { auditsBefore } from '../../../src-shared/projects.ts';
import type { AlertSettings } from '../../../src-shared/team/alerts.ts';
import type { FailedStart } from '../../../src-shared/team/queue.ts';
import { counted } from '../../../src-shared/words.ts';
import type { Services } from '../services.ts';
import { ranItsCourse } from './retention.ts';

export interface NewProblem {
  check: string;
  title: string;
  severity: Severity;
  urls: number;
}

/** Also the body of the webhook. */
export interface Alert {
  event: 'safeguard' | 'failed' | 'new-problems' | 'test';
  site: string | null;
  audit: string | null;
  title: string;
  message: string;
  problems: NewProblem[];
}

export const TEST_ALERT: Alert = {
  event: 'test',
  site: null,
  audit: null,
  title: 'Alerts from Sitewalk reach you',
  message: 'This is a test. Nothing is wrong.',
  problems: [],
};

export function failedStartAlert({ id, site, problem: { message } }: FailedStart): Alert {
  return { event: 'failed', site, audit: id, title: `The audit of ${site} could not start`, message, problems: [] };
}

/** Compares with the last comparable audit that ran to its end. In a site's first audit, every problem is new. */
async function newProblems({ projects, judgements }: Services, id: string) {
  const project = projects.ownerOf(id);
  const base = findBaseAudit(project, id, ranItsCourse);
  const { kind } = getScope(projects.audit(id));
  const isFirstAudit = kind === 'site' || (kind !== 'migration' && auditsBefore(project, id).length === 0);
  // The findings of a one-off list or section are not news about a site that was audited before.
  if (!base && !isFirstAudit) return { base, problems: [] };
  const { checks } = await judgements.read(id, (results) => results.overview());
  const changes = base && (await judgements.compare(base.id, id, (comparison) => comparison.summary()));
  const problems = checks.map(({ id: check, title, severity, outcome }): NewProblem => {
    const affected = outcome.kind === 'ran' ? outcome.affected : 0;
    const urls = changes ? (changes.checks.find((changed) => changed.check === check)?.new ?? 0) : affected;
    return { check, title, severity, urls };
  });
  return { base, problems: problems.filter(({ urls }) => urls > 0) };
}

/** The alert that an audit's ending deserves under these settings, if any. */
export async function endingAlert(
  services: Services,
  id: string,
  state: AuditState,
  settings: AlertSettings,
): Promise<Alert | null> {
  const { sample, siteUrl } = services.projects.audit(id);
  if (sample) return null;
  const site = new URL(siteUrl).host;
  const alert = (event: Alert['event'], title: string, message: string, problems: NewProblem[] = []) => {
    return { event, site, audit: id, title, message, problems };
  };
  if (state.kind === 'safeguard' && settings.onSafeguard) {
    return alert('safeguard', `The safeguard paused the audit of ${site}`, state.message);
  }
  if ((state.kind === 'failed' || state.kind === 'blocked') && settings.onFailure) {
    return alert('failed', `The audit of ${site} failed`, state.message);
  }
  if (!ranItsCourse({ state }) || !settings.onNewProblems) return null;
  const { base, problems } = await newProblems(services, id);
  const grave = problems.filter(({ severity }) => isAtLeast(severity, settings.leastSeverity));
  if (grave.length === 0) return null;
  const message = base
    ? `The audit of ${base.startedAt.slice(0, 10)} did not have these findings.`
    : 'This is the first audit of the site, so every finding is new.';
  return alert('new-problems', `The audit of ${site} found ${counted(grave.length, 'new problem')}`, message, grave);
}
