import { join } from 'node:path';
import { z } from 'zod';
import { SEVERITIES } from '../../src-shared/checks.ts';
import type { AuditState, Project } from '../../src-shared/projects.ts';
import { Rules } from '../../src-shared/rules.ts';
import { AuditScope, PacingChange } from '../../src-shared/settings.ts';
import { type JsonFile, openJsonFile } from './json-file.ts';

const VERSION = 1;

const State = z.looseObject({ kind: z.string() });
const Summary = z.object({
  pages: z.number(),
  health: z.number().nullable(),
  tasks: z.record(z.enum(SEVERITIES), z.number()),
  complete: z.boolean(),
  revision: z.int(),
});
const Audit = z.object({
  // Ids become file names.
  id: z.uuid(),
  siteUrl: z.string().refine(URL.canParse),
  startedAt: z.iso.datetime(),
  sample: z.boolean(),
  state: z.custom<AuditState>((state) => State.safeParse(state).success),
  summary: Summary.nullable(),
  scope: AuditScope.optional(),
  pendingPacing: PacingChange.optional(),
});
const Stored = z.object({
  version: z.literal(VERSION),
  projects: z.array(
    z.object({
      id: z.uuid(),
      name: z.string(),
      site: z.string(),
      rules: Rules,
      revision: z.int(),
      audits: z.array(Audit),
    }),
  ),
});

export type Workspace = JsonFile<{ version: number; projects: Project[] }>;

/** The list of projects and audits in `directory`. The caller holds the workspace's lock. */
export const openWorkspace = (directory: string): Promise<Workspace> =>
  openJsonFile<Workspace['data']>(join(directory, 'workspace.json'), Stored, { version: VERSION, projects: [] });
