import { Copy, KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import type { UserKey } from '../../src-shared/team/servers.ts';
import { call } from '../api/client.ts';
import { openServerId } from '../api/relay.ts';
import { useAction } from '../api/use-action.ts';
import { copy } from '../state/clipboard.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Empty } from '../ui/Empty.tsx';
import { day, moment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { useTeam } from './team.ts';

export function KeysPanel({ stored }: { stored: UserKey[] }) {
  const origin = useTeam(({ servers }) => servers.find(({ id }) => id === openServerId)?.origin ?? location.origin);
  const [keys, setKeys] = useState(stored);
  const [name, setName] = useState('');
  const [fresh, setFresh] = useState<{ id: string; name: string; address: string } | null>(null);
  const [revoking, setRevoking] = useState<UserKey | null>(null);
  const reload = () => call('keys.list', {}).then(setKeys);

  const create = useAction(async () => {
    const { id, key } = await call('keys.create', { name });
    setFresh({ id, name: name.trim(), address: `${origin}/?key=${key}` });
    setName('');
    await reload();
  });

  return (
    <div className="page stack team-page">
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          void create.run();
        }}
      >
        <input
          className="key-name"
          aria-label="Name of the new key"
          placeholder="Whom is it for?"
          required
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        <Button type="submit" kind="primary" icon={Plus} busy={create.pending}>
          Make a key
        </Button>
        <p className="muted">A user can run, read and delete every audit, but changes no server setting.</p>
      </form>
      {create.problem && <Notice tone="bad">{create.problem.message}</Notice>}
      {fresh && keys.some(({ id }) => id === fresh.id) && (
        <Notice
          tone="good"
          title={`Pass this address on to ${fresh.name}.`}
          actions={
            <Button icon={Copy} onClick={() => copy(fresh.address, 'Address')}>
              Copy
            </Button>
          }
        >
          It is shown only now. <code className="fresh-key">{fresh.address}</code>
        </Notice>
      )}
      {keys.length > 0 ? (
        <ul className="panel team-list" aria-label="Keys">
          {keys.map((key) => (
            <li key={key.id} aria-label={key.name}>
              <span>
                <strong className="clip">{key.name}</strong>
                <span className="clip muted small">Made on {day(key.createdAt)}</span>
              </span>
              <span className="muted">{key.usedAt ? `Last connected on ${moment(key.usedAt)}` : 'Never used'}</span>
              <span className="row">
                <Button onClick={() => setRevoking(key)}>Revoke</Button>
              </span>
            </li>
          ))}
        </ul>
      ) : (
        <Empty icon={KeyRound} title="Only the admin has a key">
          <p>Make one for each colleague, so that it can be revoked by itself.</p>
        </Empty>
      )}
      {revoking && (
        <Dialog
          title={`Revoke the key of ${revoking.name}?`}
          confirm="Revoke the key"
          danger
          onConfirm={() => call('keys.revoke', { id: revoking.id }).then(reload)}
          onClose={() => setRevoking(null)}
        >
          <p>Whoever uses it is disconnected at once. Their audits and schedules stay.</p>
        </Dialog>
      )}
    </div>
  );
}
