import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Project } from '../../src-shared/projects.ts';
import { messageOf } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { notesIn } from '../store/audit-file.ts';
import { quarantineFile } from '../store/quarantine.ts';
import type { Workspace } from '../store/workspace.ts';
import { createAuditRecord } from './audit-keeping.ts';
import { siteOf } from './projects.ts';
import type { CoreServices } from './services.ts';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** The first three fields of a project, which often survive in a file that is no longer valid JSON. */
const PROJECT_HEADER = /"id": *"[\da-f-]{36}",\s*"name": *"(?:[^"\\]|\\.)*",\s*"site": *"[^"\\]*"/g;
const ProjectHeader = z.object({ id: z.uuid(), name: z.string(), site: z.string() });

const readText = (path: string) => readFile(path, 'utf8').catch(() => '');

/** The UUIDs that name the files of `directory` with this extension. */
async function listIds(directory: string, extension: string): Promise<string[]> {
  const names = await readdir(directory).catch(() => []);
  return names
    .filter((name) => name.endsWith(extension))
    .map((name) => name.slice(0, -extension.length))
    .filter((id) => z.uuid().safeParse(id).success);
}

function findProjectHeaders(damagedText: string): z.infer<typeof ProjectHeader>[] {
  return [...damagedText.matchAll(PROJECT_HEADER)].flatMap(([fields]) => {
    try {
      return ProjectHeader.parse(JSON.parse(`{${fields}}`));
    } catch {
      return [];
    }
  });
}

/** Schedules and report options are stored under their project's id, so a rebuilt project must get its old id back. */
async function restoreProjectIds(services: CoreServices, rebuilt: Project[], damagedText: string): Promise<void> {
  const { host, projects, files } = services;
  const candidates: { id: string; name?: string; site: string }[] = findProjectHeaders(damagedText);
  const isUnused = (id: string) => !projects.all().some((project) => project.id === id);
  for (const id of new Set((await readText(join(host.dataDir, 'schedules.json'))).match(UUID))) {
    const settings = existsSync(files.audit(id)) ? undefined : await files.askedSettings(id).catch(() => undefined);
    const address = (settings?.source === 'list' ? settings.list.find(Boolean) : settings?.address) ?? '';
    const url = URL.parse(address.includes('://') ? address : `https://${address}`);
    if (url) candidates.push({ id, site: siteOf(url.href) });
  }
  const reportsDirectory = join(host.dataDir, 'reports');
  for (const id of await listIds(reportsDirectory, '.json')) {
    // The options hold notes by audit id.
    const auditId = (await readText(join(reportsDirectory, `${id}.json`))).match(UUID)?.find(projects.has);
    if (auditId) candidates.push({ id, site: projects.ownerOf(auditId).site });
  }
  for (const project of rebuilt) {
    const match = candidates.find(({ id, site }) => site === project.site && isUnused(id));
    if (match) Object.assign(project, match);
  }
}

/** The schedule and report options of an unknown project are about to be deleted. Returns the names of the copies. */
async function quarantineOrphans({ host, projects }: CoreServices): Promise<string[]> {
  const isOrphan = (id: string) => !projects.all().some((project) => project.id === id);
  const reportIds = await listIds(join(host.dataDir, 'reports'), '.json');
  const paths = reportIds.filter(isOrphan).map((id) => join(host.dataDir, 'reports', `${id}.json`));
  const schedulesPath = join(host.dataDir, 'schedules.json');
  const schedules = [...(await readText(schedulesPath)).matchAll(/"id": *"([^"]+)"/g)];
  if (schedules.some(([, id = '']) => isOrphan(id))) paths.unshift(schedulesPath);
  return Promise.all(paths.map(async (path) => (await quarantineFile(path)).copyName));
}

/** Lists the audit files that `workspace.json` lacks, and after damage drops the records that have no file. */
export async function reconcileWorkspace(
  services: CoreServices,
  workspace: Workspace,
  addNotice: (message: string) => void,
): Promise<void> {
  const { host, projects, files, judgements } = services;
  const { recovery } = workspace;
  const fileIds = new Set(await listIds(join(host.dataDir, 'audits'), '.sitewalk'));
  const found = [];
  for (const id of fileIds) {
    if (projects.has(id)) continue;
    try {
      const notes = await notesIn(files.audit(id));
      found.push({ ...createAuditRecord(id, files.audit(id), notes), isAnalysed: notes.checks !== undefined });
    } catch (error) {
      // The file stays and is tried at every start, but only the recovery reports it.
      if (recovery)
        addNotice(`An audit could not be listed again, and its file was left as it is. ${messageOf(error)}`);
    }
  }
  if (!recovery && found.length === 0) return;

  const knownProjects = new Set(projects.all());
  // Newest first, since a rebuilt project takes the rules of its first audit.
  found.sort((a, b) => b.record.startedAt.localeCompare(a.record.startedAt));
  const saves = found.map(({ record, rules }) => projects.add(record, rules));
  const staleRecords = projects.all().flatMap(({ audits }) => audits.filter(({ id }) => !fileIds.has(id)));
  if (recovery) saves.push(...staleRecords.map(({ id }) => projects.remove(id)));
  await Promise.all(saves);
  const rebuilt = projects.all().filter((project) => !knownProjects.has(project));
  await restoreProjectIds(services, rebuilt, recovery?.text ?? '');
  await workspace.write();

  if (found.length > 0) {
    const advice = rebuilt.length > 0 ? ' Rebuilt projects have the rules of their newest audit.' : '';
    addNotice(`The list regained ${counted(found.length, 'audit')} that workspace.json lacked.${advice}`);
  }
  if (recovery && staleRecords.length > 0) {
    addNotice(`The list no longer shows ${counted(staleRecords.length, 'audit')} whose file does not exist.`);
  }
  const copyNames = await quarantineOrphans(services);
  if (copyNames.length > 0) {
    addNotice(`Schedules or report options that match no project are kept only in ${copyNames.join(', ')}.`);
  }
  // Anything that takes an analysis waits until the audit is opened, so that the start stays quick.
  for (const { record, rules, isAnalysed } of found) {
    if (isAnalysed && isDeepStrictEqual(rules, projects.ownerOf(record.id).rules))
      await judgements.bringUpToDate(record.id).catch(console.error);
  }
}
