import type { MachineStatus } from '../../src-shared/team/servers.ts';
import { useQuery } from '../api/use-query.ts';
import { hrefs, useRoute } from '../state/route.ts';
import { Loaded } from '../ui/Empty.tsx';
import { AlertsForm } from './AlertsForm.tsx';
import { CapacityForm } from './CapacityForm.tsx';
import { KeysPanel } from './KeysPanel.tsx';
import { PageHead } from './PageHead.tsx';
import { settingsTitle } from './team.ts';

const Capacity = ({ status }: { status: MachineStatus }) => (
  <Loaded query={useQuery('team.settings', {})}>{(stored) => <CapacityForm stored={stored} status={status} />}</Loaded>
);
const Alerts = () => <Loaded query={useQuery('alerts.read', {})}>{(stored) => <AlertsForm stored={stored} />}</Loaded>;
const Keys = () => <Loaded query={useQuery('keys.list', {})}>{(stored) => <KeysPanel stored={stored} />}</Loaded>;

const TABS = [
  { tab: 'capacity', label: 'Capacity', View: Capacity },
  { tab: 'alerts', label: 'Alerts', View: Alerts },
  { tab: 'keys', label: 'Keys', View: Keys },
] as const;

export function SettingsScreen({ status }: { status: MachineStatus }) {
  const { role } = status.caller;
  const asked = useRoute((route) => route.tab);
  const tabs = TABS.filter(({ tab }) => tab !== 'keys' || role !== 'desktop');
  const current = tabs.find(({ tab }) => tab === asked) ?? TABS[0];
  return (
    <>
      <PageHead
        title={settingsTitle(role)}
        about={role === 'desktop' ? 'For audits that run on this computer.' : 'For everyone who uses this server.'}
      >
        <nav className="tabs" aria-label="Groups of settings">
          {tabs.map(({ tab, label }) => (
            <a key={tab} href={hrefs.team(`settings/${tab}`)} aria-current={tab === current.tab}>
              {label}
            </a>
          ))}
        </nav>
      </PageHead>
      <current.View status={status} />
    </>
  );
}
