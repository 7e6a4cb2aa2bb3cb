import { type AuditRecord, auditsBefore, type Project } from './projects.ts';
import type { AuditScope } from './settings.ts';

/** In order of how well an audit of that kind represents its site. */
const KIND_LABELS: Record<AuditScope['kind'], string> = {
  site: 'Whole site',
  staging: 'Staging site',
  sitemaps: 'Sitemaps only',
  section: 'Section',
  list: 'URL list',
  migration: 'Migration test',
};
export const WHOLE_SITE: AuditScope = { kind: 'site', key: 'site', section: '', hasLimit: false };

export const getScope = (audit: AuditRecord): AuditScope => audit.scope ?? WHOLE_SITE;

export const areComparable = (a: AuditRecord, b: AuditRecord): boolean => getScope(a).key === getScope(b).key;

/** Whether the audit read a page. One that is running or was interrupted has no summary yet. */
export const hasScore = ({ summary }: AuditRecord): boolean => typeof summary?.health === 'number';

/** Whether the crawl ended before it had covered its scope, or may have been cut off by a page or depth limit. */
export const isPartial = (audit: AuditRecord): boolean =>
  audit.state.kind !== 'finished' || (getScope(audit).hasLimit && !audit.summary?.complete);

export const formatScope = ({ kind, section }: AuditScope): string =>
  kind === 'section' && section ? `${KIND_LABELS.section} ${section}` : KIND_LABELS[kind];

export function getAuditLabel(audit: AuditRecord): string {
  const scope = getScope(audit);
  if (scope.kind !== 'site' || !audit.summary) return formatScope(scope);
  if (!hasScore(audit)) return 'No page read';
  return isPartial(audit) ? 'Part of the site' : formatScope(scope);
}

/** Groups `audits` into series of comparable ones, the most representative series first. Keeps their order. */
export function groupComparableAudits(audits: AuditRecord[]): [AuditRecord, ...AuditRecord[]][] {
  const kinds = Object.keys(KIND_LABELS);
  const getRank = ([audit]: [AuditRecord, ...AuditRecord[]]) => kinds.indexOf(getScope(audit).kind);
  const groups = Map.groupBy(audits, (audit) => getScope(audit).key).values();
  return ([...groups] as [AuditRecord, ...AuditRecord[]][]).sort((a, b) => getRank(a) - getRank(b));
}

/** The audit that a project repeats and schedules by default. Undefined if it has only migration tests. */
export function findMainAudit({ audits }: Project): AuditRecord | undefined {
  const [series = []] = groupComparableAudits(audits.filter((audit) => getScope(audit).kind !== 'migration'));
  const candidates = series.filter((audit) => !audit.summary || hasScore(audit));
  return candidates.find((audit) => !getScope(audit).hasLimit || !isPartial(audit)) ?? candidates[0] ?? series[0];
}

/** The earlier audit that audit `id` is compared with by default: the newest comparable one that passes `isEligible`. */
export function findBaseAudit(
  project: Project,
  id: string,
  isEligible = (audit: AuditRecord) => audit.state.kind !== 'running',
): AuditRecord | undefined {
  const audit = project.audits.find((other) => other.id === id);
  if (!audit) return undefined;
  const earlier = auditsBefore(project, id).filter(
    (other) => isEligible(other) && areComparable(audit, other) && (!other.summary || hasScore(other)),
  );
  // Against a partial audit, all the rest of the site would look new.
  return (isPartial(audit) ? undefined : earlier.find((other) => !isPartial(other))) ?? earlier[0];
}
