import { ChevronsUpDown, SlidersHorizontal, TrendingUp } from 'lucide-react';
import { Fragment } from 'react';
import type { Overview } from '../../src-shared/audit.ts';
import { getAuditLabel } from '../../src-shared/audit-scopes.ts';
import type { AuditRecord, Project } from '../../src-shared/projects.ts';
import { counted } from '../../src-shared/words.ts';
import { PaletteButton } from '../shell/Wayfinding.tsx';
import { go, hrefs, type Tab } from '../state/route.ts';
import { compact, moment, total } from '../ui/format.ts';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { STATES } from './StateBadge.tsx';
import { tabsOf } from './tabs.ts';

interface Props {
  project: Project;
  audit: AuditRecord;
  current: Tab;
  overview: Overview | undefined;
}

/** Keeps the view that is open, so that two audits can be flipped between. */
function AuditSwitcher({ project, audit, current }: Props) {
  const trigger = (
    <button type="button" className="audit-switcher row" title="Other audits of this site">
      <span className="grow">
        <strong className="clip">{project.name}</strong>
        <span className="muted small clip">{moment(audit.startedAt)}</span>
      </span>
      <ChevronsUpDown className="muted" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      {project.audits.map((other) => (
        <MenuItem
          key={other.id}
          current={other.id === audit.id}
          hint={
            other.state.kind === 'finished' && other.summary
              ? counted(other.summary.pages, 'page')
              : STATES[other.state.kind].label
          }
          onSelect={() => go(hrefs.audit(other.id, current))}
        >
          {moment(other.startedAt)} · {getAuditLabel(other)}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={TrendingUp} onSelect={() => go(hrefs.project(project.id))}>
        The project and its trends
      </MenuItem>
    </Menu>
  );
}

export function AuditNav(props: Props) {
  const { project, audit, current, overview } = props;
  const counts: Partial<Record<Tab, string>> = overview ? { tasks: compact(total(overview.tasks)) } : {};
  return (
    <div className="audit-side">
      <AuditSwitcher {...props} />
      <PaletteButton />
      <nav aria-label="Views of this audit">
        {tabsOf(audit).map(({ tab, label, icon: Icon, heading, isOpen }) => (
          <Fragment key={tab}>
            {heading && <p className="sidebar-heading">{heading}</p>}
            {isOpen ? (
              <a
                className="item"
                href={hrefs.audit(audit.id, tab)}
                aria-current={tab === current}
                data-count={counts[tab]}
              >
                <Icon /> {label}
              </a>
            ) : (
              <span className="item" aria-disabled title="Opens when the crawl ends or is paused">
                <Icon /> {label}
              </span>
            )}
          </Fragment>
        ))}
        <a className="item" href={hrefs.rules(project.id)} title="How this project’s audits are judged">
          <SlidersHorizontal /> Rules
        </a>
      </nav>
    </div>
  );
}
