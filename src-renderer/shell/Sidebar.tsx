import { Bot, LoaderCircle, Monitor, Moon, Plus, Sun } from 'lucide-react';
import type { PointerEvent } from 'react';
import icon from '../../assets/icon.svg';
import { VERSION } from '../../src-shared/defaults.ts';
import type { Project } from '../../src-shared/projects.ts';
import { STATES } from '../audit/StateBadge.tsx';
import { hrefs, useRoute } from '../state/route.ts';
import { setTheme, useTheme } from '../state/theme.ts';
import { openAuditOf, useProjects } from '../state/workspace.ts';
import { TeamLinks } from '../team/TeamLinks.tsx';
import { Dot } from '../ui/Badge.tsx';
import { moment } from '../ui/format.ts';
import { Segmented } from '../ui/Segmented.tsx';
import { OpenAudit } from './OpenAudit.tsx';
import { HistoryButtons, PaletteButton } from './Wayfinding.tsx';

const RECENT_AUDITS = 5;

const THEMES = [
  { value: 'system', label: 'Follow the system', icon: Monitor },
  { value: 'light', label: 'Light theme', icon: Sun },
  { value: 'dark', label: 'Dark theme', icon: Moon },
] as const;

/** In the rail a project is its initial, and leads to its latest audit. */
function ProjectLinks({
  project: { id, name, audits },
  currentId,
  isRail,
}: {
  project: Project;
  currentId: string;
  isRail: boolean;
}) {
  const isOpen = id === currentId || audits.some((audit) => audit.id === currentId);
  const isRunning = audits.some(({ state }) => state.kind === 'running');
  return (
    <li>
      <a
        className="item"
        href={isRail && !isOpen && audits[0] ? hrefs.audit(audits[0].id) : hrefs.project(id)}
        aria-current={isRail ? isOpen : id === currentId}
      >
        {isRunning ? (
          <LoaderCircle className="spin" aria-label="Running" />
        ) : (
          <span className="initial" data-initial={[...name][0]} />
        )}
        <span className="clip grow">{name}</span>
      </a>
      {isOpen &&
        !isRail &&
        audits.slice(0, RECENT_AUDITS).map(({ id, state, startedAt }) => (
          <a key={id} className="item sidebar-audit" href={hrefs.audit(id)} title={STATES[state.kind].label}>
            <Dot tone={STATES[state.kind].tone} />
            {moment(startedAt)}
          </a>
        ))}
    </li>
  );
}

/** The rail has no room for its items' words. */
function showAsTooltip({ target }: PointerEvent): void {
  const item = (target as Element).closest<HTMLElement>('.item');
  if (item) item.title = item.textContent.trim();
}

/** Beside an audit, which has navigation of its own, it narrows to a rail of icons. */
export function Sidebar() {
  const projects = useProjects();
  const { screen, id } = useRoute();
  const { theme } = useTheme();
  const isRail = openAuditOf(projects, { screen, id }) !== undefined;
  return (
    <nav
      className={isRail ? 'sidebar rail' : 'sidebar'}
      aria-label="Main"
      onPointerOver={isRail ? showAsTooltip : undefined}
    >
      <div className="brand row">
        <img src={icon} alt="" width={24} height={24} />
        <span className="grow">Sitewalk</span>
        {!isRail && <HistoryButtons />}
      </div>
      {!isRail && <PaletteButton />}
      <a className="item" href={hrefs.start} aria-current={screen === ''}>
        <Plus /> New audit
      </a>
      <OpenAudit />
      <a className="item" href={hrefs.robots} aria-current={screen === 'robots'}>
        <Bot /> robots.txt tester
      </a>
      <TeamLinks />
      <p className="sidebar-heading">Projects</p>
      <ul className="sidebar-projects">
        {projects.map((project) => (
          <ProjectLinks key={project.id} project={project} currentId={id} isRail={isRail} />
        ))}
        {projects.length === 0 && (
          <li className="sidebar-hint muted small">Each site you audit gets a project here.</li>
        )}
      </ul>
      <div className="row">
        <Segmented label="Theme" value={theme} options={THEMES} onChange={setTheme} />
        {!isRail && <span className="muted small grow number">{VERSION}</span>}
      </div>
    </nav>
  );
}
