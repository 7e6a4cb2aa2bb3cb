import { Plus, Server } from 'lucide-react';
import { useState } from 'react';
import type { RegisteredServer } from '../../src-shared/team/servers.ts';
import { call } from '../api/client.ts';
import { openServerId, openWorkspace } from '../api/relay.ts';
import { hrefs } from '../state/route.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { DeleteButton } from '../ui/DeleteButton.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Empty } from '../ui/Empty.tsx';
import { TextField } from '../ui/fields.tsx';
import { count } from '../ui/format.ts';
import { CONNECTIONS } from './connections.ts';
import { PageHead } from './PageHead.tsx';
import { Resources } from './Resources.tsx';
import { threadsOf, useTeam } from './team.ts';

function AddServerDialog({ onClose }: { onClose(): void }) {
  const [address, setAddress] = useState('');
  const [name, setName] = useState('');
  return (
    <Dialog
      title="Register a server"
      confirm="Connect"
      onConfirm={() => call('servers.add', { address, name: name.trim() || undefined })}
      onClose={onClose}
    >
      <TextField
        wide
        label="Address with key"
        hint="As the server printed it, or as its admin gave it to you."
        placeholder="https://audits.example.com/?key=…"
        value={address}
        onChange={setAddress}
      />
      <TextField wide label="Name" placeholder="Office" value={name} onChange={setName} />
    </Dialog>
  );
}

function ServerCard({ server, onNewKey }: { server: RegisteredServer; onNewKey(): void }) {
  const { id, name, origin, connection, status } = server;
  const running = status?.queue.audits.filter(({ wait }) => !wait) ?? [];
  const waiting = (status?.queue.audits.length ?? 0) - running.length;
  return (
    <section className="card" aria-label={name}>
      <div className="row">
        <div className="grow">
          <div className="row">
            <h2 className="clip">{name}</h2>
            <Badge tone={CONNECTIONS[connection].tone}>{CONNECTIONS[connection].label}</Badge>
          </div>
          <p className="muted small clip">
            {origin}
            {status && ` · as ${status.caller.name} · Sitewalk ${status.version}`}
          </p>
        </div>
        <DeleteButton
          noun="registration"
          warning={`This computer will forget ${name} and its key. Nothing on the server is deleted.`}
          onDelete={() => call('servers.remove', { id })}
        />
        {connection === 'refused' ? (
          <Button onClick={onNewKey}>Enter a new key</Button>
        ) : id === openServerId ? (
          <Button onClick={() => openWorkspace(null, hrefs.start)}>Back to this computer</Button>
        ) : (
          <Button disabled={connection !== 'open'} onClick={() => openWorkspace(id, hrefs.start)}>
            Open its projects
          </Button>
        )}
      </div>
      {status && (
        <>
          <Resources status={status} />
          <div className="row">
            <span className="muted">{running.length > 0 ? 'Running' : 'No audit is running.'}</span>
            <div className="chips grow">
              {running.map((audit) => (
                <button
                  key={audit.id}
                  type="button"
                  className="chip changed"
                  onClick={() => openWorkspace(id, hrefs.audit(audit.id))}
                >
                  {audit.site} · {threadsOf(audit)}
                </button>
              ))}
              {waiting > 0 && <span className="chip">{count(waiting)} waiting</span>}
            </div>
          </div>
        </>
      )}
    </section>
  );
}

export function ServersScreen() {
  const servers = useTeam((team) => team.servers);
  const [adding, setAdding] = useState(false);
  const add = () => setAdding(true);
  return (
    <>
      <PageHead
        title="Servers"
        about="Bigger machines that crawl for your team."
        action={
          <Button kind="primary" icon={Plus} onClick={add}>
            Register a server
          </Button>
        }
      />
      <div className="page stack team-page">
        {servers.map((server) => (
          <ServerCard key={server.id} server={server} onNewKey={add} />
        ))}
        {servers.length === 0 && (
          <Empty icon={Server} title="No server is registered">
            <p>
              Run <code>sitewalk serve</code> on another machine and register the address that it prints. Its audits go
              on while this computer is off.
            </p>
          </Empty>
        )}
        {adding && <AddServerDialog onClose={() => setAdding(false)} />}
      </div>
    </>
  );
}
