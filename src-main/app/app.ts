import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Api, AppEvent, Reply } from '../../src-shared/contract.ts';
import type { Caller } from '../../src-shared/roles.ts';
import { Settings } from '../../src-shared/settings.ts';
import { parseFile } from '../import/parse-file.ts';
import { downloadChrome, findChrome } from '../render/find-chrome.ts';
import { removeStaleTemporaryFiles } from '../store/temporary-files.ts';
import { openWorkspace } from '../store/workspace.ts';
import { lockWorkspace } from '../store/workspace-lock.ts';
import { openAuditFiles } from './audit-files.ts';
import { copyAuditIn } from './audit-keeping.ts';
import { auditsApi } from './audits-api.ts';
import { createDispatcher } from './dispatcher.ts';
import { exportsApi } from './exports-api.ts';
import type { Host } from './host.ts';
import { jobsApi } from './jobs-api.ts';
import { createJudgements } from './judgements.ts';
import { openLauncher } from './launcher.ts';
import { mapApi } from './map-api.ts';
import { openNotices } from './notices.ts';
import { createProjects } from './projects.ts';
import { resultsApi } from './results-api.ts';
import { createResultsShelf } from './results-shelf.ts';
import { testRobots } from './robots-tester.ts';
import { rulesApi } from './rules-api.ts';
import { createRuns } from './runs.ts';
import type { Keys } from './team/keys.ts';
import { openServerSettings } from './team/server-settings.ts';
import { openTeam } from './team/team.ts';
import { reconcileWorkspace } from './workspace-recovery.ts';

export interface App {
  /** Without a caller, the request is from whoever owns this process. */
  dispatch(request: unknown, caller?: Caller): Promise<Reply>;
  keys: Keys;
  /** Copies an audit on this computer into the workspace, and returns its id. It is no part of the API, which takes no paths. */
  openFile(path: string): Promise<string>;
  /** Pauses and saves every running audit first. */
  close(): Promise<void>;
}

/** Everything behind the interface. A transport vets its caller, then only moves requests and events. */
export async function openApp(host: Host, emit: (event: AppEvent) => void): Promise<App> {
  await using resources = new AsyncDisposableStack();
  resources.defer(lockWorkspace(host.dataDir));
  await Promise.all([tmpdir(), host.dataDir, join(host.dataDir, 'reports')].map(removeStaleTemporaryFiles));
  const notices = resources.use(await openNotices(host.dataDir, emit));
  const workspace = await openWorkspace(host.dataDir);
  const files = await openAuditFiles(host);
  const projects = createProjects(workspace, (all) => emit({ type: 'projects', projects: all }));
  const shelf = createResultsShelf(files.audit);
  resources.defer(shelf.closeAll);
  const judgements = createJudgements(projects, shelf);
  const runs = createRuns(projects, shelf, judgements, emit);
  const core = { host, projects, files, shelf, judgements, runs, emit };
  await reconcileWorkspace(core, workspace, notices.addNotice);
  const settings = await openServerSettings(host);
  const services = { ...core, launcher: await openLauncher(core, settings) };
  const team = await openTeam(services, settings);
  const owner: Caller = host.local ? { name: 'You', role: 'desktop' } : { name: 'Admin', role: 'admin' };

  const api: Api = {
    ...team.api,
    ...notices.api,
    ...auditsApi(services),
    ...(await resultsApi(services)),
    ...mapApi(services),
    ...(await exportsApi(services)),
    ...jobsApi(services),
    ...rulesApi(services),
    'app.state': async () => ({ projects: projects.all(), local: host.local, defaults: Settings.parse({}) }),
    'robots.test': testRobots,
    'lists.read': ({ base64, encoding }) => parseFile('urlList', Buffer.from(base64, 'base64'), { encoding }),
    'chrome.find': async () => ({ found: (await findChrome()) !== null }),
    'chrome.download': async () => void (await downloadChrome()),
  };
  const dispatch = createDispatcher(api, settings.onBehalfOf);
  resources.defer(team.close);
  await team.start();
  const openResources = resources.move();
  let closed: Promise<void> | undefined;

  return {
    dispatch: (request, caller = owner) => dispatch(request, caller),
    keys: team.keys,
    openFile: (path) => copyAuditIn(services, path),
    close: () => (closed ??= openResources.disposeAsync()),
  };
}
