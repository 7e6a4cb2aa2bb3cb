import { randomUUID } from 'node:crypto';
import { type AuditRecord, newestFirst, type Project } from '../../src-shared/projects.ts';
import { Rules } from '../../src-shared/rules.ts';
import { UserError } from '../../src-shared/user-error.ts';
import type { Workspace } from '../store/workspace.ts';

export const SAMPLE_SITE = 'Sample shop';
const INTERRUPTED = { kind: 'interrupted' } as const;

export const siteOf = (url: string): string => new URL(url).host.replace(/^www\./, '');

/** The workspace's projects and audits. Every change is saved, then announced. */
export function createProjects(workspace: Workspace, announce: (projects: Project[]) => void) {
  const { data } = workspace;
  const audits = () => data.projects.flatMap((project) => project.audits);
  for (const audit of audits()) {
    if (audit.state.kind === 'running') audit.state = INTERRUPTED;
  }

  async function save(rollBack?: () => void): Promise<void> {
    try {
      await workspace.write();
    } catch (error) {
      rollBack?.();
      throw error;
    } finally {
      announce(data.projects);
    }
  }

  function withId<Item extends { id: string }>(items: Item[], id: string, noun: string): Item {
    const found = items.find((item) => item.id === id);
    if (!found) throw new UserError(`This ${noun} no longer exists.`);
    return found;
  }
  const project = (id: string) => withId(data.projects, id, 'project');
  const audit = (id: string) => withId(audits(), id, 'audit');
  const ofSite = (site: string) => data.projects.find((other) => other.site === site);

  return {
    all: () => data.projects,
    project,
    audit,
    has: (id: string) => audits().some((record) => record.id === id),
    rulesOf: (site: string) => ofSite(site)?.rules,

    ownerOf(id: string): Project {
      const record = audit(id);
      return data.projects.find((owner) => owner.audits.includes(record)) as Project;
    },

    /** Files the audit under its site's project, which moves to the top. `rules` are for a project that is new. */
    add(record: AuditRecord, rules = Rules.parse({})): Promise<void> {
      const site = record.sample ? SAMPLE_SITE : siteOf(record.siteUrl);
      const owner = ofSite(site) ?? { id: randomUUID(), name: site, site, rules, revision: 0, audits: [] };
      owner.audits = [record, ...owner.audits].sort(newestFirst);
      data.projects = [owner, ...data.projects.filter((other) => other !== owner)];
      return save();
    },

    update(
      id: string,
      change: Partial<Pick<AuditRecord, 'state' | 'summary' | 'scope' | 'pendingPacing'>>,
    ): Promise<void> {
      Object.assign(audit(id), change);
      return save();
    },

    rename(id: string, name: string): Promise<void> {
      const owner = project(id);
      const previousName = owner.name;
      owner.name = name;
      return save(() => Object.assign(owner, { name: previousName }));
    },

    setRules(id: string, rules: Rules): Promise<void> {
      const owner = project(id);
      const previousRules = owner.rules;
      owner.rules = rules;
      owner.revision++;
      // A new revision, since an audit may have been judged by the refused rules in the meantime.
      return save(() => Object.assign(owner, { rules: previousRules, revision: owner.revision + 1 }));
    },

    /** A project goes with its last audit. */
    remove(id: string): Promise<void> {
      for (const owner of data.projects) owner.audits = owner.audits.filter((record) => record.id !== id);
      data.projects = data.projects.filter((owner) => owner.audits.length > 0);
      return save();
    },
  };
}
export type Projects = ReturnType<typeof createProjects>;
