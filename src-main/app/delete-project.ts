import { getStartAddress, getTypedHost } from '../../src-shared/credentials.ts';
import type { Project } from '../../src-shared/projects.ts';
import { removeAudit } from './audit-keeping.ts';
import type { Services } from './services.ts';

/** The queue knows an audit by its typed address, which may redirect to the project's site from another host. */
async function getQueueSites({ projects, files }: Services, project: Project): Promise<Set<string>> {
  const sites = new Set([project.site]);
  for (const { id } of [project, ...project.audits]) {
    const settings = await files.askedSettings(id);
    if (settings) sites.add(getTypedHost(getStartAddress(settings)).replace(/^www\./, ''));
  }
  for (const other of projects.all()) if (other !== project) sites.delete(other.site);
  return sites;
}

/** Deletes a project, after everything that would create it again: its schedule, and its queued and starting audits. */
export async function deleteProject(
  services: Services,
  id: string,
  deleteSchedule: (id: string) => Promise<void>,
): Promise<void> {
  const { projects, launcher } = services;
  const project = projects.project(id);
  const sites = await getQueueSites(services, project);
  await deleteSchedule(id);
  await launcher.cancelAll((job) => sites.has(job.site) || project.audits.some((audit) => audit.id === job.id));
  for (const audit of project.audits) if (projects.has(audit.id)) await removeAudit(services, audit.id);
}
