import './team.css';
import { CalendarClock, ChevronsUpDown, Laptop, ListOrdered, Server, Settings2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isDesktop } from '../api/client.ts';
import { openServerId, openWorkspace } from '../api/relay.ts';
import { hrefs, useRoute } from '../state/route.ts';
import { Badge, Dot } from '../ui/Badge.tsx';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { CONNECTIONS } from './connections.ts';
import { settingsTitle, useRole, useTeam } from './team.ts';

function TeamLink({ page, children }: { page: string; children: ReactNode }) {
  const isOpen = useRoute(({ screen, id }) => screen === 'team' && id === page);
  return (
    <a className="item" href={hrefs.team(page)} aria-current={isOpen}>
      {children}
    </a>
  );
}

/** Says whose projects are listed, and switches to another's. */
function WorkspacePicker() {
  const servers = useTeam((team) => team.servers);
  if (servers.length === 0) return null;
  const open = servers.find(({ id }) => id === openServerId);
  const trigger = (
    <button type="button" className="item workspace-picker" aria-label="Workspace" data-remote={open !== undefined}>
      {open ? <Server /> : <Laptop />}
      <span className="clip grow">{open?.name ?? 'This computer'}</span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuItem icon={Laptop} current={!open} onSelect={() => openWorkspace(null, hrefs.start)}>
        This computer
      </MenuItem>
      {servers.map(({ id, name, connection }) => (
        <MenuItem
          key={id}
          icon={Server}
          current={id === openServerId}
          disabled={connection !== 'open'}
          hint={connection === 'open' ? undefined : CONNECTIONS[connection].label}
          onSelect={() => openWorkspace(id, hrefs.start)}
        >
          {name}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function TeamLinks() {
  const queue = useTeam(({ status }) => status?.queue);
  const isCrowded = useTeam(({ pileUps }) => pileUps.length > 0);
  const role = useRole();
  const waiting = queue?.audits.filter(({ wait }) => wait).length ?? 0;
  const failed = queue?.failures.length ?? 0;
  return (
    <>
      <TeamLink page="queue">
        <ListOrdered /> <span className="grow">Queue</span>
        {waiting > 0 && <Badge tone="note">{waiting} waiting</Badge>}
        {waiting === 0 && failed > 0 && <Badge tone="bad">{failed} failed</Badge>}
      </TeamLink>
      <TeamLink page="schedules">
        <CalendarClock /> <span className="grow">Schedules</span>
        {isCrowded && <Dot tone="warn" />}
      </TeamLink>
      {isDesktop && (
        <TeamLink page="servers">
          <Server /> Servers
        </TeamLink>
      )}
      {role && role !== 'user' && (
        <TeamLink page="settings">
          <Settings2 /> {settingsTitle(role)}
        </TeamLink>
      )}
      <WorkspacePicker />
    </>
  );
}
