import { Send } from 'lucide-react';
import { useState } from 'react';
import type { AlertSettings, AlertsView } from '../../src-shared/team/alerts.ts';
import { call } from '../api/client.ts';
import { binder } from '../settings/bind.ts';
import { useFormDraft } from '../state/form-drafts.ts';
import { toast } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { LinesField, SelectField, TextField, Toggle } from '../ui/fields.tsx';
import { moment } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { SavedForm } from './SavedForm.tsx';

const SECURITIES = { starttls: 'STARTTLS', tls: 'TLS', none: 'None' };
const USUAL_PORTS = { starttls: 587, tls: 465, none: 25 };
const SEVERITIES = { critical: 'Critical only', high: 'High or worse', medium: 'Medium or worse', low: 'Any severity' };

export function AlertsForm({ stored }: { stored: AlertsView }) {
  const [saved, setSaved] = useState(stored);
  const [settings, setSettings] = useFormDraft('alerts', saved.settings);
  const [password, setPassword] = useFormDraft<string | undefined>('alerts password', undefined);
  const change = (part: Partial<AlertSettings>) => setSettings({ ...settings, ...part });
  const field = binder(settings, change);
  const keepsPassword = saved.hasPassword && password === undefined && settings.smtpHost === saved.settings.smtpHost;

  function changeSecurity(security: AlertSettings['security']): void {
    const isUsual = settings.smtpPort === USUAL_PORTS[settings.security];
    change({ security, smtpPort: isUsual ? USUAL_PORTS[security] : settings.smtpPort });
  }

  async function save(): Promise<void> {
    await call('alerts.save', { settings, password });
    setSaved({ ...(await call('alerts.read', {})), settings });
    setSettings(undefined);
    setPassword(undefined);
  }

  const test = () => call('alerts.test', { settings, password }).then(() => toast('good', 'The test was delivered'));

  return (
    <SavedForm
      name="alerts"
      isChanged={password !== undefined || JSON.stringify(settings) !== JSON.stringify(saved.settings)}
      onSave={save}
      actions={
        <Button icon={Send} disabled={!settings.smtpHost && !settings.webhook} onClick={test}>
          Send a test
        </Button>
      }
    >
      {saved.undelivered.map(({ channel, at, message }) => (
        <Notice key={channel} tone="bad" title={`The ${channel} of ${moment(at)} was not delivered:`}>
          {message}.
        </Notice>
      ))}
      <Card title="Email">
        <TextField
          label="Mail server"
          hint="Leave it empty for no email."
          placeholder="smtp.example.com"
          {...field('smtpHost')}
        />
        <SelectField label="Encryption" options={SECURITIES} value={settings.security} onChange={changeSecurity} />
        <NumberField label="Port" whole min={1} max={65_535} {...field('smtpPort')} />
        <TextField label="User name" {...field('smtpUser')} />
        <TextField
          secret
          label="Password"
          hint={keepsPassword ? 'One is stored. Type to replace it.' : undefined}
          value={password ?? ''}
          onChange={setPassword}
        />
        <TextField label="Sender" placeholder="sitewalk@example.com" {...field('sender')} />
        <LinesField
          label="Recipients"
          hint="One address a line."
          placeholder="seo@example.com"
          {...field('recipients')}
        />
      </Card>
      <div className="stack">
        <Card title="Send an alert when">
          <Toggle label="The safeguard pauses a crawl" {...field('onSafeguard')} />
          <Toggle label="An audit fails" hint="Or is blocked, or cannot start on its turn." {...field('onFailure')} />
          <Toggle
            label="An audit finds new problems"
            hint="Such as broken links, mixed content or sitemap faults."
            {...field('onNewProblems')}
          />
          <SelectField
            label="Problems that count"
            options={SEVERITIES}
            disabled={!settings.onNewProblems}
            {...field('leastSeverity')}
          />
        </Card>
        <Card title="Webhook">
          <TextField
            wide
            label="Address"
            hint="Each alert is posted to it as JSON. Leave it empty for none."
            placeholder="https://chat.example.com/hooks/…"
            {...field('webhook')}
          />
        </Card>
      </div>
    </SavedForm>
  );
}
