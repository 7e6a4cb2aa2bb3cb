import './shell.css';
import { KeyRound, SearchX, Unplug } from 'lucide-react';
import type { AppState } from '../../src-shared/contract.ts';
import { useConnection } from '../api/client.ts';
import { AuditScreen } from '../audit/AuditScreen.tsx';
import { ProjectScreen } from '../project/ProjectScreen.tsx';
import { RobotsScreen } from '../robots/RobotsScreen.tsx';
import { StartScreen } from '../start/StartScreen.tsx';
import { hrefs, useRoute } from '../state/route.ts';
import { openAuditOf, useWorkspace } from '../state/workspace.ts';
import { QueuedAudit } from '../team/QueuedAudit.tsx';
import { TeamScreen } from '../team/TeamScreen.tsx';
import { Boundary } from '../ui/Boundary.tsx';
import { Empty, Loading } from '../ui/Empty.tsx';
import { Palette } from './Palette.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toasts } from './Toasts.tsx';
import { WorkspaceNotices } from './WorkspaceNotices.tsx';

function Screen({ app, screen, id }: { app: AppState; screen: string; id: string }) {
  if (screen === '') return <StartScreen app={app} />;
  if (screen === 'robots') return <RobotsScreen />;
  if (screen === 'team') return <TeamScreen />;
  const project = screen === 'project' && app.projects.find((candidate) => candidate.id === id);
  if (project) return <ProjectScreen project={project} />;
  const opened = openAuditOf(app.projects, { screen, id });
  if (opened) return <AuditScreen {...opened} />;
  return (
    <QueuedAudit id={id}>
      <Empty icon={SearchX} title="This is no longer here">
        <p>It may have been deleted.</p>
        <a className="link" href={hrefs.start}>
          Start a new audit
        </a>
      </Empty>
    </QueuedAudit>
  );
}

export function App() {
  const connection = useConnection();
  const { app } = useWorkspace();
  const screen = useRoute((route) => route.screen);
  const id = useRoute((route) => route.id);

  if (connection === 'refused') {
    return (
      <main className="shell">
        <Empty icon={KeyRound} title="This address has no valid key">
          <p>Open the whole address that Sitewalk printed when it started, including the part after “?key=”.</p>
        </Empty>
      </main>
    );
  }
  return (
    <div className="shell">
      {app && <Sidebar />}
      <main className="fill">
        {connection === 'lost' && (
          <p className="offline row tone-warn" role="alert">
            <Unplug /> Sitewalk is not answering, so what you see may be out of date. Reconnecting…
          </p>
        )}
        <WorkspaceNotices />
        <Boundary key={screen + id}>{app ? <Screen app={app} screen={screen} id={id} /> : <Loading />}</Boundary>
      </main>
      <Toasts />
      {app && <Palette />}
    </div>
  );
}
