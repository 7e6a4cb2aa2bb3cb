import { formatScope, getScope } from '../../src-shared/audit-scopes.ts';
import './audit.css';
import { LoaderCircle } from 'lucide-react';
import type { ComponentType } from 'react';
import type { Overview } from '../../src-shared/audit.ts';
import { type AuditRecord, isJudged, isPaused, type Project } from '../../src-shared/projects.ts';
import { AcceptedTab } from '../accepted/AcceptedTab.tsx';
import { useQuery } from '../api/use-query.ts';
import { ChangesTab } from '../changes/ChangesTab.tsx';
import { UrlDetails } from '../details/UrlDetails.tsx';
import { FindingsTab } from '../findings/FindingsTab.tsx';
import { JobsTab } from '../jobs/JobsTab.tsx';
import { MapTab } from '../map/MapTab.tsx';
import { OverviewTab } from '../overview/OverviewTab.tsx';
import { CrawlTab } from '../progress/CrawlTab.tsx';
import { ReportTab } from '../report/ReportTab.tsx';
import { RobotsTab } from '../robots/RobotsScreen.tsx';
import { HistoryButtons } from '../shell/Wayfinding.tsx';
import { type Tab, useRoute } from '../state/route.ts';
import { useLives } from '../state/workspace.ts';
import { LinksTab } from '../tables/LinksTab.tsx';
import { RedirectsTab, ResourcesTab } from '../tables/ResourceTabs.tsx';
import { SitemapsTab } from '../tables/SitemapsTab.tsx';
import { UrlsTab } from '../tables/UrlsTab.tsx';
import { TasksTab } from '../tasks/TasksTab.tsx';
import { Badge } from '../ui/Badge.tsx';
import { Boundary } from '../ui/Boundary.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { AuditControls } from './AuditControls.tsx';
import { AuditNav } from './AuditNav.tsx';
import { AuditNotices } from './AuditNotices.tsx';
import { useRepeat, useResume } from './actions.ts';
import { LiveResults } from './LiveResults.tsx';
import type { ResultsProps } from './results.ts';
import { SegmentPicker, useSegment } from './SegmentPicker.tsx';
import { StateBadge } from './StateBadge.tsx';
import { tabsOf } from './tabs.ts';

const VIEWS: Record<Exclude<Tab, 'crawl'>, ComponentType<ResultsProps>> = {
  overview: OverviewTab,
  tasks: TasksTab,
  findings: FindingsTab,
  accepted: AcceptedTab,
  changes: ChangesTab,
  urls: UrlsTab,
  links: LinksTab,
  resources: ResourcesTab,
  redirects: RedirectsTab,
  sitemaps: SitemapsTab,
  map: MapTab,
  robots: RobotsTab,
  jobs: JobsTab,
  report: ReportTab,
};

function useTab(audit: AuditRecord) {
  const asked = useRoute((route) => route.tab);
  // The crawl's own view appears with its first progress.
  useLives((lives) => lives[audit.id] !== undefined);
  const usual = audit.state.kind === 'running' || isPaused(audit) ? 'crawl' : 'overview';
  const open = tabsOf(audit).filter(({ isOpen }) => isOpen);
  return (open.find(({ tab }) => tab === asked) ?? open.find(({ tab }) => tab === usual)) as (typeof open)[number];
}

export function AuditScreen({ project, audit }: { project: Project; audit: AuditRecord }) {
  const { id } = audit;
  const isRunning = audit.state.kind === 'running';
  const segment = useSegment(project);
  const overview = useQuery('results.overview', isRunning ? null : { id, segment });
  const url = useRoute((route) => route.params.url);
  const { tab, label } = useTab(audit);
  const actions = { resume: useResume(id), repeat: useRepeat(id) };
  const isJudging = audit.summary !== null && !isJudged(audit, project) && overview.state !== 'failed';
  const propsFor = (overview: Overview) => ({ id, project, segment, overview, siteUrl: overview.siteUrl });

  function content() {
    if (tab === 'crawl') return <CrawlTab audit={audit} storedPacing={overview.value?.settings} />;
    if (isRunning) return <LiveResults id={id} tab={tab === 'urls' ? tab : 'links'} />;
    const View = VIEWS[tab];
    return <Loaded query={overview}>{(value) => <View {...propsFor(value)} />}</Loaded>;
  }

  return (
    <div className="audit">
      <title>{`${label} · ${project.name} · Sitewalk`}</title>
      <AuditNav project={project} audit={audit} current={tab} overview={overview.value} />
      <div className="fill">
        <header className="audit-head row">
          <HistoryButtons />
          <h1>{label}</h1>
          <span className="muted clip" title={audit.siteUrl}>
            {audit.siteUrl}
          </span>
          {getScope(audit).kind !== 'site' && <Badge>{formatScope(getScope(audit))}</Badge>}
          <StateBadge state={audit.state} />
          {isJudging && (
            <Badge tone="note">
              <LoaderCircle className="spin" /> Applying changed rules
            </Badge>
          )}
          <span className="grow" />
          {!isRunning && <SegmentPicker project={project} />}
          <AuditControls key={audit.state.kind} audit={audit} {...actions} />
        </header>
        <AuditNotices audit={audit} advice={overview.value?.advice} {...actions} />
        <div className="audit-body fill" aria-busy={overview.state === 'ready' && overview.outdated}>
          <Boundary key={tab}>
            {content()}
            {url && overview.value && <UrlDetails {...propsFor(overview.value)} url={url} />}
          </Boundary>
        </div>
      </div>
    </div>
  );
}
