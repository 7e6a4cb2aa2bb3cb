import './team.css';
import { useRoute } from '../state/route.ts';
import { Loading } from '../ui/Empty.tsx';
import { QueueScreen } from './QueueScreen.tsx';
import { SchedulesScreen } from './SchedulesScreen.tsx';
import { ServersScreen } from './ServersScreen.tsx';
import { SettingsScreen } from './SettingsScreen.tsx';
import { useTeam } from './team.ts';

export function TeamScreen() {
  const page = useRoute((route) => route.id);
  const status = useTeam((team) => team.status);
  if (!status) return <Loading />;
  if (page === 'schedules') return <SchedulesScreen />;
  if (page === 'servers') return <ServersScreen />;
  if (page === 'settings') return <SettingsScreen status={status} />;
  return <QueueScreen status={status} />;
}
