import {
  Activity,
  BellOff,
  Bot,
  Briefcase,
  CornerUpRight,
  Files,
  FileText,
  GitCompareArrows,
  Image,
  LayoutDashboard,
  Link,
  ListChecks,
  ListTodo,
  ListTree,
  type LucideIcon,
  Waypoints,
} from 'lucide-react';
import { type AuditRecord, canResume } from '../../src-shared/projects.ts';
import type { Tab } from '../state/route.ts';
import { useLives } from '../state/workspace.ts';

interface TabInfo {
  tab: Tab;
  label: string;
  icon: LucideIcon;
  /** Begins a group. */
  heading?: string;
}

const TABS: TabInfo[] = [
  { tab: 'crawl', label: 'Crawl', icon: Activity },
  { tab: 'overview', label: 'Overview', icon: LayoutDashboard },
  { tab: 'tasks', label: 'Tasks', icon: ListTodo },
  { tab: 'findings', label: 'Findings', icon: ListChecks },
  { tab: 'accepted', label: 'Accepted', icon: BellOff },
  { tab: 'changes', label: 'Changes', icon: GitCompareArrows },
  { tab: 'urls', label: 'URLs', icon: Files, heading: 'Explore' },
  { tab: 'links', label: 'Links', icon: Link },
  { tab: 'resources', label: 'Resources', icon: Image },
  { tab: 'redirects', label: 'Redirects', icon: CornerUpRight },
  { tab: 'sitemaps', label: 'Sitemaps', icon: ListTree },
  { tab: 'map', label: 'Crawl map', icon: Waypoints },
  { tab: 'robots', label: 'robots.txt', icon: Bot },
  { tab: 'report', label: 'Report', icon: FileText, heading: 'Work' },
  { tab: 'jobs', label: 'Jobs', icon: Briefcase },
];

const WHILE_RUNNING: Tab[] = ['crawl', 'urls', 'links'];

/** An audit's views. Most open only once its crawl has been analysed. */
export function tabsOf(audit: AuditRecord): (TabInfo & { isOpen: boolean })[] {
  const isRunning = audit.state.kind === 'running';
  const hasCrawl = isRunning || canResume(audit) || useLives.getState()[audit.id] !== undefined;
  return TABS.filter(({ tab }) => tab !== 'crawl' || hasCrawl).map((info) => ({
    ...info,
    isOpen: !isRunning || WHILE_RUNNING.includes(info.tab),
  }));
}
