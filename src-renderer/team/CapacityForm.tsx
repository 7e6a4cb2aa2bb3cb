import { useState } from 'react';
import { capacityOf, type ServerSettings, suggestedReserve } from '../../src-shared/team/queue.ts';
import type { MachineStatus } from '../../src-shared/team/servers.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { binder } from '../settings/bind.ts';
import { useFormDraft } from '../state/form-drafts.ts';
import { Card } from '../ui/Card.tsx';
import { LinesField, Toggle } from '../ui/fields.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { SavedForm } from './SavedForm.tsx';

function reserveHint(people: number): string {
  const [least, most] = suggestedReserve(people);
  const range = least === most ? least : `${least} to ${most}`;
  return `Suggested for ${counted(people, 'user')}: ${range}. Crawls never get these, so that reading results stays quick.`;
}

export function CapacityForm({ stored, status }: { stored: ServerSettings; status: MachineStatus }) {
  const isServer = status.caller.role !== 'desktop';
  const keys = useQuery('keys.list', isServer ? {} : null);
  const [saved, setSaved] = useState(stored);
  const [settings, setSettings] = useFormDraft('capacity', saved);
  const field = binder(settings, (change) => setSettings({ ...settings, ...change }));
  const usual = capacityOf({ ...settings, capacity: null }, status.processors);

  return (
    <SavedForm
      name="capacity"
      isChanged={JSON.stringify(settings) !== JSON.stringify(saved)}
      onSave={() =>
        call('team.configure', settings).then(() => {
          setSaved(settings);
          setSettings(undefined);
        })
      }
    >
      <div className="stack">
        <Card title="Threads">
          <NumberField
            label="Capacity"
            hint={`A thread is one request at a time, or one Chrome instance. Chrome is also held to the ${counted(status.processors, 'processor')}.`}
            unit="threads"
            none={`Automatic: ${usual}`}
            whole
            min={1}
            max={4_096}
            {...field('capacity')}
          />
          <NumberField
            label="Reserved for people"
            hint={reserveHint(1 + (keys.value?.length ?? 0))}
            unit="threads"
            whole
            min={0}
            {...field('reserved')}
          />
          <Toggle
            label="Concurrent audits"
            hint={`Run audits side by side while their threads fit.${isServer ? '' : ' One that runs alone always gets the threads it asks for.'}`}
            {...field('concurrent')}
          />
        </Card>
        {isServer && (
          <Card title="Fair use">
            <NumberField
              label="Most pages in one audit"
              unit="pages"
              none="No cap"
              whole
              min={1}
              {...field('maxPages')}
            />
            <NumberField label="Most minutes for one audit" unit="min" none="No cap" min={1} {...field('maxMinutes')} />
          </Card>
        )}
      </div>
      {isServer && (
        <Card title="The server’s own network">
          <Toggle
            label="Open it to users"
            hint="Lets users audit local and private addresses, and use proxies and remote browsers. The admin always may."
            {...field('ownNetwork')}
          />
          <LinesField
            label="Hosts that users may audit anyway"
            hint="One name or address a line. Every port of it is opened."
            placeholder="staging.internal"
            disabled={settings.ownNetwork}
            {...field('allowedHosts')}
          />
        </Card>
      )}
    </SavedForm>
  );
}
